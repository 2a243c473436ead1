"""Strategies that suit any throwing game. `adopt` makes them house bots of one game."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import ClassVar

from games.contract import HouseBot
from games.house import Rung, variant

Beats = Mapping[str, Collection[str]]


def outcome(beats: Beats, own: str, theirs: str) -> int:
    """1 for a win, 0 for a draw and -1 for a loss."""
    return (theirs in beats[own]) - (own in beats[theirs])


class Thrower(HouseBot):
    beats: ClassVar[Beats]
    """Each move of the game, and the moves that it beats."""

    hand: ClassVar[tuple[str, ...]]
    """The everyday moves, which are all equally strong and never run out."""

    answers: ClassVar[Mapping[str, tuple[str, ...]]]
    """Each move, and the moves that beat it: those from the hand, if there are any."""

    def any_of(self, moves: Sequence[str]) -> str:
        # Three times as fast as `dice.choice`.
        return moves[int(self.dice.random() * len(moves))]

    def best_against(self, seen: Mapping[str, int]) -> str:
        """The move from the hand that would have done best against these."""
        gains = [
            sum(count * outcome(self.beats, own, theirs) for theirs, count in seen.items())
            for own in self.hand
        ]
        best = max(gains)
        return self.any_of([own for own, gain in zip(self.hand, gains, strict=True) if gain == best])


def adopt(*strategies: type[Thrower], beats: Beats, hand: Sequence[str] = ()) -> tuple[type[Thrower], ...]:
    """The strategies as house bots of one game. Its hand is all its moves, unless it names fewer."""
    hand = tuple(hand or beats)
    answers = {
        theirs: tuple(own for own in hand if theirs in beats[own])
        or tuple(own for own in beats if theirs in beats[own])
        for theirs in beats
    }
    game = {"beats": beats, "hand": hand, "answers": answers}
    return tuple(variant(each, game) for each in strategies)


class Rock(Thrower):
    """Always throws rock."""

    def move(self, question: None) -> str:
        return "ROCK"


class AtRandom(Thrower):
    """Throws at random, so nobody can outguess it and it outguesses nobody."""

    name = "random"

    def move(self, question: None) -> str:
        return self.any_of(self.hand)


class Cycle(Thrower):
    """Goes round the moves in order, starting anywhere."""

    def set_up(self) -> None:
        self.place = self.dice.randrange(len(self.hand))

    def move(self, question: None) -> str:
        self.place = (self.place + 1) % len(self.hand)
        return self.hand[self.place]


class Learner(Thrower):
    """Learns from earlier meetings as it does from this one."""

    def recall(self, rounds: Sequence[tuple[str, str]]) -> None:
        for _, report in rounds:
            self.observe(report)


class Reactive(Learner):
    """Remembers the opponent's last move, which may come from an earlier meeting."""

    theirs: str | None = None

    def observe(self, report: str) -> None:
        self.theirs = report


class Copycat(Reactive):
    """Throws what the opponent threw last."""

    def move(self, question: None) -> str:
        return self.theirs or self.any_of(self.hand)


class Hindsight(Reactive):
    """Throws what would have won the last round."""

    def move(self, question: None) -> str:
        return self.any_of(self.answers[self.theirs] if self.theirs else self.hand)


class Gambler(Thrower):
    """Sticks with a move while it wins, and changes as soon as it does not."""

    def set_up(self) -> None:
        self.lucky = self.any_of(self.hand)

    def move(self, question: None) -> str:
        return self.lucky

    def observe(self, report: str) -> None:
        if report not in self.beats[self.lucky]:
            self.lucky = self.any_of([move for move in self.hand if move != self.lucky])


class Tally(Learner):
    """Counts the opponent's moves, and punishes its favourites."""

    def set_up(self) -> None:
        self.seen: Counter[str] = Counter()

    def move(self, question: None) -> str:
        return self.best_against(self.seen)

    def observe(self, report: str) -> None:
        self.seen[report] += 1


class Detective(Reactive):
    """Learns which move the opponent likes to throw after which, and gets there first."""

    def set_up(self) -> None:
        self.seen_after: defaultdict[str | None, Counter[str]] = defaultdict(Counter)

    def move(self, question: None) -> str:
        return self.best_against(self.seen_after[self.theirs])

    def observe(self, report: str) -> None:
        self.seen_after[self.theirs][report] += 1
        self.theirs = report


HINTS = {
    "rock": "It always throws rock.",
    "cycle": "It goes round the moves in order, so its last move gives away its next.",
    "copycat": "It repeats your last move, so throw what beats that.",
    "hindsight": "It throws what beats your last move, so throw what beats that.",
    "gambler": "It repeats a move that won, and never one that did not.",
    "tally": "It answers your commonest move. Count your own moves to see what is coming.",
    "detective": "It expects the move that usually follows your last one. Keep that count too.",
}


def rungs(*names: str) -> list[Rung]:
    return [Rung(name, HINTS[name]) for name in names]


CLASSICS = (Rock, AtRandom, Cycle, Copycat, Hindsight, Gambler, Tally, Detective)
