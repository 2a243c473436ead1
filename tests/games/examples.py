"""Small games that use each part of the contract: Nim as `arena new-game` writes it, and cards with hidden hands."""

import os
import re
from dataclasses import replace
from functools import reduce
from operator import xor
from pathlib import Path
from typing import NamedTuple

from games.authoring.packages import package_files
from games.builtin.rps.game import GAME as RPS
from games.contract import Game, HouseBot, Rules

FOLDER = Path(__file__).parent / "example_files"


class PerfectNim(HouseBot):
    """Leaves heaps whose sizes cancel out, which wins from the first seat."""

    name = "champion"

    def move(self, question):
        heaps = question["position"]["heaps"]
        odd = reduce(xor, heaps)
        for heap, size in enumerate(heaps):
            if size ^ odd < size:
                return {"heap": heap, "take": size - (size ^ odd)}
        return question["legal_moves"][0]


_written = {"__name__": __name__, "__file__": str(FOLDER / "game.py")}
exec(package_files("nim")["arena_nim/game.py"], _written)
NIM_AS_WRITTEN = _written["GAME"]
NIM = replace(NIM_AS_WRITTEN, bots=(PerfectNim,))

DECK = [f"card-{number:02}" for number in range(40)]
HAND = 5


class Deal(NamedTuple):
    moves: tuple
    scores: tuple
    to_move: tuple
    hands: tuple
    trick: tuple = ()
    discarding: bool = True


class Cards(Rules):
    """All discard a card face down at once. Then they play tricks in turn, and the highest card takes each."""

    def opening(self):
        dealt = self.dice.sample(DECK, HAND * self.seats)
        hands = tuple(tuple(sorted(dealt[seat :: self.seats])) for seat in range(self.seats))
        return Deal((None,) * self.seats, (0,) * self.seats, tuple(range(self.seats)), hands)

    def legal_moves(self, state, seat):
        return state.hands[seat]

    def possible_moves(self):
        return DECK

    def play(self, state, moves):
        hands = tuple(tuple(card for card in hand if card not in moves) for hand in state.hands)
        if len(state.to_move) > 1:
            return Deal(tuple(moves), state.scores, (0,), hands)
        [seat] = state.to_move
        trick = (*state.trick[: seat % self.seats], moves[seat])
        scores = list(state.scores)
        if len(trick) == self.seats:
            scores[trick.index(max(trick))] += 1
        to_move = ((seat + 1) % self.seats,) if any(hands) else ()
        return Deal(tuple(moves), tuple(scores), to_move, hands, trick, discarding=False)

    def merits(self, state):
        return list(zip(state.scores, [max(hand, default="") for hand in state.hands], strict=True))

    def details(self, state):
        return {"trick": state.trick, "cards_held": [len(hand) for hand in state.hands]}

    def private(self, state, seat):
        return {"hand": state.hands[seat]}

    def public_moves(self, state):
        return [move and "face down" for move in state.moves] if state.discarding else state.moves

    def moments(self, before, after):
        return [("discard", f"{{0}} discards {after.moves[0]}", 1)] if after.discarding else []


CARDS = Game(
    slug="cards",
    title="Cards",
    tagline="The highest card takes the trick.",
    folder=FOLDER,
    rules=Cards,
    score_name="tricks",
    most_seats=4,
    seat_matters=True,
    chance=True,
)
# With no lots drawn for the seats, a person always has the first.
CARDS_AS_SEATED = replace(CARDS, seat_matters=False)


def install(folder, **games):
    """Makes `folder` a place from which an arena loads these games, by default Nim and Cards. Gives its variables."""
    games = games or {"nim": f"{__name__}:NIM", "cards": f"{__name__}:CARDS"}
    info = Path(folder) / "example_games-1.0.dist-info"
    info.mkdir(parents=True, exist_ok=True)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: example-games\nVersion: 1.0\n")
    lines = [f"{name} = {value}" for name, value in games.items()]
    (info / "entry_points.txt").write_text("\n".join(["[arena.games]", *lines]))
    return {"PYTHONPATH": os.pathsep.join([str(folder), str(Path(__file__).parents[2])])}


class Quiet(RPS.rules):
    """Tells nobody anything."""

    def report(self, state, seat):
        return None


QUIET = replace(RPS, slug="quiet", title="Quiet", rules=Quiet)


def python_blocks(page):
    text = (Path(__file__).parents[2] / "docs" / page).read_text(encoding="utf-8")
    return re.findall(r"^```python\n(.*?)^```", text, re.M | re.S)


TRON_SOURCE = next(block for block in python_blocks("new-game.md") if "class Tron" in block)
_written = {"__name__": __name__, "__file__": str(FOLDER / "game.py")}
exec(TRON_SOURCE, _written)
TRON = _written["GAME"]
UNMARKED = replace(TRON, slug="unmarked", legend=())
