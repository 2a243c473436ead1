"""What to look for in a game. `Habits` suits any game; one with more to say has its own `habits.py`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from importlib import import_module
from typing import Any, NamedTuple

from games.contract import Game, Move, Rules

OUTCOMES = "After a win, loss or draw"
OWN_MOVE = "After its own move"
THEIR_MOVE = "After the opponent's move"
REPEATS = "it repeats its last move"
COPIES = "it copies the opponent's last move"
WIN, LOSS, DRAW = range(3)

Footing = int | frozenset[str]
"""The moves that were open, or a number that stands for them. Only turns with the same footing are compared."""


class Situation(NamedTuple):
    """Something that the bot knew when it moved."""

    text: str
    """Opens a sentence: "after two draws"."""
    chart: str = ""
    """The title of the chart that it is a row of. With none, it is only searched for patterns."""
    order: int = 0
    condition: str = ""
    """Closes the sentence: ", while it has dynamite"."""
    earlier_move: str = ""
    """The move that it names."""
    copying: str = ""
    """What making that move again is called, whichever move it is: "it repeats its last move"."""


class Turn(NamedTuple):
    choice: str
    situations: tuple[Situation, ...]
    footing: Footing = 0


class Played(NamedTuple):
    """A match, or the start of one, from the scouted bot's seat."""

    seat: int
    states: Sequence[Any]
    """The opening, then the state after each round."""
    chosen: Sequence[int]
    """The rounds in which it was asked and did not fault."""
    rules: Rules[Any]
    id: int = 0


@dataclass(frozen=True)
class Fact:
    """A plain count, which claims no pattern."""

    label: str
    value: str
    sentence: str
    examples: tuple[tuple[int, int], ...] = ()
    """Where to see it: each is the `id` of a match, and a round."""


class Habits:
    can_be_used = True
    """Whether it helps an opponent to foresee a move. Where it does not, a report claims no habit."""
    choices: tuple[str, ...] = ()
    """In the order to show them. If empty, they are the moves that the bot was seen to make."""
    while_open = ", when it may"
    """Qualifies a share that counts only the turns in which the choice was open."""

    def __init__(self, game: Game) -> None:
        self.choices = self.choices or tuple(move.lower() for move in game.protocol.moves)

    def action(self, choice: str) -> str:
        """Follows "it" in a sentence."""
        return f"plays {choice}"

    def by_chance(self, choices: Sequence[str]) -> float:
        """The largest share that any one choice has in the play of a random bot."""
        return 1 / max(2, len(choices))

    def is_open(self, choice: str, footing: Footing) -> bool:
        return isinstance(footing, int) or choice in footing

    def turns(self, match: Played) -> Iterator[Turn]:
        for number in match.chosen:
            before, after = match.states[number - 1 : number + 1]
            allowed = frozenset(map(_in_words, match.rules.legal_moves(before, match.seat) or ()))
            if len(allowed) != 1:
                yield Turn(_in_words(after.moves[match.seat]), self.situations(match, number), allowed or 0)

    def situations(self, match: Played, number: int) -> tuple[Situation, ...]:
        """What the rounds before round `number` had shown."""
        if number == 1:
            return (Situation("in the first round"),)
        if (
            len(match.states[number - 1].to_move) < len(match.states[0].scores)
            and not match.rules.seats_drop_out
        ):
            return _after_turns(match, number)
        seat, earlier, last = match.seat, match.states[number - 2], match.states[number - 1]
        gains = [now - then for now, then in zip(last.scores, earlier.scores, strict=True)]
        own_gain, best_gain = gains.pop(seat), max(gains)
        return _after(
            WIN if own_gain > best_gain else LOSS if own_gain < best_gain else DRAW,
            _in_words(earlier.moves[seat]),
            _in_words(last.moves[seat]),
            _in_words(last.moves[1 - seat] if len(gains) == 1 else None),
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


def _in_words(move: Move) -> str:
    """`{"heap": 0, "take": 2}` is "heap 0, take 2". No move is an empty string."""
    if isinstance(move, dict):
        return ", ".join(f"{key} {_in_words(part)}" for key, part in move.items())
    if isinstance(move, list | tuple):
        return f"({', '.join(map(_in_words, move))})"
    return "" if move is None else str(move).lower()


def _after_turns(match: Played, number: int) -> tuple[Situation, ...]:
    """Where seats take turns: its own last move, and the move just before this one as it saw it."""
    last, seat = match.states[number - 1], match.seat
    since_start = (match.states[earlier].moves[seat] for earlier in range(number - 1, 0, -1))
    own = _in_words(next((move for move in since_start if move is not None), None))
    seen = match.rules.public_moves(last)
    theirs = [_in_words(move) for other, move in enumerate(seen) if other != seat and move is not None]
    first = () if own else (Situation("on its first turn"),)
    return *first, *_after_moves(own, theirs[0] if len(theirs) == 1 else "")


def _after_moves(own: str, theirs: str) -> Iterator[Situation]:
    if own:
        yield Situation(f"after its own {own}", OWN_MOVE, earlier_move=own, copying=REPEATS)
    if theirs:
        yield Situation(f"after the opponent's {theirs}", THEIR_MOVE, earlier_move=theirs, copying=COPIES)


@lru_cache(maxsize=4096)
def _after(outcome: int, earlier: str, own: str, theirs: str) -> tuple[Situation, ...]:
    found = [Situation(f"after a {('win', 'loss', 'draw')[outcome]}", OUTCOMES, outcome)]
    found += _after_moves(own, theirs)
    if own:
        text = f"after {('winning', 'losing', 'drawing')[outcome]} with {own}"
        found.append(Situation(text, earlier_move=own, copying=f"{found[0].text} {REPEATS}"))
    if own and earlier:
        found.append(Situation(f"after its own {earlier} and then {own}", earlier_move=own, copying=REPEATS))
    return tuple(found)
