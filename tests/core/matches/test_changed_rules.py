"""A stored match is rebuilt only by the rules, and with the luck, that it was played with."""

from dataclasses import replace

import pytest

from arena.base.actors import OPERATOR
from arena.core.matches import records
from arena.core.matches.lifecycle import put_back
from arena.core.matches.models import Match
from arena.core.matches.operations import start_match
from arena.features.exports.rounds import csv_chunks
from games.builtin.dilemma import rules
from games.registry import all_games
from tests.support.bots import unused_url

PLAYERS = ["house:always-defect", "house:tit-for-tat"]


@pytest.fixture
def new_version(monkeypatch):
    return lambda: monkeypatch.setitem(all_games(), "dilemma", replace(all_games()["dilemma"], version=2))


@pytest.fixture
def new_payoff(monkeypatch):
    return lambda: monkeypatch.setitem(rules.PAYOFF, ("DEFECT", "DEFECT"), 2)


@pytest.mark.parametrize("change", ["new_version", "new_payoff"])
def test_changed_rules_keep_the_result_and_refuse_the_rounds(client, play, request, change):
    match = start_match(OPERATOR, "dilemma", PLAYERS)
    play()
    before = client.get(f"/api/matches/{match.pk}").json()
    request.getfixturevalue(change)()

    assert client.get(f"/api/matches/{match.pk}").json() == before
    assert client.get(f"/matches/{match.pk}").status_code == 200
    for path in ("?rounds=true", "/replay", "/replay/0"):
        refused = client.get(f"/api/matches/{match.pk}{path}")
        assert (refused.status_code, "have changed since this match" in refused.text) == (409, True)
    board = records.stored_snapshot(records.public_match(match.pk))
    assert board["rules_changed"]
    assert board["recent"][-1]["scores"] == [player["score"] for player in before["players"]]
    assert b"".join(csv_chunks(Match.objects.all())).splitlines()[1:] == [
        b"%d,,,,,,,rules-changed," % match.pk
    ]


def test_a_match_that_was_queued_before_the_change_is_played_under_the_new_rules(client, play, new_version):
    match = start_match(OPERATOR, "dilemma", PLAYERS)
    new_version()
    play()
    record = client.get(f"/api/matches/{match.pk}?rounds=true").json()
    assert (record["rules_version"], record["status"]) == (2, "finished")
    assert record["rounds"][-1]["scores"] == [player["score"] for player in record["players"]]


def test_a_match_of_chance_that_a_bot_has_seen_starts_again_with_other_luck(database):
    seen, house_only, no_chance = (
        start_match(OPERATOR, game, ["house:random", other], seed=1)
        for game, other in (("dilemma", unused_url()), ("dilemma", "house:random"), ("rps", unused_url()))
    )
    put_back(Match.objects.all())
    seeds = dict(Match.objects.values_list("pk", "seed"))
    assert (seeds[seen.pk] != 1, seeds[house_only.pk], seeds[no_chance.pk]) == (True, 1, 1)
