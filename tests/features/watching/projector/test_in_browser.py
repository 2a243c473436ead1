import json
import re

import pytest
from playwright.sync_api import expect

from tests.support.bots import SocketBot, plays
from tests.support.waiting import wait_for
from tests.support.wall import StagedWall

expect.set_options(timeout=60_000)


@pytest.fixture
def wall(arena, new_page):
    arena.start().post("/api/events", {"name": "Friday", "game": "dynamite"})
    page = new_page(viewport={"width": 1280, "height": 720}, reduced_motion="reduce")
    page.goto(f"{arena.url}/projector")
    return page


def press_next(arena):
    return arena.post("/api/wall/next", {"after": arena.get("/api/wall")["scene"]})


def test_a_match_that_was_played_flat_out_is_shown_from_its_opening_by_a_fast_forward(arena, new_page):
    match = arena.start().play("dynamite", "house:random", "house:random")
    wall = new_page(viewport={"width": 1280, "height": 720}, reduced_motion="reduce")
    staged = StagedWall(arena, wall)
    wall.evaluate("""() => {
        window.seen = [];
        const note = ({dataset}) => seen.push([Number(dataset.round), wall.innerText.includes("Fast forward")]);
        const watcher = new MutationObserver(changes => changes.forEach(change => note(change.target)));
        watcher.observe(wall, {subtree: true, attributeFilter: ["data-round"]});
    }""")
    staged.send(press_next(arena) | {"seconds": 9})
    board = wall.locator("match-board")
    expect(board).to_have_attribute("data-status", "finished")
    expect(wall.get_by_text("Fast forward")).to_be_hidden()
    seen = wall.evaluate("seen")
    rounds = [number for number, _ in seen]
    assert rounds == sorted(rounds) and rounds[0] < rounds[-1] / 2 and rounds[-1] == match["rounds_played"]
    assert not seen[0][1] and any(fast for _, fast in seen)
    first, second = (player["score"] for player in match["players"])
    expect(wall.locator(".lead-graph b")).to_have_text(
        f"+{abs(first - second)}" if first != second else "Level"
    )
    box = board.bounding_box()
    assert box["y"] >= 0 and box["y"] + box["height"] <= 720


def test_a_name_that_is_hidden_leaves_the_wall_during_its_replay(arena, wall):
    with SocketBot(plays("dynamite", ["DYNAMITE", "PAPER", "ROCK"])) as server:
        [bot] = arena.post("/api/bots/by-url", {"url": server.url, "game": "dynamite", "name": "rudeword"})
        arena.play("dynamite", bot["player"], "house:rock", points_to_win=30)
    arena.request("PATCH", "/api/wall", {"paused": True}, arena.token)
    press_next(arena)
    expect(wall.locator(".corner .name").first).to_have_text("rudeword")
    arena.post(f"/api/bots/{bot['id']}/moderation", {"hidden": True})
    expect(wall.locator("#wall")).not_to_contain_text("rudeword")
    expect(wall.locator(".corner .name").last).to_have_text("rock")


def test_the_organiser_signs_a_phone_in_and_runs_the_wall_from_it(arena, wall, new_page):
    laptop, phone = new_page(), new_page(viewport={"width": 390, "height": 844}, reduced_motion="reduce")
    laptop.goto(arena.login_link())
    laptop.goto(f"{arena.url}/projector/remote")
    laptop.get_by_role("button", name="Show a sign-in code").click()
    phone.goto(arena.url + re.search("/login/.*", laptop.locator(".qr").get_attribute("aria-label"))[0])
    phone.on("dialog", lambda question: question.accept())

    def press(name):
        phone.wait_for_timeout(700)
        phone.get_by_role("button", name=name, exact=True).click()

    def both_show(title):
        expect(wall.locator("h1")).to_have_text(title)
        expect(phone.locator("[data-title]")).to_have_text(title)

    both_show("Bring your bot")
    press("Pause")
    expect(wall.get_by_text("Paused")).to_be_visible()
    phone.wait_for_timeout(700)
    phone.get_by_label("Hold before the final").check()
    expect(phone.get_by_label("Hold before the final")).to_be_checked()
    wait_for(lambda: arena.get("/api/wall")["hold_before_final"])
    plan = {"game": "dynamite", "players": ["house:random"] * 2, "format": "single-elimination"}
    arena.post("/api/tournaments", plan)
    both_show("How it is won")
    press("Next")
    both_show("The draw")
    expect(phone.get_by_text("Next: Final (finalists)")).to_be_visible()
    keys = phone.locator("[data-pause]").evaluate("key => key.offsetTop")
    phone.wait_for_timeout(700)
    phone.get_by_role("button", name="Next").dblclick()
    expect(wall.get_by_text("The final is coming up")).to_be_visible()
    press("Resume")
    expect(phone.get_by_text("Held")).to_be_visible()
    assert phone.locator("[data-pause]").evaluate("key => key.offsetTop") == keys
    press("Freeze")
    both_show("Frozen")
    press("Reveal")
    both_show("Final")
    press("Next")
    expect(wall.locator("match-board")).to_have_attribute("data-status", "running")

    wall.close()
    expect(phone.get_by_text("No wall is open")).to_be_visible()


