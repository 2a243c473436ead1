import json
import re

import pytest
from playwright.sync_api import expect

from games.registry import all_games

expect.set_options(timeout=30_000)
PHONE = {"viewport": {"width": 390, "height": 844}, "reduced_motion": "reduce"}
PLAYED_ELSEWHERE = ("attrition", "dilemma", "dynamite", "four", "rpsls", "snake")
"""Each has a test of its own here."""


def sit_down(page, name):
    page.get_by_label("Your name").fill(name)
    page.get_by_role("button", name="Take a seat").click()


def let_the_absence_be_long(server, name):
    server.python(
        "from arena.features.people.models import AWAY_AFTER, Person, timezone\n"
        f"Person.objects.filter(name={name!r}).exclude(seen_at=None).update(seen_at=timezone.now() - AWAY_AFTER)"
    )


def test_two_people_meet_by_a_link_and_neither_learns_a_move_early(server, new_page):
    ada, bob = new_page(**PHONE), new_page(**PHONE)
    heard = []
    bob.on(
        "websocket", lambda socket: socket.on("framereceived", lambda text: heard.append(json.loads(text)))
    )
    ada.goto(f"{server.url}/people?game=rpsls")
    ada.get_by_label("Your opponent").select_option("friend")
    ada.locator("[name=best_of]").fill("3")
    sit_down(ada, "Ada")
    expect(ada.get_by_text("Waiting for 1 more")).to_be_visible()
    bob.goto(ada.url)
    sit_down(bob, "Bob")

    ada.get_by_role("button", name="spock").click()
    ada.reload()
    expect(ada.locator("#prompt")).to_have_text("Waiting for Bob…")
    bob.reload()
    expect(bob.locator("#prompt")).to_contain_text(" 1: your move")
    match = f"/api/matches/{bob.locator('#party').get_attribute('data-match')}?rounds=true"
    assert "SPOCK" not in json.dumps([heard, server.get(match)])
    assert max(message["deadline"] for message in heard if message.get("type") == "turn") > 60
    bob.get_by_role("button", name="rock").click()

    for page, key in ((ada, "2"), (bob, "1")):
        expect(page.locator("#prompt")).to_contain_text(" 2: your move")
        page.keyboard.press(key)
    expect(ada.locator("#prompt")).to_have_text("You won!")
    expect(bob.locator("#prompt")).to_have_text("You lost.")
    for page, showers in ((ada, 1), (bob, 0)):
        expect(page.locator(".commentary.final")).to_be_visible()
        expect(page.locator(".confetti")).to_have_count(showers)
    assert [played["moves"] for played in server.get(match)["rounds"]] == [
        ["SPOCK", "ROCK"],
        ["PAPER", "ROCK"],
    ]

    ada.get_by_role("button", name="Play again").click()
    expect(bob.locator("#prompt")).to_contain_text(" 1: your move")
    bob.on("dialog", lambda dialog: dialog.accept())
    bob.get_by_role("button", name="End the match").click()
    expect(ada.locator("#prompt")).to_have_text("No result. Bob ended it.")


def test_a_double_click_is_one_move_and_a_loser_is_told_what_beat_them(server, new_page):
    page = new_page(viewport={"width": 360, "height": 640}, reduced_motion="reduce")
    page.goto(f"{server.url}/people?game=dynamite&against=house:rock")
    page.locator("[name=points_to_win]").fill("2")
    page.locator("[name=dynamite_count]").fill("1")
    sit_down(page, "Ada")
    expect(page.locator(".corner.seat-0 .you")).to_be_visible()

    page.get_by_role("button", name="dynamite").dblclick(delay=80)
    expect(page.locator("#prompt")).to_have_text("Round 2: your move")
    expect(page.get_by_role("button", name="dynamite: none left")).to_be_disabled()
    for key in "33":
        page.keyboard.press(key)
    expect(page.locator("#prompt")).to_have_text("Round 3: your move")
    hand = page.locator("#hand").bounding_box()
    assert hand["y"] + hand["height"] <= 640
    for part in (".side.seat-1 .throw", ".commentary .headline"):
        box = page.locator(part).bounding_box()
        assert box["y"] + box["height"] <= hand["y"]

    page.get_by_role("button", name="scissors").click()
    expect(page.locator("#prompt")).to_have_text("You lost.")
    expect(page.locator("#story")).to_have_text(
        "rock won, 2 to 1. In round 3, rock played rock against your scissors."
    )


