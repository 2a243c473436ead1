"""No double press in the admin panel does a second thing, and the grave buttons ask first."""

from playwright.sync_api import expect

PATIENCE = 30_000


def test_each_button_acts_once_however_it_is_pressed(arena, new_page):
    arena.start().post("/api/events", {"game": "dynamite", "needs_approval": True})
    for name in ("ada", "bob"):
        arena.request("POST", "/api/bots", {"name": name, "game": "dynamite", "kind": "socket"})
    page, questions = new_page(timezone_id="Asia/Tokyo", locale="en-GB", reduced_motion="reduce"), []
    page.set_default_timeout(PATIENCE)
    page.on("dialog", lambda dialog: (questions.append(dialog.message), dialog.dismiss()))
    page.goto(arena.login_link())

    def button(name):
        return page.get_by_role("button", name=name, exact=True).first

    button("Approve").dblclick(delay=100)
    expect(button("Approve all 1")).to_be_visible(timeout=PATIENCE)
    button("Freeze the standings").dblclick(delay=100)
    for name in ("Reveal the results", "Hide", "Ban"):
        button(name).click()
    assert [question.split()[0] for question in questions][-3:] == ["Show", "Hide", "Ban"]
    [bob] = arena.request("GET", "/api/moderation/bots?awaiting=true", token=arena.token).json()
    assert (bob["name"], bob["hidden"], bob["banned"]) == ("bob", False, False)
    assert arena.get("/api/events/1")["frozen"]

    # The next page never comes, so the second press is a deliberate one.
    page.goto(f"{arena.url}/admin/tournaments/tournament/add/")
    page.route("**/change/", lambda route: route.fulfill(status=204))
    page.locator("[value='house:rock']:enabled").check()
    page.locator("[value='house:random']:enabled").check()
    with page.expect_request("**/change/"):
        button("Create and start now").click()
    button("Create and start now").click()
    page.unroute("**/change/")

    page.goto(f"{arena.url}/admin/tournaments/tournament/")
    assert len(arena.get("/api/tournaments")) == 1
    expect(page.locator("time")).to_contain_text("GMT+9")

    draft = arena.post("/api/tournaments/1/clone")["id"]
    page.set_viewport_size({"width": 390, "height": 844})
    page.goto(f"{arena.url}/admin/tournaments/tournament/{draft}/change/")
    short, long = (page.locator("#seeds .player").nth(seed).bounding_box() for seed in (0, 1))
    assert short["height"] == long["height"] < 40, "a name is broken over lines on a phone"
