"""The base class of tournament formats.

A format keeps nothing between calls. It is told the history and says which fixtures are due, so a tournament
goes on from its stored matches after a crash, and a voided result is undone by dropping its dependents.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import permutations
from typing import ClassVar

from games.competition.formats.fixtures import Entrant, Fixture, History, Size
from games.competition.formats.standings import Standing, ranked, tally
from games.contract import Game
from games.errors import Refusal
from games.settings import Setting, Settings, read_settings


class Format(ABC):
    slug: ClassVar[str]
    title: ClassVar[str]
    tagline: ClassVar[str]
    own_options: ClassVar[tuple[Setting, ...]] = ()

    admits_latecomers: ClassVar[bool] = True
    plays_in_rounds: ClassVar[bool] = True
    """A round is paired only when every match of the round before has ended."""
    survives_withdrawal: ClassVar[bool] = False
    """When an entrant withdraws, its unplayed fixture goes on as a smaller table or a bye."""
    is_practice: ClassVar[bool] = False
    """It has no end of its own, and its matches give way to others."""
    fewest_seats: ClassVar[int] = 2
    """The game must allow this many players in a match."""

    def __init__(self, game: Game, options: Settings, entrants: Sequence[Entrant], seed: int = 0) -> None:
        self.game = game
        self.options = options
        self.entrants = sorted(entrants)
        self.active = [entrant.number for entrant in self.entrants if not entrant.withdrawal]
        self.seed = seed

    @classmethod
    def read_options(cls, game: Game, given: Mapping[str, object]) -> Settings:
        if game.most_seats < cls.fewest_seats:
            raise Refusal(f"{cls.title} need a game for more than two players, and {game.title} is for two.")
        return read_settings(cls.own_options, given)

    @abstractmethod
    def due(self, history: History) -> list[Fixture]:
        """The fixtures to add, in the order to play them. With none due and none open, it is over."""

    @abstractmethod
    def size(self) -> Size: ...

    @abstractmethod
    def explain(self) -> list[str]:
        """The pairing, the points and the tie-breaks, in sentences for the players."""

    def matches_left(self, history: History) -> int:
        """The open ones and those expected to follow."""
        latest = max((fixture.round for fixture in history), default=0)
        matches, rounds, _ = self.size()
        to_come = matches * max(rounds - latest, 0) // max(rounds, 1)
        return sum(fixture.is_open for fixture in history) + to_come

    def waves_left(self, history: History) -> int:
        """How many of those must be played one after another."""
        return max(self.size().waves - rounds_complete(history), 0)

    def dependents(self, keys: Collection[str], history: History) -> set[str]:
        """The fixtures that might never have been made, had those with these keys ended otherwise."""
        return set()

    def reseat(self, fixture: Fixture) -> Fixture | None:
        """What is left to play of a fixture without those who withdrew."""
        staying = tuple(number for number in fixture.entrants if number in self.active)
        if staying == fixture.entrants or (staying and self.survives_withdrawal):
            return Fixture(fixture.key, fixture.round, staying)
        return None

    def standings(self, history: History) -> list[Standing]:
        sums = tally(self.entrants, history, self.game.draw_worth)
        return ranked(sums.values(), lambda it: (not it.withdrawn, it.points, it.score))

    def explain_points(self) -> str:
        draw = {0: "nothing", 0.5: "a half"}.get(self.game.draw_worth, f"{self.game.draw_worth:g}")
        return f"A win is worth 1 point and a draw {draw}. If both forfeit, both lose."

    def explain_tie_break(self) -> str:
        return f"The tie-break is the total of {self.game.score_name} in all matches. Equals share a rank."


def next_round(history: History) -> int | None:
    """The number of the round to make, or `None` while any fixture is open."""
    if any(fixture.is_open for fixture in history):
        return None
    return max((fixture.round for fixture in history), default=0) + 1


def rounds_complete(history: History) -> int:
    """Those before the first with an open fixture."""
    latest = max((fixture.round for fixture in history), default=0)
    return min((fixture.round - 1 for fixture in history if fixture.is_open), default=latest)


def meetings(history: History) -> Counter[tuple[int, ...]]:
    """How often each pair has met, under either order."""
    return Counter(pair for fixture in history for pair in permutations(fixture.entrants, 2))
