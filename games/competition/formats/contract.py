"""The base class of tournament formats.

A format keeps nothing between calls. It is told the history and says which fixtures are due, so a tournament
goes on from its stored matches after a crash, and a voided result is undone by dropping its dependents.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import permutations
from statistics import fmean
from typing import ClassVar

from games.competition.formats.fixtures import Entrant, Fixture, History, Size
from games.competition.formats.standings import Criterion, Standing, by, head_to_head, ranked, tally
from games.contract import Game
from games.errors import Refusal
from games.settings import Setting, Settings, read_settings


class Format(ABC):
    slug: ClassVar[str]
    title: ClassVar[str]
    tagline: ClassVar[str]
    own_options: ClassVar[tuple[Setting, ...]] = ()

    plays_in_rounds: ClassVar[bool] = True
    """A round is paired only when every match of the round before has ended."""
    survives_withdrawal: ClassVar[bool] = False
    """When an entrant withdraws, its unplayed fixture goes on as a smaller table or a bye."""
    without_an_opponent: ClassVar[str] = "the match is left out"
    """What becomes of an unplayed match when one of its bots withdraws, to end a sentence."""
    is_practice: ClassVar[bool] = False
    """It has no end of its own, and its matches give way to others."""
    can_rank_by_score: ClassVar[bool] = True
    fewest_seats: ClassVar[int] = 2
    """The game must allow this many players in a match."""

    def __init__(
        self,
        game: Game,
        options: Settings,
        entrants: Sequence[Entrant],
        seed: int = 0,
        rulings: Mapping[str, tuple[int, str]] | None = None,
    ) -> None:
        self.game = game
        self.options = options
        self.entrants = sorted(entrants)
        self.active = [entrant.number for entrant in self.entrants if not entrant.withdrawal]
        self.seed = seed
        self.rulings = rulings or {}
        """By a knockout tie's key: who went on although both forfeited, and on what ground."""
        self.balances_seats = game.seat_matters
        self.by_score = self.can_rank_by_score and bool(options.get("by_score", game.ranked_by_score))

    @classmethod
    def options_for(cls, game: Game) -> tuple[Setting, ...]:
        """Its options, with the defaults that suit this game."""
        return cls.own_options

    @classmethod
    def read_options(cls, game: Game, given: Mapping[str, object]) -> Settings:
        if game.most_seats < cls.fewest_seats:
            raise Refusal(f"{cls.title} need a game for more than two players, and {game.title} is for two.")
        return read_settings(cls.options_for(game), given)

    @abstractmethod
    def due(self, history: History) -> list[Fixture]:
        """The fixtures to add, in the order to play them. With none due and none open, it is over."""

    @abstractmethod
    def size(self) -> Size: ...

    @abstractmethod
    def explain(self) -> list[str]:
        """The pairing, the points and the tie-breaks, in sentences for the players."""

    @property
    def measure(self) -> str:
        """The heading for `Standing.measure`."""
        return f"Total {self.game.score_name}" if self.by_score else "Points"

    def goal(self) -> str:
        """How the tournament is won, in a sentence or two for a slide."""
        if self.by_score:
            return f"The highest total of {self.game.score_name} over all matches takes the title."
        return f"{self.explain_points()} The most points take the title."

    def matches_left(self, history: History) -> int:
        """The open ones and those expected to follow."""
        return max(self.size().matches - sum(fixture.result is not None for fixture in history), 0)

    def waves_left(self, history: History) -> int:
        """How many of those must be played one after another."""
        return max(self.size().waves - rounds_complete(history), 0)

    def round_title(self, fixture: Fixture) -> str:
        return f"Round {fixture.round}"

    def why_no_late_entry(self, history: History) -> str:
        """A sentence if a bot that joined now would never play, and otherwise nothing."""
        return ""

    def dependents(self, keys: Collection[str], history: History) -> set[str]:
        """The fixtures that might never have been made, had those with these keys ended otherwise."""
        return set()

    def dependents_of_withdrawal(self, number: int, history: History) -> set[str]:
        """The fixtures that could not stand if this entrant came back."""
        return set()

    def reseat(self, fixture: Fixture) -> Fixture | None:
        """What is left to play of a fixture without those who withdrew."""
        staying = tuple(number for number in fixture.entrants if number in self.active)
        if staying == fixture.entrants or (staying and self.survives_withdrawal):
            return Fixture(fixture.key, fixture.round, staying)
        return None

    def standings(self, history: History) -> list[Standing]:
        sums = self._sums(history)
        worth = self._score_of_a_bye(history)
        for standing in sums.values():
            standing.bye_score = round(standing.byes * worth, 6)
            standing.measure = standing.score + standing.bye_score if self.by_score else standing.points
        criteria = [
            by(lambda it: (not it.withdrawn, it.measure)),
            by(lambda it: it.played > 0),
            *self._first_tie_breaks(history, sums),
        ]
        if self.by_score:
            criteria.append(by(lambda it: it.points, "match points"))
        else:
            criteria.append(by(lambda it: it.score + it.bye_score, "total score"))
        return ranked(sums.values(), *criteria, *[head_to_head(history)] * self.game.extra_tie_breaks)

    def final_standings(self, history: History) -> list[Standing]:
        """For a tournament that is over. Leaders that did not earn the title share the lowest of their places."""
        standings = self.standings(history)
        leaders = [standing for standing in standings if standing.rank == 1]
        if not self._earned_the_title(leaders):
            for standing in leaders:
                standing.rank = max(len(leaders), 2)
        return standings

    def explain_points(self) -> str:
        draw = {0: "nothing", 0.5: "a half"}.get(self.game.draw_worth, f"{self.game.draw_worth:g}")
        if self.by_score:
            return f"Match points, 1 for a win and {draw} for a draw, count only among bots that are level."
        return f"A win is worth 1 point and a draw {draw}."

    def explain_ranking(self, *first_tie_breaks: str) -> str:
        total = f"the total of {self.game.score_name} in all matches"
        if not self.by_score and not self.game.extra_tie_breaks:
            return f"The tie-break is {total}. Equals share a rank."
        main, last = (total, "match points") if self.by_score else ("match points", total)
        tie_breaks = [
            *first_tie_breaks,
            last,
            *["their matches against each other"] * self.game.extra_tie_breaks,
        ]
        return f"Bots are ranked by {main}, then by {', then by '.join(tie_breaks)}. Equals share a rank."

    def _sums(self, history: History) -> dict[int, Standing]:
        return tally(self.entrants, history, self.game.draw_worth)

    def _first_tie_breaks(self, history: History, sums: Mapping[int, Standing]) -> list[Criterion]:
        return []

    def _earned_the_title(self, leaders: Sequence[Standing]) -> bool:
        return any(leader.completed and not leader.withdrawn for leader in leaders)

    def _score_of_a_bye(self, history: History) -> float:
        """A bye counts as the score of an average win, or where scores rank bots, of an average match."""
        scores = []
        if any(fixture.is_bye for fixture in history):
            placings = (placing for fixture in history for placing in fixture.result or ())
            scores = [it.score for it in placings if it.rank == 1 or (self.by_score and not it.forfeited)]
        return fmean(scores or [0])


