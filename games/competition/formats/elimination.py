"""Knockouts, in which each tie is a series of matches."""

import math
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

from games.competition.formats.brackets import Slot, Source, double_bracket, single_bracket
from games.competition.formats.contract import Format, rounds_complete
from games.competition.formats.fixtures import Fixture, History, Size
from games.competition.formats.standings import Standing, ranked, tally
from games.settings import Setting

EXTRA_MATCHES = 3

NOBODY = 0
"""The side that gives a bye. A side that is not yet known is `None`."""


@dataclass
class Tie:
    slot: Slot
    sides: tuple[int | None, int | None]
    wave: int
    """One more than that of the latest tie that feeds it."""
    matches: list[Fixture] = field(default_factory=list)
    wins: tuple[int, int] = (0, 0)
    winner: int | None = None
    decided_by: str = ""
    """`wins`, `score`, `extra match`, `seed`, `walkover` or `bye`."""
    matches_wanted: int = 0
    """How many are sure to be played, those already made included."""

    @property
    def loser(self) -> int | None:
        return None if self.winner is None else self.sides[self.sides[0] == self.winner]


class Elimination(Format):
    own_options = (Setting("series", "Matches per tie (best of)", 1, 1, 99, sets_length=True),)
    admits_latecomers = False
    plays_in_rounds = False

    @abstractmethod
    def slots(self) -> tuple[Slot, ...]: ...

    def ties(self, history: History) -> list[Tie]:
        """The whole bracket as it stands. The last tie decides the title."""
        series = defaultdict(list)
        for fixture in history:
            series[_tie_key(fixture.key)].append(fixture)
        ties: dict[str, Tie] = {}
        for slot in self.slots():
            feeders = [ties[source.tie] for source in slot.sources if isinstance(source, Source)]
            if slot.is_rematch and (feeders[0].winner is None or feeders[0].winner == feeders[0].sides[0]):
                continue
            sides = self._side(slot.sources[0], ties), self._side(slot.sources[1], ties)
            wave = 1 + max((feeder.wave for feeder in feeders), default=0)
            tie = ties[slot.key] = Tie(slot, sides, wave, sorted(series[slot.key], key=_match_number))
            self._decide(tie)
        return list(ties.values())

    def due(self, history: History) -> list[Fixture]:
        due = []
        for tie in self.ties(history):
            first, second = tie.sides
            if first and second:
                due += [
                    Fixture(f"{tie.slot.key}/{n}", tie.wave, (first, second) if n % 2 else (second, first))
                    for n in range(len(tie.matches) + 1, tie.matches_wanted + 1)
                ]
        return sorted(due, key=lambda fixture: fixture.round)

    def matches_left(self, history: History) -> int:
        ties = self.ties(history)
        # Each tie that is played costs somebody a life, and all but the champion run out of them.
        lives = self.size().matches // self._series_length() + ties[-1].slot.is_rematch
        settled = sum(tie.winner is not None and tie.decided_by != "bye" for tie in ties)
        begun = [tie for tie in ties if tie.matches_wanted]
        unbegun = max(lives - settled - len(begun), 0)
        return unbegun * self._series_length() + sum(
            tie.matches_wanted - sum(not match.is_open for match in tie.matches) for tie in begun
        )

    def waves_left(self, history: History) -> int:
        return max(self.size().waves - rounds_complete(history) * self._series_length(), 0)

    def dependents(self, keys: Collection[str], history: History) -> set[str]:
        earliest: dict[str, int] = {}
        for fixture in sorted(history, key=_match_number):
            if fixture.key in keys:
                earliest.setdefault(_tie_key(fixture.key), _match_number(fixture))
        for slot in self.slots():
            if any(isinstance(source, Source) and source.tie in earliest for source in slot.sources):
                earliest[slot.key] = 0
        always_played = self.options["series"] // 2 + 1
        return {
            fixture.key
            for fixture in history
            if (number := earliest.get(_tie_key(fixture.key))) is not None
            and (not number or _match_number(fixture) > max(number, always_played))
        }

    def standings(self, history: History) -> list[Standing]:
        ties = self.ties(history)
        second_chances = {
            source.tie
            for tie in ties
            for source in tie.slot.sources
            if isinstance(source, Source) and not source.won
        }
        fell_in = {tie.loser: tie.wave for tie in ties if tie.slot.key not in second_chances}
        sums = tally(self.entrants, history, self.game.draw_worth)
        return ranked(sums.values(), lambda it: fell_in.get(it.entrant, math.inf))

    def explain(self) -> list[str]:
        series = self.options["series"]
        length = "one match" if series == 1 else f"the best of {series} matches"
        return [
            f"{self.tagline} The best seeds meet last, and get any byes.",
            f"Each tie is {length}. If that ends level, the greater total of {self.game.score_name} wins; "
            f"then the first to win one of up to {EXTRA_MATCHES} extra matches; then the better seed.",
            "Bots are ranked by how far they got. Those that went out in one round share a rank.",
        ]

    def _side(self, source: int | Source, ties: dict[str, Tie]) -> int | None:
        if isinstance(source, Source):
            return ties[source.tie].winner if source.won else ties[source.tie].loser
        return source if source <= len(self.entrants) else NOBODY

    def _decide(self, tie: Tie) -> None:
        first, second = tie.sides
        if first is None or second is None:
            return
        if NOBODY in tie.sides:
            tie.winner, tie.decided_by = first or second, "bye"
            return
        pair = [self.entrants[first - 1], self.entrants[second - 1]]
        # A result counts only once those before it are in, so the order in which they end decides nothing.
        played = next((n for n, match in enumerate(tie.matches) if match.is_open), len(tie.matches))
        ours, theirs = tally(pair, tie.matches[:played], draw_worth=0).values()
        tie.wins = ours.wins, theirs.wins
        series = self.options["series"]
        lead = ours.wins - theirs.wins
        if abs(lead) > max(series - played, 0):
            tie.winner = first if lead > 0 else second
            tie.decided_by = "wins" if played <= series else "extra match"
        elif played == series and ours.score != theirs.score:
            tie.winner, tie.decided_by = first if ours.score > theirs.score else second, "score"
        elif played >= series + EXTRA_MATCHES:
            tie.winner, tie.decided_by = min(first, second), "seed"
        elif any(entrant.withdrawal for entrant in pair):
            # Whoever stayed longer goes through, so a later withdrawal never changes a settled tie.
            tie.winner = max(pair, key=lambda entrant: entrant.withdrawal or math.inf).number
            tie.decided_by = "walkover"
        else:
            tie.matches_wanted = max(series // 2 + 1, played + (played == len(tie.matches)))

    def _series_length(self) -> int:
        """Halfway between the shortest and the longest."""
        series: int = self.options["series"]
        return (series // 2 + 1 + series + 1) // 2


class SingleElimination(Elimination):
    slug = "single-elimination"
    title = "Single elimination"
    tagline = "A knockout: lose one tie and you are out."

    def slots(self) -> tuple[Slot, ...]:
        return single_bracket(len(self.entrants))

    def size(self) -> Size:
        ties, length = max(len(self.entrants) - 1, 0), self._series_length()
        return Size(ties * length, ties.bit_length() * length)


class DoubleElimination(Elimination):
    slug = "double-elimination"
    title = "Double elimination"
    tagline = "A knockout with a second chance: lose two ties and you are out, in the final too."

    def slots(self) -> tuple[Slot, ...]:
        return double_bracket(len(self.entrants))

    def size(self) -> Size:
        losers, length = max(len(self.entrants) - 1, 0), self._series_length()
        return Size(2 * losers * length, 2 * losers.bit_length() * length)


def _tie_key(key: str) -> str:
    return key.partition("/")[0]


def _match_number(fixture: Fixture) -> int:
    return int(fixture.key.partition("/")[2])
