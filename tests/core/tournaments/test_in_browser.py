"""An organiser at the admin panel and a spectator at the standings, on a real server."""

from playwright.sync_api import expect

PATIENCE = 30_000


def test_an_organiser_runs_a_round_robin_and_a_knockout_while_a_spectator_follows(arena, new_page):
    arena.start()
    organiser = new_page(timezone_id="Asia/Tokyo", reduced_motion="reduce")
    spectator = new_page(reduced_motion="reduce")
    organiser.on("dialog", lambda dialog: dialog.accept())

    def click(name):
        organiser.get_by_role("button", name=name, exact=True).click()

    def press(name):
        with organiser.expect_navigation():
            click(name)

    organiser.goto(arena.login_link())
    organiser.goto(f"{arena.url}/admin/tournaments/tournament/add/")
    organiser.check("[name=format][value=tables]")
    organiser.check("[name=game][value=dynamite]")
    expect(organiser.locator("[name=format][value=round-robin]")).to_be_checked()
    organiser.fill("[name=points_to_win]:enabled", "20")
    organiser.get_by_role("button", name="Everyone").click()
    organiser.get_by_label("Name", exact=True).fill("Cup")
    organiser.get_by_label("Other bots by URL").fill("x=house:nobody")
    click("Create")
    expect(organiser.get_by_text("Unknown Dynamite house bot")).to_be_visible()
    expect(organiser.get_by_label("Name", exact=True)).to_have_value("Cup")
    expect(organiser.locator("[value='house:rock']:enabled")).to_be_checked()
    expect(organiser.get_by_label("Other bots by URL")).to_have_value("x=house:nobody")
    assert arena.get("/api/tournaments") == []
    organiser.get_by_label("Other bots by URL").fill("x=house:rock\n\n")
    press("Create")
    click("Move x up")
    expect(organiser.locator("#seeds tr").nth(-2).get_by_role("rowheader")).to_have_text("x")
    organiser.get_by_label("Minutes you have").fill("5")
    press("Suggest")
    expect(organiser.get_by_text("It fits as it is")).to_be_visible()

    spectator.goto(arena.url + organiser.get_by_role("link", name="Live standings").get_attribute("href"))
    expect(spectator.get_by_text("Waiting for the organiser to start it")).to_be_visible()
    click("Start")
    expect(spectator.get_by_label("Podium")).to_be_visible(timeout=PATIENCE)
    played = arena.get("/api/tournaments/1")
    assert played["settings"]["points_to_win"] == 20
    expect(spectator.locator(".standings tbody tr").first).to_contain_text(played["standings"][0]["name"])

    # The time is typed in the browser's zone, nine hours ahead of the server's.
    earlier = organiser.evaluate("new Date(Date.now() + 8 * 3600e3).toISOString().slice(0, 16)")
    organiser.get_by_label("Since").fill(earlier)
    with organiser.expect_response("**/replay") as replayed:
        click("Replay all since")
    assert replayed.value.json()["voided"] == len(played["matches"])
    arena.until_ended("/api/tournaments/1")
    organiser.reload()

    organiser.get_by_label("Top places").fill("4", timeout=PATIENCE)
    press("Create the knockout")
    spectator.goto(f"{arena.url}/tournaments/2")
    expect(spectator.get_by_text("To be decided")).to_have_count(2)
    click("Start")
    expect(spectator.get_by_label("Podium")).to_be_visible(timeout=PATIENCE)
    expect(spectator.get_by_text("To be decided")).to_have_count(0)


def test_an_owner_signs_a_bot_up_and_takes_it_out_on_the_tournaments_page(server, new_page):
    number = server.post("/api/tournaments", {"game": "rps", "sign_up_seconds": 600})["id"]
    page = new_page(reduced_motion="reduce")
    page.goto(f"{server.url}/join?game=rps")
    page.get_by_label("Your bot's name").fill("Signs up")
    page.get_by_role("button", name="Join", exact=True).click()
    page.wait_for_url("**/bots/*")
    page.goto(f"{server.url}/tournaments/{number}")
    page.get_by_role("button", name="Sign up").click()
    expect(page.locator(".standings tbody tr")).to_have_count(1)
    page.reload()
    page.get_by_role("button", name="Take out").click()
    expect(page.get_by_text("Nobody has entered yet")).to_be_visible()
    server.post(f"/api/tournaments/{number}/cancel")