class InRounds(Format):
    """A set number of rounds, each paired once the one before has ended."""

    survives_withdrawal = True
    without_an_opponent = "the others play on, and a bot left alone gets a bye"

    @property
    @abstractmethod
    def rounds(self) -> int: ...

    @abstractmethod
    def pair(self, number: int, history: History) -> list[Fixture]:
        """The fixtures of this round."""

    def due(self, history: History) -> list[Fixture]:
        number = _latest_round(history) + 1
        if any(fixture.is_open for fixture in history) or number > self.rounds or len(self.active) < 2:
            return []
        return self.pair(number, history)

    def matches_left(self, history: History) -> int:
        to_come = self.size().matches * max(self.rounds - _latest_round(history), 0) // self.rounds
        return sum(fixture.is_open for fixture in history) + to_come

    def waves_left(self, history: History) -> int:
        return self.size().waves * max(self.rounds - rounds_complete(history), 0) // self.rounds

    def why_no_late_entry(self, history: History) -> str:
        if _latest_round(history) < self.rounds:
            return ""
        return "The last round is paired, so a bot that joined now would never play."


def in_every_seat(fixture: Fixture) -> list[Fixture]:
    """The fixture once for each seat, with its entrants moved on by one seat each time."""
    key, number, seats, _ = fixture
    return [Fixture(f"{key}/{n + 1}", number, seats[n:] + seats[:n]) for n in range(len(seats))]


def rounds_complete(history: History) -> int:
    """Those before the first with an open fixture."""
    return min((fixture.round - 1 for fixture in history if fixture.is_open), default=_latest_round(history))


def _latest_round(history: History) -> int:
    return max((fixture.round for fixture in history), default=0)


def meetings(history: History) -> Counter[tuple[int, ...]]:
    """How often each pair has met, under either order."""
    return Counter(pair for fixture in history for pair in permutations(fixture.entrants, 2))
