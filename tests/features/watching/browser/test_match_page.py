import re

from playwright.sync_api import expect

from tests.support.bots import SocketBot, plays


def expect_round(page, number):
    expect(page.locator("match-board")).to_have_attribute("data-round", str(number))


def test_a_replay_follows_its_link_scrubber_keys_and_moments(visit, server):
    match = server.play("rps", "house:champion", "house:random", throws=20_000)
    rounds = server.get(f"/api/matches/{match['id']}?rounds=true")["rounds"]
    page = visit(server, f"/matches/{match['id']}#round=9999")
    expect_round(page, 9999)

    page.get_by_label("Next throw").click()
    expect_round(page, 10_000)
    expect(page.locator(".score")).to_have_text([f"{score:,}" for score in rounds[9999]["scores"]])
    expect(page.locator(".recent li:not(.unplayed)")).to_have_count(12)
    expect(page).to_have_url(re.compile("#round=10000$"))

    page.get_by_role("slider").fill("15000")
    page.keyboard.press("Shift+ArrowLeft")
    expect_round(page, 14_990)

    first = server.get(f"/api/matches/{match['id']}/replay")["moments"][0]
    page.keyboard.press("Home")
    page.keyboard.press("]")
    expect_round(page, first["round"])
    expect(page.locator(".moments [aria-current=true]")).to_contain_text(first["caption"])

    page.get_by_role("slider").fill("19900")
    page.get_by_label("Replay speed").select_option("250")
    page.get_by_role("button", name="Replay").click()
    expect(page.locator("match-board")).to_have_attribute("data-status", "finished")


def test_a_replay_shows_a_faulted_round_as_it_stood_with_what_was_answered(visit, server):
    with SocketBot(plays("dynamite", ["PAPER", "Rock"])) as bot:
        match = server.play("dynamite", f"ada={bot.url}", "house:rock", points_to_win=20)
    page = visit(server, f"/matches/{match['id']}#round=4", organiser=True)

    expect(page.locator(".fault-list")).to_contain_text("ada had 2 faults, the last in round 4 (no-move)")
    expect(page.locator(".faults [aria-current] pre")).to_have_text(["GET /move", '"Rock"'])
    expect(page.locator(".chart h3")).to_contain_text(["points", "Dynamite left", "Response time"])
    page.get_by_role("button", name="Later").click()
    expect(page.locator(".faults li").first).to_contain_text("round 14")


def test_a_debug_match_steps_and_runs_again_on_its_seed(visit, server):
    debug = {"game": "rps", "players": ["house:random"] * 2, "settings": {"throws": 6}, "debug": True}
    first = server.post("/api/matches", debug)["id"]
    page = visit(server, f"/matches/{first}", organiser=True)

    def play_out():
        expect_round(page, 0)
        page.get_by_role("button", name="Step").click()
        expect_round(page, 1)
        page.get_by_label("Speed").first.fill("4")
        page.keyboard.press("a")
        expect(page.get_by_role("button", name="Replay")).to_be_visible()
        return server.get(f"/api/matches/{page.url.rpartition('/')[2]}?rounds=true")

    before = play_out()
    with page.expect_navigation(url=lambda url: not url.endswith(f"/{first}")):
        page.get_by_role("button", name="Rerun on the same seed").click()
    after = play_out()

    assert after["id"] != before["id"]
    assert after["rounds"] == before["rounds"]


def test_a_rematch_seats_the_same_players_with_the_same_settings(visit, server):
    match = server.play("rpsls", "house:champion", "house:random", best_of=3)
    page = visit(server, f"/matches/{match['id']}")

    with page.expect_navigation(url=lambda url: not url.endswith(f"/{match['id']}")):
        page.locator(".commentary.final").get_by_role("button", name="Rematch").click()

    expect(page.locator(".corner .name")).to_have_text(["champion", "random"])
    expect(page.locator(".goal")).to_have_text("First to 2")


def test_a_page_says_that_the_connection_is_lost_and_then_catches_up(visit, arena):
    table = {"game": "attrition", "players": ["house:one-soldier"] * 2, "stepped": True}
    match = arena.start().post("/api/matches", table)["id"]
    page = visit(arena, f"/matches/{match}")
    expect_round(page, 0)
    expect(page.get_by_role("button", name="Play")).to_have_count(0)

    arena.stop()
    expect(page.locator("#connection")).to_be_visible()
    arena.start().post(f"/api/matches/{match}/step", {"after": 0, "rounds": 3})

    expect_round(page, 3)
    expect(page.locator("#connection")).to_be_hidden()