def test_a_person_whose_army_falls_is_told_so_while_the_war_goes_on(server, new_page):
    ada, bob = new_page(**PHONE), new_page(**PHONE)
    ada.goto(f"{server.url}/people?game=attrition&against=house:one-soldier")
    ada.locator("[name=friends]").fill("1")
    ada.locator("[name=soldiers]").fill("3")
    sit_down(ada, "Ada")
    expect(ada.get_by_text("Waiting for 1 more")).to_be_visible()
    bob.goto(ada.url)
    sit_down(bob, "Bob")
    for battle, wagers in enumerate([(2, 3), (1, 2)], 1):
        for page, soldiers in zip((ada, bob), wagers, strict=True):
            expect(page.locator("#prompt")).to_have_text(f"Battle {battle}: your move")
            page.locator("#choices [type=number]").fill(str(soldiers))
            page.get_by_role("button", name="Send").click()
    expect(ada.locator("#prompt")).to_have_text("You are out.")
    expect(ada.locator("#story")).to_have_text("In battle 2, Bob played 2 against your 1.")


def test_a_friend_who_left_the_page_is_named_and_called_back(server, new_page):
    ada, bob = new_page(**PHONE), new_page(**PHONE)
    ada.on("dialog", lambda dialog: dialog.accept())
    ada.goto(f"{server.url}/people?game=rpsls")
    ada.get_by_label("Your opponent").select_option("friend")
    sit_down(ada, "Ada")
    expect(ada.get_by_text("Waiting for 1 more")).to_be_visible()
    bob.goto(ada.url)
    sit_down(bob, "Bob")
    expect(bob.locator("#prompt")).to_contain_text("your move")
    bob.goto(f"{server.url}/matches")

    ada.get_by_role("button", name="End the match").click()
    ada.get_by_role("button", name="Play again").click()
    expect(ada.locator("#prompt")).to_have_text("Waiting for Bob to come to the table…")
    expect(ada.get_by_role("button", name="Go on without them")).to_be_visible()
    bob.get_by_role("link", name="Take your seat").click()
    expect(ada.locator("#prompt")).to_contain_text(" 1: your move")


def test_whoever_leaves_is_offered_the_way_back_and_the_other_is_told(server, new_page):
    ada, bob = new_page(**PHONE), new_page(**PHONE)
    ada.goto(f"{server.url}/people?game=four")
    ada.get_by_label("Your opponent").select_option("friend")
    sit_down(ada, "Ada")
    expect(ada.get_by_text("Waiting for 1 more")).to_be_visible()
    link = ada.url
    ada.goto(f"{server.url}/docs")
    ada.get_by_role("button", name="Not now").click()
    let_the_absence_be_long(server, "Ada")
    bob.goto(link)
    sit_down(bob, "Bob")
    expect(bob.get_by_text("Ada has left this page")).to_be_visible()
    expect(ada.get_by_text("You have a seat at Four in a Row, with Bob.")).to_be_visible()
    ada.get_by_role("link", name="Back to the lobby").click()
    hosts_seat = ada.locator("#hand").get_attribute("data-seat")
    first, second, name = (ada, bob, "Ada") if hosts_seat == "0" else (bob, ada, "Bob")

    expect(first.locator("#prompt")).to_have_text("Move 1: your move")
    expect(second.locator("#prompt")).to_have_text(f"Waiting for {name}…")
    expect(second.locator("#hand count-down")).to_contain_text(re.compile("^0[012]:"))
    first.goto(f"{server.url}/matches")
    let_the_absence_be_long(server, name)
    expect(second.get_by_text(f"{name} is away from the table")).to_be_visible()
    first.get_by_role("link", name="Back to the match").click()
    expect(second.locator("#missing")).to_be_hidden()
    expect(first.locator("#prompt")).to_have_text("Move 1: your move")


def test_a_refused_new_match_leaves_the_old_one_alone(server, new_page):
    page = new_page(**PHONE)
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(f"{server.url}/people?game=rps")
    sit_down(page, "Ada")
    old = f"/api/matches/{page.locator('#party').get_attribute('data-match')}"
    page.goto(f"{server.url}/people?game=rps")

    page.get_by_label("Your name").fill("a=b")
    page.locator("#choose").evaluate("form => form.requestSubmit()")
    expect(page.locator(".toast.error")).to_contain_text("cannot hold")
    assert server.get(old)["status"] != "void"

    page.get_by_label("Your name").fill("Ada")
    page.locator("#choose").evaluate("form => form.requestSubmit()")
    expect(page.locator("#hand")).to_be_visible()
    assert server.get(old)["status"] == "void"


