import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test, seed_test

from games.environments import env, parallel_env
from games.errors import BadMove, IllegalMove, Refusal
from games.play import Match, play
from games.registry import all_games
from games.table import play_out
from tests.games.examples import CARDS, NIM
from tests.support.template import environment_for

GAMES = all_games() | {"nim": NIM, "cards": CARDS}
GUIDE = Path(__file__).parents[2] / "docs" / "python.md"
every_game = pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)


def short(game):
    return {it.name: min(it.default, 12) for it in game.own_settings if it.sets_length}


@every_game
def test_one_call_plays_the_match_that_the_arena_would(game):
    match = play(game, "house:random", " Random", seed=4, **short(game))
    assert (
        match.referee.transcript
        == play_out(game, [game.house_bot("random")] * 2, 4, **short(game)).transcript
    )
    rows = match.rows()
    assert len(rows) == 2 * match.rounds_played
    assert [row["score"] for row in rows[-2:]] == match.scores


def test_a_function_gets_the_arguments_of_the_games_kit():
    def choose_move(mine, theirs, briefing):
        assert (mine, theirs) == (["PAPER"] * len(mine), ["ROCK"] * len(mine))
        return "PAPER" if briefing["throws"] == 5 else "ROCK"

    match = play("rps", choose_move, "rock", throws=5)
    assert (match.names, match.scores, match.ranks) == (["choose_move", "rock"], [5, 0], [1, 2])
    war = play("attrition", lambda soldiers, armies: soldiers + armies[0], lambda: 1)
    assert war.rows()[0]["move"] == 100
    heard = []
    play("four", "random", lambda turn, history: heard.append(len(history)) or turn["legal_moves"][0], seed=1)
    assert heard[:3] == [1, 3, 5]


def test_a_bad_move_is_a_fault_and_an_exception_is_the_callers():
    match = play("four", lambda: 9, "random", seed=1)
    assert ([fault.kind for fault in match.faults], match.ranks) == (["illegal-move"] * 3, [2, 1])
    assert [row["fault"] for row in match.rows()[:2]] == ["illegal-move", None]
    assert (
        play("rps", lambda: object(), "rock").faults[0].message
        == "A move must be a JSON value, not a object."
    )
    with pytest.raises(ZeroDivisionError):
        play("rps", lambda: 1 / 0, "rock")


def test_stepping_refuses_a_bad_move_and_changes_nothing():
    match = Match("four", "house:stacker", None, seed=1)
    assert match.to_move == []
    match.play_on()
    assert (match.to_move, match.question(1)["legal_moves"]) == ([1], list(range(7)))
    for moves, error in (((7,), IllegalMove), ((None,), BadMove), ((), Refusal), ((1, 2), Refusal)):
        with pytest.raises(error):
            match.step(*moves)
    match.step(np.int64(2))
    assert (match.rounds_played, match.moves, match.faults) == (2, [None, 2], [])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("chess", "a", "b"), "Unknown game"),
        (("rps", "rock"), "takes 2 players"),
        (("rps", "rok", "rock"), "Did you mean rock"),
        (("rps", 3, "rock"), "A player is"),
        (("rps", None, "rock"), "every seat"),
    ],
)
def test_a_wrong_call_names_its_cause(arguments, cause):
    with pytest.raises(Refusal, match=cause):
        play(*arguments)


def test_it_needs_neither_django_nor_the_extra():
    script = "import sys; from games.play import play; play('rps', 'rock', 'cycle'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "games.referee" in loaded
    assert not {"django", "arena", "pettingzoo", "pandas"} & set(loaded)


# PettingZoo has advice for every environment whose observations hold an action mask, but for its own.
@pytest.mark.filterwarnings("ignore::UserWarning")
@every_game
def test_every_game_passes_pettingzoos_own_tests(game):
    for players in ((), ("house:random", None), (None,) * min(3, game.most_seats)):
        api_test(env(game, *players, **short(game)), num_cycles=60)
        parallel_api_test(parallel_env(game, *players, **short(game)), num_cycles=60)
    seed_test(lambda: env(game, **short(game)), num_cycles=30)
    parallel_seed_test(lambda: parallel_env(game, **short(game)), num_cycles=30)


def test_rewards_are_the_result_or_the_points():
    four = parallel_env("four")
    four.reset()
    rewards = [four.step({"player_0": 0, "player_1": 1})[1] for _ in range(7)]
    assert rewards == [{"player_0": 0, "player_1": 0}] * 6 + [{"player_0": 1, "player_1": -1}]
    dilemma = parallel_env("dilemma", None, "always-cooperate", noise=0)
    dilemma.reset()
    assert dilemma.step({"player_0": dilemma.moves.index("DEFECT")})[1] == {"player_0": 5}


def test_an_agent_observes_nothing_of_anothers_move_or_hand():
    def seen_after(choose):
        cards = env(CARDS)
        cards.reset(seed=1)
        seen = []
        for _ in range(2):
            cards.step(np.flatnonzero(cards.last()[0]["action_mask"])[choose if not seen else 0])
            seen.append(cards.observe("player_1")["observation"].tolist())
        return seen

    assert seen_after(0) == seen_after(-1)


def test_the_guide_goes_from_nothing_to_a_trained_bot(tmp_path):
    code = "\n".join(re.findall(r"^```python\n(.*?)^```", GUIDE.read_text(encoding="utf-8"), re.M | re.S))
    code += "\nimport bot\nprint(*play('rps', bot.choose_move, 'house:gambler', seed=1).scores)"
    ran = subprocess.run(
        [sys.executable, "-c", code],
        cwd=tmp_path,
        env=environment_for(tmp_path),
        capture_output=True,
        text=True,
    )
    assert ran.returncode == 0, ran.stderr
    trained, gambler = map(int, ran.stdout.splitlines()[-1].split())
    assert trained > gambler + 300
