import json

import pytest
from playwright.sync_api import expect

from games.registry import all_games

expect.set_options(timeout=30_000)
PHONE = {"viewport": {"width": 390, "height": 844}}


def sit_down(page, name):
    page.get_by_label("Your name").fill(name)
    page.get_by_role("button", name="Take a seat").click()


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
    expect(ada.locator("#prompt")).to_have_text("Waiting for the others…")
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
    assert [played["moves"] for played in server.get(match)["rounds"]] == [
        ["SPOCK", "ROCK"],
        ["PAPER", "ROCK"],
    ]

    ada.get_by_role("button", name="Play again").click()
    expect(bob.locator("#prompt")).to_contain_text(" 1: your move")
    bob.on("dialog", lambda dialog: dialog.accept())
    bob.get_by_role("button", name="End the match").click()
    expect(ada.locator("#prompt")).to_have_text("No result. Bob ended it.")


@pytest.mark.parametrize("game", all_games())
def test_a_person_plays_any_game_against_the_house(server, new_page, game):
    page = new_page(**PHONE)
    page.goto(f"{server.url}/people?game={game}&against=house:random")
    sit_down(page, "Ada")
    page.locator("#choices button").first.click()
    expect(page.locator("#prompt")).to_contain_text(" 2: your move")
    snapshot = page.locator("match-board").evaluate("board => board.latest")
    assert (snapshot["players"][0]["name"], snapshot["players"][0]["faults"]) == ("Ada", 0)
