"""Whatever part of a game's code fails, its match is void, and the worker plays the others."""

import sys

import pytest

from arena.base.actors import OPERATOR
from arena.core.matches.models import Claim, Match
from arena.core.matches.operations import start_match
from arena.play.workers.states import TRANSITIONS, State
from games.registry import get_game
from tests.support.bots import SocketBot, plays

GAME = get_game("dynamite")
RULES, PROTOCOL, ROCK = GAME.rules, type(GAME.protocol), GAME.house_bot("rock")


def fails(*arguments):
    raise KeyError("a bug")


def scoring(score):
    play = RULES.play
    return lambda self, state, moves: play(self, state, moves)._replace(scores=(score, 0), to_move=())


ANYWHERE = {
    "details that are no JSON": (RULES, "details", lambda self, state: {"a": object()}),
    "details": (RULES, "details", fails),
    "play": (RULES, "play", fails),
    "report": (RULES, "report", fails),
    "merits": (RULES, "merits", fails),
    "too few merits": (RULES, "merits", lambda self, state: [0]),
    "a score that is text": (RULES, "play", scoring("many")),
    "a score too great to store": (RULES, "play", scoring(2**70)),
    "a house bot's start": (ROCK, "__init__", fails),
    "a house bot that exits": (ROCK, "move", lambda self, question: sys.exit()),
}
WITH_A_LISTENING_BOT = {part: (PROTOCOL, part, fails) for part in ("start", "ask", "tell", "read_move")}
CASES = [(name, how) for name in ANYWHERE for how in ("flat out", "paced", "over HTTP")]


@pytest.mark.parametrize(("part", "how"), CASES + [(name, "over HTTP") for name in WITH_A_LISTENING_BOT])
def test_a_failure_in_a_games_code_ends_that_match_alone(play, monkeypatch, part, how):
    with SocketBot(plays("dynamite", "PAPER")) as bot:
        players = [bot.url if how == "over HTTP" else "house:random", "house:rock"]
        sound = start_match(OPERATOR, "attrition", ["house:one-soldier"] * 2, pace=500)
        broken = start_match(
            OPERATOR, "dynamite", players, {"max_rounds": 5}, pace=100 if how == "paced" else None
        )
        monkeypatch.setattr(*(ANYWHERE | WITH_A_LISTENING_BOT)[part])
        play()
    results = {match.pk: (match.status, match.attempt) for match in Match.objects.all()}
    assert results == {broken.pk: ("void", 0), sound.pk: ("finished", 0)}
    assert not Claim.objects.exists() and not Match.objects.filter(lease__isnull=False).exists()


@pytest.mark.parametrize("pace", [None, 100])
def test_details_may_have_integer_keys(play, client, monkeypatch, pace):
    monkeypatch.setattr(RULES, "details", lambda self, state: {"by seat": {0: "a"}})
    match = start_match(OPERATOR, "dynamite", ["house:rock"] * 2, {"max_rounds": 5}, pace=pace)
    play()
    assert Match.objects.get().status == "finished"
    assert client.get(match.get_absolute_url()).status_code == 200


def test_a_match_can_be_stopped_in_every_state():
    assert all(State.STOPPING in TRANSITIONS[state] for state in set(State) - {State.STOPPING, State.STOPPED})
