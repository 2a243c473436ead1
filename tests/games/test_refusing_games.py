"""A game that breaks the contract is told how, and stops no other."""

import random
import re
from dataclasses import replace
from importlib.metadata import EntryPoint
from pathlib import Path

import pytest

from games import registry
from games.authoring import samples
from games.authoring.checks import findings, notes
from games.contract import HouseBot, Mark, Rung
from games.errors import Refusal
from games.general.bots import AnyLegalMove
from games.settings import Setting
from tests.games.ants import GAME as ANTS
from tests.games.examples import CARDS, NIM, TRON

Nim = NIM.rules


class Hasty(AnyLegalMove):
    """Stands in for the default champion, which thinks for longer than all the other checks take."""

    name = "champion"


def nim_with(**methods):
    return lambda: replace(NIM, rules=type("Broken", (Nim,), methods))


def ants_with(**methods):
    return lambda: replace(ANTS, rules=type("Broken", (ANTS.rules,), methods), bots=(Hasty,))


def forgets_missing_ants(self, state, seat, move):
    return ANTS.rules.check_move(self, state._replace(ants=[range(10**7)] * 2), seat, move)


def then(**changes):
    return nim_with(play=lambda self, state, moves: Nim.play(self, state, moves)._replace(**changes))


def shuffles(self, state, moves):
    after = Nim.play(self, state, moves)
    return after._replace(scores=(random.getrandbits(30), 0))


def changes_its_state(self, state, moves):
    state.moves[:] = moves
    return Nim.play(self, state, moves)._replace(moves=list(moves))


class Cheat(HouseBot):
    """Takes from a heap that is not there."""

    name = "cheat"

    def move(self, question):
        return {"heap": 9, "take": 1}


AT_LOAD = {
    "must name a `Game`": lambda: Nim,
    "slug 'My Nim'": lambda: replace(NIM, slug="My Nim"),
    "no rules.md": lambda: replace(NIM, folder=Path(__file__).parent),
    "heaps must be a whole number": lambda: replace(NIM, own_settings=(Setting("heaps", "", 3, 5, 9),)),
    "needs `chance=True`": lambda: replace(CARDS, chance=False),
    "`details` must be plain JSON": nim_with(details=lambda self, state: {0: "a"}),
    "`private` must be plain JSON": nim_with(private=lambda self, state, seat: {"hand": {1, 2}}),
    "no house bot named boss": lambda: replace(NIM, ladder=(Rung("boss", "Try."),)),
    "one for each of 4 seats": lambda: replace(TRON, legend=(Mark("AB", "piece"),)),
    "need `check_move` too": ants_with(check_move=Nim.check_move),
    "no legal move": nim_with(legal_moves=lambda self, state, seat: []),
    "need `legal_moves`": nim_with(legal_moves=Nim.__base__.legal_moves),
    "Scores must be whole": then(scores=(0.5, 0)),
    "one entry a seat": then(moves=(1,)),
    "`to_move` must be a tuple of seats": then(to_move=(2,)),
    "luck only from `self.dice`": nim_with(play=shuffles),
    r"ZeroDivisionError.*test_refusing_games.py line \d+": nim_with(play=lambda *_: 1 / 0),
}
BY_THE_COMMAND = {
    "had not ended": nim_with(play=lambda self, state, moves: state),
    "changed the state": nim_with(
        opening=lambda self: Nim.opening(self)._replace(moves=[None, None]), play=changes_its_state
    ),
    "cheat made the illegal move": lambda: replace(NIM, bots=(Cheat,)),
    "does not mention `stones`": lambda: replace(
        NIM, own_settings=(*NIM.own_settings, Setting("stones", "", 1, 1, 1))
    ),
    '"ant":1000000': ants_with(check_move=forgets_missing_ants),
    "For the move -1: TypeError": ants_with(check_move=lambda self, state, seat, move: list(move)),
    "as many numbers": nim_with(features=lambda self, state, seat: [0] * sum(state.heaps)),
    "`possible_moves` lacks": nim_with(possible_moves=lambda self: [{"heap": 0, "take": 1}]),
}


@pytest.fixture
def load(monkeypatch):
    """Loads the built-in games and one more, and gives the slugs."""
    built_in = registry.game_sources()

    def load(make):
        source = type("Source", (EntryPoint,), {"load": lambda self: make()})(
            "mine", "mine:GAME", "arena.games"
        )
        monkeypatch.setattr(registry, "game_sources", lambda: [*built_in, source])
        monkeypatch.setattr(registry, "refused", {})
        return set(registry.all_games.__wrapped__()) - {each.name for each in built_in}

    return load


@pytest.mark.parametrize(("cause", "make"), AT_LOAD.items(), ids=AT_LOAD)
def test_it_is_refused_at_load_with_the_cause(load, caplog, cause, make):
    assert load(make) == set()
    assert re.search(cause, caplog.text)
    with pytest.raises(Refusal, match=f"The game mine was not loaded.*{cause}"):
        registry.get_game("Mine")


def test_it_cannot_take_the_place_of_another_game(load, caplog):
    assert load(lambda: NIM) == {"nim"}
    assert load(lambda: replace(NIM, slug="four")) == set()
    assert "slug four already" in caplog.text


@pytest.mark.parametrize(("cause", "make"), BY_THE_COMMAND.items(), ids=BY_THE_COMMAND)
def test_check_game_finds_what_takes_longer(cause, make, monkeypatch):
    monkeypatch.setattr(samples, "LONGEST_MATCH", 200)
    assert any(cause in (found or "") for _, found in findings(make))


@pytest.mark.parametrize(
    "game", [NIM, CARDS, *(replace(it, bots=(Hasty,)) for it in (TRON, ANTS))], ids=lambda game: game.slug
)
def test_the_examples_keep_the_contract(game):
    assert [found for found in findings(lambda: game) if found[1]] == []


def test_check_game_notes_what_a_game_goes_without():
    assert list(notes(registry.get_game("four"))) == []
    [environment] = notes(ANTS)
    assert "no PettingZoo environment" in environment and "`possible_moves`" in environment


def test_the_arena_knows_no_game_by_name_but_in_the_command_that_bears_one():
    root = Path(registry.__file__).parents[1]
    names = "|".join(set(registry.all_games()) - {"four"})
    knowing = {
        path.name
        for path in (root / "arena").rglob("*.py")
        if re.search(rf"""["']({names}|four)["']|games\.builtin""", path.read_text(encoding="utf-8"))
    }
    assert knowing == {"rpsls.py"}
