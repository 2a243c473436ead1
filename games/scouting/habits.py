"""What to look for in a game. `Habits` suits any game; one with more to say has its own `habits.py`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from importlib import import_module
from typing import Any, NamedTuple

from games.contract import Game

OUTCOMES = "After a win, loss or draw"
OWN_MOVE = "After its own move"
THEIR_MOVE = "After the opponent's move"
WIN, LOSS, DRAW = range(3)


class Situation(NamedTuple):
    """Something that the bot knew when it moved."""

    text: str
    """Opens a sentence: "after two draws"."""
    chart: str = ""
    """The title of the chart that it is a row of. With none, it is only searched for patterns."""
    order: int = 0
    condition: str = ""
    """Closes the sentence: ", while it has dynamite"."""


class Turn(NamedTuple):
    choice: str
    situations: tuple[Situation, ...]
    footing: int = 0
    """A number for the set of moves that were open. Only turns with the same footing are compared."""


class Played(NamedTuple):
    """A match, or the start of one, from the scouted bot's seat."""

    seat: int
    states: Sequence[Any]
    """The opening, then the state after each round."""
    chosen: Sequence[int]
    """The rounds in which it was asked and did not fault."""


@dataclass(frozen=True)
class Fact:
    """A plain count, which claims no pattern."""

    label: str
    value: str
    sentence: str


class Habits:
    def __init__(self, game: Game) -> None:
        self.choices = tuple(str(move).lower() for move in getattr(game.protocol, "moves", ()))
        """In the order to show them. If empty, they are the moves that the bot was seen to make."""

    def action(self, choice: str) -> str:
        """Follows "it" in a sentence."""
        return f"plays {choice}"

    def by_chance(self, choices: Sequence[str]) -> float:
        """The largest share that any one choice has in the play of a random bot."""
        return 1 / max(2, len(choices))

    def is_open(self, choice: str, footing: int) -> bool:
        return True

    def condition(self, choice: str) -> str:
        """Qualifies a share that counts only the turns in which the choice was open."""
        return ""

    def turns(self, match: Played) -> Iterator[Turn]:
        for number in match.chosen:
            yield Turn(str(match.states[number].moves[match.seat]).lower(), self.situations(match, number))

    def situations(self, match: Played, number: int) -> tuple[Situation, ...]:
        """What the rounds before round `number` had shown."""
        if number == 1:
            return (Situation("in the first round"),)
        seat, earlier, last = match.seat, match.states[number - 2], match.states[number - 1]
        gains = [now - then for now, then in zip(last.scores, earlier.scores, strict=True)]
        own_gain, best_gain = gains.pop(seat), max(gains)
        return _after(
            WIN if own_gain > best_gain else LOSS if own_gain < best_gain else DRAW,
            str(earlier.moves[seat]),
            str(last.moves[seat]),
            str(last.moves[1 - seat] if len(gains) == 1 else None),
        )

    def facts(self, matches: Sequence[Played]) -> list[Fact]:
        return []


def habits_of(game: Game) -> Habits:
    """From `HABITS` in the `habits.py` beside the game's rules, if there is one."""
    if not (game.folder / "habits.py").exists():
        return Habits(game)
    package = game.rules.__module__.rpartition(".")[0]
    own: type[Habits] = import_module(f"{package}.habits").HABITS
    return own(game)


@lru_cache(maxsize=4096)
def _after(outcome: int, *moves: str) -> tuple[Situation, ...]:
    earlier, own, theirs = (None if move == "None" else move.lower() for move in moves)
    found = [Situation(f"after a {('win', 'loss', 'draw')[outcome]}", OUTCOMES, outcome)]
    if own:
        found.append(Situation(f"after its own {own}", OWN_MOVE))
    if theirs:
        found.append(Situation(f"after the opponent's {theirs}", THEIR_MOVE))
    if own:
        found.append(Situation(f"after {('winning', 'losing', 'drawing')[outcome]} with {own}"))
    if own and earlier:
        found.append(Situation(f"after its own {earlier} and then {own}"))
    return tuple(found)