def test_discs_land_one_at_a_time_in_a_grid_that_stays_still_and_fits(server, new_page):
    page = new_page(**PHONE)
    page.goto(f"{server.url}/people?game=four&against=house:random")
    sit_down(page, "Ada")
    board = page.locator("match-board")
    seat = int(page.locator("#hand").get_attribute("data-seat"))
    expect(board).to_have_attribute("data-round", str(seat))
    board.evaluate("""(board) => {
      window.seen = new Map();
      const note = () => seen.set(board.dataset.round, board.querySelector(".rack").offsetTop);
      new MutationObserver(note).observe(board, { attributes: true });
    }""")

    page.get_by_role("button", name="4", exact=True).click()
    expect(board).to_have_attribute("data-round", str(seat + 2))
    tops = dict(page.evaluate("[...seen]"))
    assert str(seat + 1) in tops
    assert len(set(tops.values())) == 1

    for width, height in ((844, 390), (667, 375), (360, 640)):
        page.set_viewport_size({"width": width, "height": height})
        for part in (".rack", "#choices"):
            expect(page.locator(part)).to_be_in_viewport(ratio=0.99)


def test_the_dilemma_tells_of_a_flip_and_ends_with_a_score(server, new_page):
    page = new_page(**PHONE)
    page.goto(f"{server.url}/people?game=dilemma&against=house:always-defect")
    for setting, value in (("rounds", "1"), ("continuation", "0"), ("noise", "0.5")):
        page.locator(f"[name={setting}]").fill(value)
    sit_down(page, "Ada")
    page.get_by_role("button", name="cooperate").click()

    expect(page.locator("#prompt")).to_have_text(re.compile(r"You scored \d\."))
    flipped = page.locator("match-board").evaluate("board => board.latest.recent[1].moves[0]") == "DEFECT"
    told = "Noise flipped your cooperate to defect." if flipped else re.compile("total of points")
    expect(page.locator("#story")).to_have_text(told)


@pytest.mark.parametrize("game", [slug for slug in all_games() if slug not in PLAYED_ELSEWHERE])
def test_a_person_plays_any_other_game_against_the_house(server, new_page, game):
    page = new_page(**PHONE)
    page.goto(f"{server.url}/people?game={game}&against=house:random")
    sit_down(page, "Ada")
    page.locator("#choices button").first.click()
    seat = int(page.locator("#hand").get_attribute("data-seat"))
    expect(page.locator("#prompt")).to_contain_text(
        f" {2 + all_games()[game].seat_matters + seat}: your move"
    )
    snapshot = page.locator("match-board").evaluate("board => board.latest")
    assert (snapshot["players"][seat]["name"], snapshot["players"][seat]["faults"]) == ("Ada", 0)


def swipe(page, across, down):
    touch = page.context.new_cdp_session(page)
    for kind, share in [("touchStart", 0), ("touchMove", 0.5), ("touchMove", 1)]:
        point = {"x": 190 + across * share, "y": 250 + down * share}
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


@pytest.mark.parametrize(
    "go_left",
    [lambda page: page.keyboard.press("ArrowLeft"), lambda page: swipe(page, -90, 10)],
    ids=["key", "swipe"],
)
def test_a_steered_snake_waits_for_a_direction_and_then_keeps_going(server, new_page, go_left):
    page = new_page(**PHONE, has_touch=True)
    page.goto(f"{server.url}/people?game=snake&against=house:random")
    page.get_by_label("Most turns").fill("2")
    sit_down(page, "Ada")
    expect(page.locator("#prompt")).to_have_text("Turn 1: your move")
    hint = page.wait_for_selector("text=It starts when you do.")
    go_left(page)
    page.keyboard.press("ArrowRight")  # Straight back, which is ignored.
    expect(page.get_by_role("button", name="Play again")).to_be_visible()
    assert hint.evaluate("hint => hint.style.visibility") == "hidden"
    snapshot = page.locator("match-board").evaluate("board => board.latest")
    assert [frame["moves"][0] for frame in snapshot["recent"]] == [None, "left", "left"]
    assert snapshot["players"][0]["faults"] == 0
