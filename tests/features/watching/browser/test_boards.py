import pytest
from playwright.sync_api import expect

from games.registry import all_games
from tests.support.bots import SocketBot, plays, unused_url

PHONE = {"viewport": {"width": 360, "height": 740}}
MARKUP = "<img src onerror:x>WWWWWWWWWWWWWWWWWWWWW"


def board_of(visit, server, match, **options):
    return visit(server, f"/matches/{match['id']}", **options).locator("match-board")


@pytest.mark.parametrize("game", all_games())
def test_every_games_board_fits_a_phone_keeps_names_as_text_and_names_a_fault(visit, server, game):
    match = server.play(game, f"{MARKUP}=house:random", "house:random", **all_games()[game].short_settings)
    board = board_of(visit, server, match, **PHONE)

    expect(board.locator(".commentary.final")).to_be_visible()
    expect(board).to_contain_text(MARKUP)
    expect(board.page.locator("#charts")).to_be_visible()
    assert board.locator(".art, .snake").count()
    assert not board.page.locator("main img").count()
    assert board.page.evaluate("document.documentElement.scrollWidth") == 360
    if game == "attrition":
        assert board.locator(".army-name").first.bounding_box()["width"] > 200

    players = [f"down={unused_url()}", "house:one-soldier" if game == "attrition" else "house:random"]
    board.page.goto(f"/matches/{server.play(game, *players)['id']}")
    faults = board.locator(".fault-list")
    expect(faults).to_contain_text("down forfeited" if all_games()[game].faults_forfeit else "down had")
    expect(faults).to_contain_text("no-connection")


def test_attrition_says_who_won_the_battle_and_what_it_claimed(visit, server):
    with SocketBot(plays("attrition", 10)) as ten, SocketBot(plays("attrition", 5)) as five:
        match = server.play("attrition", f"five={five.url}", f"ten={ten.url}", "house:one-soldier")
    board = visit(server, f"/matches/{match['id']}#round=1").locator("match-board")

    expect(board.locator(".headline")).to_have_text("ten wins battle 1")
    expect(board.locator(".detail")).to_have_text("It sent 10, kept 5 survivors and claimed 6 soldiers.")
    expect(board.locator("tbody tr").first.locator("td, th")).to_have_text(["1", "ten", "10", "101+1", "1"])


def test_a_war_of_200_shows_every_army(visit, server):
    board = board_of(visit, server, server.play("attrition", *["house:random"] * 200, soldiers=5))

    expect(board.locator(".army-bar")).to_have_count(200)


def test_dynamite_shows_the_stake_the_sticks_and_a_substituted_throw(visit, server):
    with SocketBot(plays("dynamite", ["DYNAMITE", "ROCK", "ROCK"])) as bot:
        match = server.play("dynamite", f"ada={bot.url}", "house:rock", dynamite_count=1, points_to_win=5)
    page = visit(server, f"/matches/{match['id']}#round=3")

    expect(page.locator(".stake")).to_have_text("3at stake next")
    expect(page.locator(".sticks")).to_have_text(["0 dynamite left", "1 dynamite left"])
    page.keyboard.press("ArrowRight")
    expect(page.locator(".headline")).to_have_text("rock takes 3 points")
    expect(page.locator(".detail")).to_contain_text("ada had no dynamite left")


def test_rspls_shows_the_picks_and_the_rule_that_decided_them(visit, server):
    with SocketBot(plays("rpsls", "ROCK")) as rock, SocketBot(plays("rpsls", "SPOCK")) as spock:
        match = server.play("rpsls", rock.url, spock.url)
    page = visit(server, f"/matches/{match['id']}#round=1")

    expect(page.locator(".headline")).to_have_text("spock vaporizes rock")
    expect(page.locator(".throw figcaption")).to_have_text(["ROCK", "SPOCK"])
    expect(page.locator(".wheel .decisive")).to_have_count(1)


def test_a_game_that_brings_no_board_gets_the_plain_one(new_page, server):
    match = server.play("dynamite", "ada=house:champion", "house:rock", points_to_win=3)
    page = new_page(reduced_motion="reduce")
    page.route("**/games/dynamite/board.js", lambda route: route.fulfill(status=404))
    page.goto(f"{server.url}/matches/{match['id']}")

    expect(page.locator("match-board .seat-card .name")).to_have_text(["ada", "rock"])
    expect(page.locator("match-board .commentary.final")).to_be_visible()
