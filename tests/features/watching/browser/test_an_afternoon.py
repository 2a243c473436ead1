"""The whole job in a real browser, with the real server and real bot processes."""

import socket
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from tests.support.bots import bot_process
from tests.support.server import SCRIPTS, Arena

ROOM = "127.0.61.0/29"


@pytest.fixture
def start_bot():
    try:
        socket.create_server(("127.0.61.1", 0)).close()
    except OSError:
        pytest.skip("This system has no loopback addresses beside 127.0.0.1")
    with ExitStack() as running:
        yield lambda game, name, host: running.enter_context(
            bot_process(SCRIPTS / "arena", "bot", game, name, "--host", host)
        )


def test_from_the_scan_to_the_standings_with_a_second_window_following(visit, start_bot, tmp_path):
    start_bot("attrition", "random", "127.0.61.1")
    start_bot("dynamite", "rock", "127.0.61.3")
    with Arena(tmp_path / "home", ARENA_SCAN=ROOM) as arena:
        arena.start()
        page, second = (visit(arena) for _ in range(2))
        expect(page.locator("#scan")).to_contain_text("The scan is done.")
        expect(page.locator("#scan")).to_contain_text(ROOM)
        play_a_war(arena, page, second)

        start_bot("attrition", "bully", "127.0.61.2")
        page.get_by_role("button", name="Reset").click()
        expect(page.locator(".army-name")).to_contain_text(["all-in", "one-soldier", "random", "bully"])
        expect(page.locator(".soldiers")).to_have_text(["100"] * 4)

        launch(page, second, "Dynamite", {"Points to win": "40"})
        expect(second.locator(".goal")).to_have_text("40")
        launch(page, second, "RSPLS", {"Best of": "61"})
        expect(second.locator(".goal")).to_have_text("First to 31")

        run_a_tournament(visit(arena, "/admin/tournaments/tournament/add/", organiser=True), second)


def play_a_war(arena, page, second):
    board, play = page.locator("match-board"), page.get_by_role("button", name="Play", exact=True)
    expect(board.locator(".army-name")).to_contain_text(["all-in", "one-soldier", "random"])
    play.dblclick()
    expect(board).to_have_attribute("data-round", "1")
    second.locator(".match-card").click()
    expect(second.locator("match-board")).to_have_attribute("data-round", "1")
    match = page.get_by_role("link", name="Link to this match").get_attribute("href")
    arena.post(f"/api{match}/step", {"after": 1, "rounds": 1000})
    expect(board).to_have_attribute("data-status", "finished")
    expect(play).to_be_disabled()
    expect(second.locator(".final .headline")).to_have_text(board.locator(".headline").text_content())
    expect(board.locator(".fault-list")).to_have_count(0)


def launch(page, second, game, settings):
    page.goto("/")
    page.get_by_role("navigation", name="Games").get_by_role("link", name=game).click()
    page.get_by_label("Player 2").select_option("house:random")
    for label, value in settings.items():
        page.get_by_label(label).fill(value)
    page.get_by_label("Pace").select_option(index=0)
    page.get_by_role("button", name="Launch").click()
    page.wait_for_url("**/matches/*")
    second.goto(page.url)
    expect(second.locator(".throw[data-move]")).to_have_count(2)
    expect(second.locator("match-board")).to_have_attribute("data-status", "running")
    page.get_by_label("Pace").select_option(label="Flat out")
    expect(second.locator(".commentary.final")).to_be_visible()
    expect(second.locator(".fault-list")).to_have_count(0)


def run_a_tournament(admin, second):
    admin.locator("input[name=game][value=dynamite]").check()
    admin.get_by_role("group", name="Settings of Dynamite").get_by_label("Points to win").fill("30")
    for entrant in ("[value^='bot:']", "[value='house:random']", "[value='house:champion']"):
        admin.locator(f"input[name=players]{entrant}:visible").check()
    admin.get_by_role("button", name="Create", exact=True).click()
    second.goto(admin.get_by_role("link", name="Live standings").get_attribute("href"))
    expect(second.locator("table.standings tbody tr")).to_have_count(3)

    admin.get_by_role("button", name="Start", exact=True).click()

    expect(second.get_by_label("Podium")).to_contain_text("champion")
