import html
import re

import pytest

from arena.base import cache
from arena.base.actors import OPERATOR
from arena.core.bots.models import Bot
from arena.core.matches.lifecycle import void_matches
from arena.core.matches.models import Match
from arena.features.organiser import freezing, operations
from arena.features.ratings import fits
from arena.features.ratings.leaderboard import ratings_of
from tests.support.records import new_bot, record
from tests.support.waiting import wait_for


@pytest.fixture
def rated(client, database):
    return lambda query="": client.get(f"/api/ratings?game=dynamite&{query}").json()


def test_only_finished_public_rated_matches_count(rated):
    ada, bob = new_bot("ada"), new_bot("bob")
    record(ada, bob)
    for unfit in ({"rated": False}, {"status": "void"}, {"status": "running"}, {"sealed": True}):
        record(bob, ada, **unfit)
    assert [(row["name"], row["wins"], row["losses"]) for row in rated()] == [("ada", 1, 0), ("bob", 0, 1)]
    assert rated()[0]["too_close_to_next"]


def test_a_game_about_points_is_rated_by_mean_score_and_not_by_wins(client, database):
    assert client.get("/api/ratings?game=dilemma").json() == []
    ada, bob, defector = (new_bot(name, "dilemma") for name in ("ada", "bob", "defector"))
    record(ada, bob, scores=(31, 30))
    record(defector, ada, scores=(14, 9))
    record(defector, bob, scores=(14, 9))
    rows = client.get("/api/ratings?game=dilemma").json()
    assert [(row["name"], row["rating"], row["wins"]) for row in rows] == [
        ("ada", 20, 1),
        ("bob", 19.5, 0),
        ("defector", 14, 2),
    ]
    assert all(row["low"] < row["rating"] < row["high"] and not row["apart"] for row in rows)
    page = client.get("/ratings?game=dilemma")
    assert [[cell[1] for cell in cells] for _, cells in page.context["matrix"]] == [
        ["", "31", "9"],
        ["30", "", "9"],
        ["14", "14", ""],
    ]
    assert '<span class="name">defector</span>' in page.text.rpartition("<thead>")[2].partition("</thead>")[0]


def test_each_event_has_its_own_ratings(rated):
    first = operations.open_event(OPERATOR, {"game": "dynamite"})
    record(new_bot("ada", event=first), new_bot("bob", event=first))
    operations.open_event(OPERATOR, {"game": "dynamite"})
    assert rated() == rated("event=0") == []
    assert len(rated(f"event={first.pk}")) == 2


def test_a_new_version_starts_afresh_and_the_old_one_keeps_its_record(rated):
    ada, bob = new_bot("ada"), new_bot("bob")
    record(bob, ada, times=9)
    ada.version = 2
    record(ada, bob, times=7)
    assert [(row["name"], row["version"], row["matches"]) for row in rated()] == [
        ("ada", 2, 7),
        ("bob", 1, 16),
    ]
    assert [row["version"] for row in rated("all_versions=true")] == [2, 1, 1]
    assert [(row["version"], row["wins"], row["losses"]) for row in ratings_of(ada)] == [(2, 7, 0), (1, 0, 9)]


def test_beyond_the_limit_superseded_versions_go_first(rated, monkeypatch):
    monkeypatch.setattr(fits, "MOST_VERSIONS", 3)
    ada, bob = new_bot("ada"), new_bot("bob")
    for ada.version in (1, 2, 3):
        record(ada, bob)
    shown = sorted((row["name"], row["version"]) for row in rated("all_versions=true"))
    assert shown == [("ada", 2), ("ada", 3), ("bob", 1)]


def test_a_banned_bot_leaves_the_table_and_changes_no_rating(rated):
    ada, bob = new_bot("ada"), new_bot("bob")
    record(ada, bob)
    before = rated()[1]["rating"]
    Bot.objects.filter(pk=ada.pk).update(banned=True)
    assert [(row["name"], row["rank"], row["rating"]) for row in rated()] == [("bob", 1, before)]


def test_the_matrix_links_to_just_the_matches_that_it_counts(client, database):
    ada, bob, cy = new_bot("<i>ada"), new_bot("bob"), new_bot("cy")
    meetings = {record(ada, bob).pk, record(ada, bob).pk, record(bob, ada).pk}
    record(ada, cy)
    record(ada, bob, rated=False)
    page = client.get("/ratings").text
    assert "<i>ada" not in page
    link = html.unescape(re.search(r'href="([^"]+)"[^>]*>2–1<', page)[1])
    assert set(map(int, re.findall(r'href="/matches/(\d+)"', client.get(link).text))) == meetings
    opponents = f"/api/ratings/{ada.pk}/1/opponents"
    assert {it["name"]: (it["wins"], it["losses"]) for it in client.get(opponents).json()} == {
        "bob": (2, 1),
        "cy": (1, 0),
    }
    assert {match["id"] for match in client.get(f"{opponents}/{bob.pk}/1").json()} == meetings


def test_a_kept_fit_catches_up_with_results_voids_and_reveals(rated, monkeypatch):
    monkeypatch.setattr(fits, "MATCHES_WORTH_KEEPING", 0)
    monkeypatch.setattr(cache, "SHARE_OF_TIME", 1000)
    monkeypatch.setattr(fits._cache, "_entries", {})
    event = operations.open_event(OPERATOR, {"game": "dynamite"})
    ada, bob = new_bot("ada", event=event), new_bot("bob", event=event)
    first = record(ada, bob)
    assert fits.fit_of("dynamite", event.pk) is fits.fit_of("dynamite", event.pk)
    record(ada, bob, times=2)
    wait_for(lambda: rated()[0]["wins"] == 3)
    void_matches(Match.objects.filter(pk=first.pk), "")
    wait_for(lambda: rated()[0]["wins"] == 2)
    record(ada, bob, times=3, sealed=True)
    assert rated()[0]["wins"] == 2
    freezing.reveal(OPERATOR, event.pk)
    assert rated()[0]["wins"] == 5


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("/ratings?game=chess", 400, "Unknown game"),
        ("/ratings?event=99", 404, "no event 99"),
        ("/api/ratings?event=-99999999999999999999999", 404, "no event"),
        ("/ratings/head-to-head?bot=ada", 400, "like 7.1"),
        ("/ratings/head-to-head?bot=999999.1&against=1.1", 404, "no bot 999999"),
    ],
)
def test_a_wrong_query_names_its_cause(client, database, path, status, cause):
    response = client.get(path)
    assert (response.status_code, cause in response.text) == (status, True)
