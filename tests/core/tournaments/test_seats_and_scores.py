"""Real games in which the seat decides the match, or in which the score matters more than the win."""

import pytest

from arena.base.actors import OPERATOR
from arena.core.bots.house import enrol_house_bots
from arena.core.matches.models import Match
from arena.features.training.sparring.comparison import Comparison
from arena.features.training.sparring.operations import start_gauntlet
from arena.features.training.sparring.records import gauntlet_record
from games import registry
from tests.games.examples import NIM

PERFECT = [f"p{number}=house:champion" for number in range(1, 7)]


@pytest.fixture
def nim(database, monkeypatch):
    monkeypatch.setitem(registry.all_games(), "nim", NIM)
    enrol_house_bots()


@pytest.mark.parametrize("format", ["round-robin", "swiss", "single-elimination", "double-elimination"])
def test_six_perfect_nim_bots_each_win_as_often_as_they_lose(nim, create, play, record, format):
    tournament = create(PERFECT, format, "nim")
    play()
    standings = record(tournament)["standings"]
    assert record(tournament)["status"] == "finished"
    assert all(it["wins"] == it["losses"] > 0 for it in standings)
    if "elimination" not in format:
        assert {it["rank"] for it in standings} == {1}
    assert len(set(Match.objects.values_list("seed"))) == Match.objects.count()


def test_the_gauntlet_gives_the_challenger_each_seat(nim, play):
    gauntlet = start_gauntlet(OPERATOR, "nim", "me=house:champion", matches=2)
    play()
    record = gauntlet_record(OPERATOR, gauntlet)
    [twin] = [it for it in record["opponents"] if it["name"] == "champion"]
    assert (record["name"], twin["wins"], twin["losses"]) == ("me", 2, 2)


def test_compare_finds_no_difference_in_any_trial_between_two_perfect_bots(nim, worker, play):
    comparison = Comparison(
        "nim", PERFECT[:2], {}, against="each-other", most_trials=4, seed=1, reserved_for=None
    )
    while not comparison.over:
        comparison.begin_trial()
        play()
        comparison.score_trial()
    assert comparison.record()["against"] == {"each-other": {"new": 0, "old": 0, "level": 4}}


def test_always_defect_wins_its_matches_but_not_a_dilemma_tournament(create, play, record):
    names = ["always-defect", "tit-for-tat", "grudger", "generous", "tit-for-two-tats"]
    players = [f"house:{name}" for name in names]
    by_score, by_wins = (
        create(players, game="dilemma", settings={"noise": 0}, options=it) for it in ({}, {"by_score": 0})
    )
    play()
    standings = record(by_score)["standings"]
    assert [it["score"] for it in standings] == sorted((it["score"] for it in standings), reverse=True)
    assert standings[-1]["name"] == record(by_wins)["standings"][0]["name"] == "always-defect"


def test_the_gauntlet_of_a_game_that_ranks_by_score_reports_the_score(play):
    gauntlet = start_gauntlet(OPERATOR, "dilemma", "house:always-cooperate", {"noise": 0}, matches=1)
    play()
    record = gauntlet_record(OPERATOR, gauntlet)
    [finding] = record["findings"]
    assert "total score counts" in finding and "scored least against always-defect" in finding
    assert not any(it["weak_spot"] for it in record["opponents"])
