"""What a game gets in the browser with no JavaScript of its own, and the two boards that use the general protocol."""

from playwright.sync_api import expect

expect.set_options(timeout=60_000)


def sit_down(new_page, arena, game, against):
    page = new_page(viewport={"width": 390, "height": 844})
    page.goto(f"{arena.url}/people?game={game}&against=house:{against}")
    page.get_by_label("Your name").fill("Ada")
    page.get_by_role("button", name="Take a seat").click()
    return page


def test_nim_gets_a_button_for_each_legal_move_and_a_board_with_its_position(served, new_page):
    page = sit_down(new_page, served, "nim", "champion")
    buttons, heaps = page.locator("#choices button"), page.locator("match-board .position .value")
    expect(buttons.first).to_be_enabled()
    # Lots are drawn for the first move. The champion would open by taking 2 from the first heap.
    small = 3 if buttons.count() == 12 else 1
    expect(buttons).to_have_count(small + 9)
    expect(heaps).to_have_text([str(small), "4", "5"])
    page.get_by_role("button", name="heap 2, take 5").click()
    expect(heaps).to_have_text([str(small), str(small), "0"])
    expect(page.locator("match-board .value.changed")).to_have_text([str(small)])
    expect(page.locator("match-board .headline")).to_have_text(f"champion plays heap 1, take {4 - small}")
    expect(buttons).to_have_count(2 * small)


def test_a_person_sees_their_own_hand_and_no_other_card(served, new_page):
    page = sit_down(new_page, served, "cards", "random")
    expect(page.locator(".secrets .value")).to_have_count(5)
    page.locator("#choices button").first.click()
    expect(page.locator(".secrets .value")).to_have_count(4)
    expect(page.locator("match-board")).to_contain_text("face down")
    expect(page.locator("match-board")).not_to_contain_text("card-")


def test_a_column_is_played_by_its_key_or_on_the_grid_and_closes_when_full(served, new_page):
    page = sit_down(new_page, served, "four", "copycat")
    column = page.locator("#choices button").nth(2)
    for discs, act in (
        (2, column.click),
        (4, lambda: page.keyboard.press("3")),
        (6, page.locator(".hole").nth(2).click),
    ):
        expect(column).to_be_enabled()
        act()
        expect(page.locator('.hole[data-offers="2"] .piece')).to_have_count(discs)
    expect(page.locator("#choices button").nth(3)).to_be_enabled()
    expect(column).to_be_disabled()
    expect(page.locator("match-board .headline")).to_contain_text("plays column 3")


def test_a_dilemmas_replay_says_which_moves_were_noise(served, new_page):
    match = served.play("dilemma", "ada=house:always-cooperate", "house:always-cooperate", noise=0.5)
    rounds = served.get(f"/api/matches/{match['id']}?rounds=true")["rounds"]
    number = 1 + [played["moves"] for played in rounds].index(["DEFECT", "COOPERATE"])
    page = new_page()
    page.goto(f"{served.url}/matches/{match['id']}#round={number}")
    expect(page.locator("match-board .detail")).to_have_text("5 points to none. Noise flipped ada's move.")
    expect(page.locator("match-board .headline")).to_have_text("Noise makes ada defect")
    expect(page.locator(".payoff.paid b")).to_have_text(["5", "0"])


def test_a_legend_gives_a_map_in_the_players_colours(served, new_page):
    match = served.play("tron", "ada=house:random", "bob=house:random")
    page = new_page()
    page.goto(f"{served.url}/matches/{match['id']}#round=0")
    expect(page.locator(".map-key li")).to_have_text(["wall", "trail", "rider"])
    expect(page.locator(".maps text")).to_have_count(2)
    colours = "found => found.map((each) => getComputedStyle(each).{})".format
    riders = page.locator(".maps .dot").evaluate_all(colours("stroke"))
    assert len(set(riders)) == 2
    assert riders == page.locator(".map-players li").evaluate_all(colours("borderLeftColor"))


def test_rows_of_marks_are_a_grid_without_a_legend_too(served, new_page):
    match = served.play("unmarked", "house:random", "house:random")
    page = new_page()
    page.goto(f"{served.url}/matches/{match['id']}")
    expect(page.locator("match-board .squares .value")).to_have_count(15 * 15)