def test_a_new_door_code_is_shown_by_the_organisers_wall_and_asked_for_by_a_guests(arena, wall, new_page):
    own = new_page(reduced_motion="reduce")
    own.goto(arena.login_link())
    own.goto(f"{arena.url}/projector")
    for code in ("FIRST-CODE", "OTHER-CODE"):
        arena.request("PUT", "/api/room/door", {"code": code}, arena.token)
        expect(own.locator(".invitation")).to_contain_text(f"Door code {code}")
        expect(own.locator(".invitation .qr")).to_have_attribute("aria-label", re.compile(f"door={code}"))
        wall.locator("input[name=door]").fill(code)
        wall.keyboard.press("Enter")
        expect(wall.locator(".invitation")).to_contain_text(code)


def test_the_demo_runs_by_the_pages_own_clock_and_ends_by_inviting_a_bot(arena, new_page):
    arena.start()
    page = new_page(reduced_motion="reduce")
    page.clock.install()
    page.goto(f"{arena.url}/projector?event={arena.post('/api/events/demo')['id']}")
    seen = []

    def has_ended():
        seen.append(page.locator("#wall").get_attribute("data-slide"))
        page.clock.fast_forward(8000)
        return seen[-1] == "your-turn"

    wait_for(has_ended, 240)
    assert list(dict.fromkeys(seen)) == ["rules", "bracket", "match", "versus", "podium", "your-turn"]
    page.locator("#wall").get_by_role("link", name="Write your own bot").click()
    expect(page).to_have_url(f"{arena.url}/join")


def test_a_line_stays_until_it_can_have_been_read(server, new_page):
    page, feeds = new_page(reduced_motion="reduce"), []
    page.clock.install(time=0)
    page.route_web_socket(re.compile("/ws/wall"), lambda feed: feeds.append(feed))
    page.goto(f"{server.url}/projector")
    wait_for(lambda: page.wait_for_timeout(20) or feeds)
    page.clock.pause_at(3600)
    lobby = server.get("/api/wall") | {"scene": "staged", "slide": "frozen", "paused": False, "seconds": None}
    for line in ("The first of two lines", "The second"):
        feeds[-1].send(json.dumps(lobby | {"title": line, "lines": [{"text": line, "round": 0}]}))
        expect(page.locator("h1")).to_have_text(line)
    page.clock.run_for(1500)
    expect(page.locator("[data-commentary]")).to_have_text("The first of two lines")
    page.clock.run_for(1500)
    expect(page.locator("[data-commentary]")).to_have_text("The second")


def test_a_wake_lock_that_is_granted_only_during_a_press_is_taken_at_the_first(server, new_page):
    page = new_page(reduced_motion="reduce")
    page.add_init_script("""
        window.locks = 0;
        navigator.wakeLock.request = async function () {
            if (window.event?.type !== "click") throw new DOMException("", "NotAllowedError");
            return { released: false, number: ++locks };
        };
    """)
    page.goto(f"{server.url}/projector")
    assert page.evaluate("locks") == 0
    for across in (100, 500):
        page.mouse.click(across, 300)
    assert page.evaluate("locks") == 1
