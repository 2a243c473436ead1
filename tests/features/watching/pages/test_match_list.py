import re

import pytest

from arena.core.bots.models import Bot
from arena.core.bots.players import Player
from arena.core.events.models import Event
from arena.core.matches.lifecycle import create_matches
from arena.core.matches.models import Match
from arena.features.watching.pages.listings import PAGE_LENGTH, front_page_matches
from games.registry import get_game

pytestmark = pytest.mark.usefixtures("database")


def house(name, game="dynamite"):
    return Bot.objects.get(game=game, strategy=name)


def stored(count=1, game="dynamite", names=("random", "champion"), status="finished", **fields):
    players = [Player(name, house(name, game)) for name in names]
    settings = get_game(game).read_settings({})
    drafts = [(Match(game=game, settings=settings, status=status, **fields), players) for _ in range(count)]
    return [match.pk for match in create_matches(drafts)]


def listed(client, query=""):
    page = client.get(f"/matches{query}").text
    links = dict(re.findall(r'rel="(\w+)"\s+href="([^"]+)"', page))
    return [int(pk) for pk in re.findall(r'<tr data-key="(\d+)"', page)], links


def test_paging_reaches_every_match_once_in_both_directions(client):
    ids = stored(2 * PAGE_LENGTH + 3)
    pages = [listed(client)]
    while "next" in pages[-1][1]:
        pages.append(listed(client, pages[-1][1]["next"]))

    assert [pk for shown, _ in pages for pk in shown] == ids[::-1]
    assert listed(client, pages[2][1]["prev"]) == pages[1]
    assert listed(client, pages[1][1]["prev"]) == pages[0]


def test_the_list_narrows_by_game_status_and_players(client):
    duel, other = stored(), stored(names=("rock", "random"))
    live, waiting = stored(game="rpsls", status="running"), stored(game="rpsls", status="queued")
    random, rock = house("random").pk, house("rock").pk

    assert listed(client)[0] == live + other + duel
    assert listed(client, "?game=RSPLS")[0] == listed(client, "?show=live")[0] == live
    assert listed(client, "?show=waiting")[0] == waiting
    assert listed(client, f"?bot={random}")[0] == other + duel
    assert listed(client, f"?bot={random}&against={rock}")[0] == other


def test_a_sealed_match_is_on_no_page(client):
    [hidden] = stored()
    Match.objects.update(sealed=True)

    assert listed(client)[0] == front_page_matches(None) == []
    for path in ("/matches/{}", "/matches/{}/faults", "/api/matches/{}/replay", "/api/matches/{}/replay/0"):
        assert client.get(path.format(hidden)).status_code == 404


def test_a_demo_stays_out_of_the_list(client):
    real = stored()
    stored(event=Event.objects.create(name="Demo", game="dynamite", is_demo=True))

    assert listed(client)[0] == real


def test_the_front_page_puts_matches_in_play_before_results():
    running, finished = stored(status="running"), stored()
    stored(status="queued")

    assert [match.pk for match in front_page_matches(None)] == running + finished


def test_the_seed_shows_only_once_the_match_has_ended(client):
    running, finished = stored(status="running", seed=987654321), stored(seed=987654321)

    assert ["987654321" in client.get(f"/matches/{pk}").text for pk in running + finished] == [False, True]


@pytest.mark.parametrize("query", ["before=x", "after=-1", f"bot={'9' * 30}", "show=all", "game=chess"])
def test_a_bad_query_is_refused_by_name(client, query):
    response = client.get(f"/matches?{query}")

    assert response.status_code == 400
    assert f"&#x27;{query.partition('=')[2]}&#x27;" in response.text
