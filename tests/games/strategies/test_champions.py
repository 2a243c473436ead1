import pickle
import subprocess
import sys
from random import Random

import pytest

from games.throwing.bots import outcome
from tests.games.strategies.script import MOVES, replies, seated

THROWING_GAMES = ("dynamite", "rpsls", "rps")


def lead(bot, thrown, script):
    return sum(
        outcome(bot.beats, MOVES[own], MOVES[theirs]) for own, theirs in zip(thrown, script, strict=True)
    )


def at_random(letters, rounds):
    return "".join(Random(1).choices(letters, k=rounds))


@pytest.mark.parametrize(("slug", "hand"), [("dynamite", "RPS"), ("rpsls", "RPSLK"), ("rps", "RPS")])
def test_the_champion_learns_a_long_tune_by_heart(slug, hand):
    bot, tune = seated(slug, "champion"), at_random(hand, 60)
    replies(bot, tune * 3)
    assert lead(bot, replies(bot, tune), tune) >= 55


def test_the_champion_notices_a_change_of_habit_within_a_few_throws():
    assert replies(seated("rps", "champion"), "R" * 300 + "S" * 20)[-12:] == "R" * 12


def test_the_champion_profits_from_a_bias_hidden_in_noise():
    bot, script = seated("rps", "champion"), at_random("RRPS", 1000)
    assert lead(bot, replies(bot, script), script) > 150


def test_the_champion_opens_on_what_it_saw_in_earlier_meetings():
    for seed in range(5):
        bot = seated("rpsls", "champion", seed)
        bot.recall([("ROCK", "LIZARD"), ("PAPER", "LIZARD"), ("SPOCK", "LIZARD")])
        assert replies(bot, "L") in "RS"


def test_the_champion_has_no_opening_to_prepare_against():
    openings = {replies(seated("rps", "champion", seed), "RR") for seed in range(60)}
    assert len(openings) == 9


def test_an_opponent_that_runs_a_copy_of_the_champion_gains_little():
    bot, copy, behind = seated("rps", "champion", 1), seated("rps", "champion", 1), 0
    for _ in range(1000):
        own, theirs = bot.move(None), bot.answers[copy.reader.best][0]
        bot.observe(theirs)
        copy.recall([(own, theirs)])
        behind -= outcome(bot.beats, own, theirs)
    assert 0 < behind < 120


@pytest.mark.parametrize(("slug", "moves"), [("dynamite", "RPSDW"), ("rpsls", "RPSLK"), ("rps", "RPS")])
def test_the_champions_memory_does_not_grow_with_the_match(slug, moves):
    settings = {"dynamite_count": 5000} if slug == "dynamite" else {}
    bot, script = seated(slug, "champion", **settings), at_random(moves, 1200)
    replies(bot, script)
    early = len(pickle.dumps(vars(bot)))
    replies(bot, script)
    assert len(pickle.dumps(vars(bot))) < early + 4000


@pytest.mark.parametrize("slug", THROWING_GAMES)
def test_the_champion_takes_calls_in_any_order(slug):
    bot = seated(slug, "champion")
    for _ in range(10):
        bot.observe("ROCK")
    assert bot.move(None) == bot.move(None) != "SCISSORS"


def test_numpy_is_not_loaded_until_a_champion_plays():
    program = (
        "import sys; from games.registry import all_games; all_games(); sys.exit('numpy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