def test_a_link_to_a_round_never_shows_the_result_first(new_page, server):
    match = server.play("dynamite", "house:random", "house:random")
    page = new_page(base_url=server.url, reduced_motion="reduce")
    page.add_init_script("""
        window.drawn = [];
        new MutationObserver(([{target}]) => drawn.push(target.dataset.round))
            .observe(document, {subtree: true, attributeFilter: ["data-round"]});
    """)
    page.goto(f"/matches/{match['id']}#round=7")
    expect_round(page, 7)
    assert set(page.evaluate("drawn")) == {"7"}


def test_a_moment_can_be_clicked_again_and_copy_link_names_the_round_on_the_board(visit, server):
    match = server.play("dynamite", "house:random", "house:random")
    moment = server.get(f"/api/matches/{match['id']}/replay")["moments"][0]
    page = visit(server, f"/matches/{match['id']}", permissions=["clipboard-read", "clipboard-write"])
    board = page.locator("match-board")
    for _ in range(2):
        page.locator(".moments a").first.click()
        expect_round(page, moment["round"])
        page.get_by_role("button", name="Replay").click()
        expect(board).not_to_have_attribute("data-round", str(moment["round"]))

    page.get_by_role("button", name="Copy link").click()
    expect(page.get_by_text("Copied.")).to_be_visible()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert moment["round"] < int(copied.partition("#round=")[2]) <= int(board.get_attribute("data-round"))


def test_a_win_is_celebrated_when_it_happens_and_its_pot_is_not_called_a_stake(visit, server):
    with SocketBot(plays("dynamite", "PAPER")) as paper:
        match = server.play("dynamite", paper.url, "house:rock", points_to_win=3)
    page = visit(server, f"/matches/{match['id']}", reduced_motion="no-preference")
    expect_round(page, 3)
    expect(page.locator(".confetti")).to_have_count(0)
    page.get_by_label("Previous round").click()
    expect(page.locator(".stake")).to_have_text("1won")
    page.get_by_label("Next round").click()
    expect(page.locator(".confetti")).to_have_count(1)

    for width, height in ((1920, 1080), (1280, 800), (1366, 650)):
        page.set_viewport_size({"width": width, "height": height})
        board, controls = (page.locator(part).bounding_box() for part in (".board", "#replay"))
        assert controls["y"] + controls["height"] <= board["y"], "the controls cover the board"
        assert board["y"] + board["height"] <= height, "the board does not fit"


def test_rspls_tiles_give_their_rule(visit, server):
    with SocketBot(plays("rpsls", "PAPER")) as paper:
        match = server.play("rpsls", paper.url, "house:rock")
    tile = visit(server, f"/matches/{match['id']}").locator(".recent li").last
    expect(tile).to_have_text("▲ covers")
    expect(tile).to_have_attribute("title", re.compile("paper covers rock$"))


def test_a_draw_with_unequal_scores_is_listed_as_a_draw(visit, server):
    with SocketBot(plays("dynamite", "PAPER")) as paper:
        match = server.play("dynamite", paper.url, "house:rock", max_rounds=100)
    row = visit(server, "/matches").locator(f"tr[data-key='{match['id']}']")
    expect(row.locator(".display")).to_have_text(["100", "0"])
    expect(row.locator(".badge")).to_have_text("Draw")


def test_a_faults_link_in_a_live_match_shows_its_round_and_leaves_the_ending_alone(visit, server):
    with SocketBot(plays("rps", ["nonsense", "PAPER", "PAPER", "PAPER"])) as bot:
        body = {"game": "rps", "players": [bot.url, "house:rock"], "settings": {"throws": 3}, "debug": True}
        page = visit(server, f"/matches/{server.post('/api/matches', body)['id']}", organiser=True)
        for number in (0, 1):
            expect_round(page, number)
            page.get_by_role("button", name="Step").click()
        expect_round(page, 2)

        page.locator(".faults").get_by_role("link", name="throw 1").click()
        expect_round(page, 1)
        page.get_by_role("button", name="Back to the live match").click()
        expect_round(page, 2)
        page.locator(".faults").get_by_role("link", name="throw 1").click()
        expect_round(page, 1)
        page.get_by_role("button", name="Step").click()
        expect(page.get_by_role("button", name="Replay")).to_be_visible()
        expect(page.locator("match-board")).to_have_attribute("data-status", "finished")
        expect(page.locator("#looking-back")).to_be_hidden()


def test_the_controls_lie_over_no_part_of_a_board_that_is_longer_than_the_screen(visit, server):
    match = server.play("attrition", *["house:random"] * 30, soldiers=10)
    page = visit(server, f"/matches/{match['id']}", viewport={"width": 390, "height": 600})
    expect(page.locator("#replay")).to_be_visible()
    board, controls = (page.locator(part).bounding_box() for part in (".board", "#replay"))
    assert controls["y"] + controls["height"] <= board["y"] < 600 < board["y"] + board["height"]
