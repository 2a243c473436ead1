"""What every registered game and house bot must do. A new game is tested here with no edit."""

import json

import pytest

from games.authoring import samples
from games.authoring.checks import findings
from games.referee import Referee
from games.registry import all_games
from games.table import Table, play_out

GAMES = all_games()

every_game = pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)


def short(game):
    return {it.name: min(it.default, 20) for it in game.own_settings if it.sets_length} | {"deadline": 0.01}


def against_random(game, bot):
    return [bot] + [game.house_bot("random")] * min(3, game.most_seats - 1)


@every_game
def test_a_game_has_five_house_bots_of_its_own(game):
    assert len(game.house_bots) == len(game.bots) >= 5
    assert {"random", "champion", *game.table_regulars} <= set(game.house_bots)


@every_game
def test_a_game_passes_all_that_check_game_tries(game, monkeypatch):
    monkeypatch.setattr(samples, "SHORT_LENGTH", 20)
    assert [found for found in findings(lambda: game) if found[1]] == []


@every_game
def test_frames_are_json_and_moments_can_be_captioned(game):
    played = play_out(game, against_random(game, game.house_bot("random")), seed=1, **short(game))
    referee = Referee(game, played.rules.settings, played.rules.seats, played.seed)
    before = referee.state
    assert json.loads(json.dumps(referee.frame(0, before)))["round"] == 0
    for number, state in enumerate(referee.rebuild(played.transcript), 1):
        frame = json.loads(json.dumps(referee.frame(number, state)))
        assert len(frame["moves"]) == len(frame["scores"]) == played.rules.seats
        for _, caption, _ in referee.rules.moments(before, state):
            assert "ada" in caption.format(*["ada"] * played.rules.seats)
        before = state
    assert min(referee.ranks()) == 1


@every_game
def test_the_champion_ignores_its_opponents_name(game):
    def moves(name):
        seated = {0: game.house_bot("champion"), 1: game.house_bot("random")}
        table = Table(game, game.read_settings(short(game)), ["champion", name], seated, seed=5)
        while not table.referee.over:
            table.play_round()
        return table.referee.transcript.moves

    assert moves("random") == moves("somebody")


@every_game
def test_another_seed_gives_another_match(game):
    bots = against_random(game, game.house_bot("random"))
    assert len({str(play_out(game, bots, seed, **short(game)).transcript) for seed in range(3)}) == 3
