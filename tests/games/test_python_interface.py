import copy
import pickle
import random
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test, seed_test
from pettingzoo.utils import aec_to_parallel

from games.environments import env, parallel_env
from games.errors import BadMove, IllegalMove, Refusal
from games.play import Match, play
from games.registry import all_games
from games.table import play_out
from tests.games.examples import CARDS, NIM, TRON
from tests.support.template import environment_for

GAMES = all_games() | {"nim": NIM, "cards": CARDS, "tron": TRON}
GUIDE = Path(__file__).parents[2] / "docs" / "python.md"
every_game = pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)


def short(game):
    return {it.name: min(it.default, 12) for it in game.own_settings if it.sets_length} | {"deadline": 0.01}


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


def test_the_seed_covers_each_functions_random_and_leaves_the_callers_alone():
    def dice():
        return random.choice(["ROCK", "PAPER", "SCISSORS"])

    def greedy():
        random.seed(1)
        return "ROCK"

    def throws(match, seat):
        return [moves[seat] for moves in match.referee.transcript.moves]

    before = random.getstate()
    first, again, other = (play("rps", dice, dice, seed=seed, throws=40) for seed in (1, 1, 2))
    assert throws(first, 0) == throws(again, 0) != throws(other, 0)
    assert throws(first, 0) != throws(first, 1)
    assert throws(play("rps", dice, greedy, seed=1, throws=40), 0) == throws(first, 0)
    assert random.getstate() == before


def test_a_file_and_its_helpers_are_loaded_afresh_for_each_seat(tmp_path):
    (tmp_path / "counting_helper.py").write_text("calls = []")
    bot = tmp_path / "my bot.py"
    bot.write_text(
        "import counting_helper\r\ndef choose_move():\r\n    counting_helper.calls.append(1)\r\n"
        "    return 'PAPER' if len(counting_helper.calls) == 1 else 'ROCK'  # café\r\n",
        encoding="utf-8-sig",
    )
    match = play("rps", bot, str(bot), throws=2)
    assert match.names == ["my bot", "my bot"]
    assert match.referee.transcript.moves == [("PAPER", "PAPER"), ("ROCK", "ROCK")]
    for name, cause in (("no.py", "no file"), ("counting_helper.py", "choose_move")):
        with pytest.raises(Refusal, match=cause):
            play("rps", tmp_path / name, "rock")


def test_a_kaggle_agent_plays_as_a_file(tmp_path):
    (bot := tmp_path / "submission.py").write_text("def agent(obs, config):\n    return config.columns - 1")
    assert play("four", bot, "stacker", seed=1).referee.transcript.moves[0] == (6, None)


def test_a_softwire_bot_plays_as_a_file_with_seeded_dice(tmp_path):
    bot = tmp_path / "bot.js"
    bot.write_text(
        "module.exports = { makeMove: ({ rounds }) => rounds[0]?.p2 ?? 'RPS'[Math.random() * 3 | 0] };"
    )
    first, again = (play("dynamite", bot, "short-fuse", seed=1, max_rounds=3) for _ in range(2))
    assert first.referee.transcript == again.referee.transcript
    assert [moves[0] for moves in first.referee.transcript.moves[1:]] == ["DYNAMITE"] * 2


def test_an_error_in_a_file_in_another_language_is_raised_with_its_line(tmp_path):
    (tmp_path / "bot.rb").write_text("def choose_move(*)\n  1 / 0\nend")
    with pytest.raises(Refusal, match=r"bot\.rb, line 2: ZeroDivision"):
        play("rps", tmp_path / "bot.rb", "rock")


def test_a_file_in_no_known_language_is_told_the_choices(tmp_path, capfd):
    (tmp_path / "bot.txt").touch()
    with pytest.raises(Refusal, match="has stopped"):
        play("rps", tmp_path / "bot.txt", "rock")
    assert "Unknown kind of file '.txt'" in capfd.readouterr().err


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


def play_to_the_end(game_env):
    while game_env.agents:
        legal = {agent: game_env.observe(agent)["action_mask"].argmax() for agent in game_env.agents}
        game_env.step(legal)
    return game_env.match.referee.transcript.moves, game_env.match.scores


@pytest.mark.parametrize("game", all_games().values(), ids=all_games())
@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
def test_a_copy_of_an_environment_plays_on_alike(game, duplicate):
    for name in game.house_bots:
        original = parallel_env(game, None, name, **short(game))
        original.reset(seed=3)
        original.step({"player_0": 0})
        copied = duplicate(original)
        if name in ("random", *[rung.name for rung in game.ladder[:2]]):
            assert play_to_the_end(copied) == play_to_the_end(original)
        assert copied.match.scores == original.match.scores


def test_unseeded_copies_of_an_environment_play_different_matches():
    original = parallel_env("rps", None, "random", throws=40)
    original.reset()
    first, second = copy.deepcopy(original), copy.deepcopy(original)
    first.reset()
    second.reset()
    assert play_to_the_end(first) != play_to_the_end(second)


@pytest.mark.parametrize("action", [-1, 3])
def test_an_action_outside_the_space_is_refused(action):
    together, in_turn = parallel_env("rps", None, "rock"), env("rps")
    together.reset()
    in_turn.reset()
    for step in (lambda: together.step({"player_0": action}), lambda: in_turn.step(action)):
        with pytest.raises(ValueError, match="from 0 to 2"):
            step()


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_an_environment_says_whether_all_its_agents_act_in_every_round():
    parallel_api_test(aec_to_parallel(env("rps", throws=5)), num_cycles=10)
    assert not env("four").metadata["is_parallelizable"]
    assert not env("attrition", None, None, None).metadata["is_parallelizable"]


def test_a_map_is_observed_as_a_plane_for_each_mark_with_the_agents_own_first():
    tron = parallel_env(TRON)
    observations, infos = tron.reset(seed=1)
    cells = "".join(infos["player_1"]["question"]["position"]["grid"])
    planes = observations["player_1"]["observation"][-5 * len(cells) :].reshape(5, -1)
    assert planes.tolist() == [[cell == mark for cell in cells] for mark in "#baBA"]
    plain = parallel_env(replace(TRON, legend=()))
    assert plain.reset(seed=1)[0]["player_1"]["observation"][-len(cells) :].tolist() == list(map(ord, cells))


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
