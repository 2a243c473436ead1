"""Knockouts, in which each tie is a series of matches."""

import math
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from games.competition.formats.brackets import Slot, Source, double_bracket, single_bracket
from games.competition.formats.contract import Format, rounds_complete
from games.competition.formats.fixtures import Fixture, History, Size
from games.competition.formats.standings import Standing, by, ranked, tally
from games.settings import Setting

EXTRA_MATCHES = 3
"""Where the seat matters, each is a pair of matches with the seats swapped."""
LAST_ROUNDS = ("Final", "Semi-final", "Quarter-final")

NOBODY = 0
"""The side that gives a bye, and the winner of a tie that both forfeit. A side not yet known is `None`."""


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
    """`wins`, `score`, `extra match`, `seed`, `walkover`, `double forfeit` or `bye`."""
    matches_wanted: int = 0
    """How many are sure to be played, those already made included."""

    @property
    def loser(self) -> int | None:
        """`NOBODY` after a double forfeit, since neither side goes on to any later tie."""
        return self.sides[self.sides[0] == self.winner] if self.winner else self.winner


class Elimination(Format):
    own_options: ClassVar[tuple[Setting, ...]] = (
        Setting("series", "Matches per tie (best of)", 1, 1, 99, sets_length=True),
    )
    plays_in_rounds = False
    can_rank_by_score = False
    without_an_opponent = "the opponent goes through"

    @abstractmethod
    def slots(self) -> tuple[Slot, ...]: ...

    @abstractmethod
    def title_of(self, slot: Slot) -> str: ...

    @property
    def series(self) -> int:
        """Seats swap with each match, so where they matter the number is made even."""
        series: int = self.options["series"]
        return series + series % 2 * self.balances_seats

    def goal(self) -> str:
        length = "one match" if self.series == 1 else f"the best of {self.series} matches"
        return f"Each tie is {length}{', with the seats swapped each time' * self.balances_seats}."

    def is_for_the_title(self, slot: Slot) -> bool:
        return slot.section == "final" or slot == self.slots()[-1]

    def round_title(self, fixture: Fixture) -> str:
        return self.title_of(next(slot for slot in self.slots() if slot.key == tie_key(fixture.key)))

    def why_no_late_entry(self, history: History) -> str:
        return "The bracket is drawn, so nobody can join this knockout any more."

    def ties(self, history: History) -> list[Tie]:
        """The whole bracket as it stands. The last tie decides the title."""
        series = defaultdict(list)
        for fixture in history:
            series[tie_key(fixture.key)].append(fixture)
        ties: dict[str, Tie] = {}
        for slot in self.slots():
            feeders = [ties[source.tie] for source in slot.sources if isinstance(source, Source)]
            if slot.is_rematch and not (all(feeders[0].sides) and feeders[0].winner == feeders[0].sides[1]):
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
        settled += sum(tie.decided_by == "double forfeit" for tie in ties)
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
                earliest.setdefault(tie_key(fixture.key), _match_number(fixture))
        return self._after(earliest, history)

    def dependents_of_withdrawal(self, number: int, history: History) -> set[str]:
        given_away = [
            tie for tie in self.ties(history) if tie.decided_by == "walkover" and number in tie.sides
        ]
        return self._after({tie.slot.key: self.series + 2 * EXTRA_MATCHES for tie in given_away}, history)

    def _after(self, earliest: dict[str, int], history: History) -> set[str]:
        """The fixtures that follow from these matches, which are given by their tie's key and their number."""
        for slot in self.slots():
            if any(isinstance(source, Source) and source.tie in earliest for source in slot.sources):
                earliest[slot.key] = 0
        always_played = self.series // 2 + 1
        return {
            fixture.key
            for fixture in history
            if (number := earliest.get(tie_key(fixture.key))) is not None
            and (not number or _match_number(fixture) > max(number, always_played))
        }

    def standings(self, history: History) -> list[Standing]:
        ties = self.ties(history)
        second_chances = {
            source.tie
            for tie in ties
            for source in tie.slot.sources
            if isinstance(source, Source) and not source.won and tie.slot.section != "third"
        }
        fell_in: dict[int | None, float] = {}
        for tie in ties:
            if tie.slot.section == "third":
                fell_in[tie.winner] = tie.wave - 0.5
            elif tie.decided_by == "double forfeit":
                fell_in |= dict.fromkeys(tie.sides, tie.wave)
            elif tie.slot.key not in second_chances:
                fell_in[tie.loser] = tie.wave

        def how_far(standing: Standing) -> float:
            if standing.entrant not in fell_in:
                return math.inf
            # Byes and walkovers can carry a bot to the final, but they earn it no place.
            return fell_in[standing.entrant] if standing.completed else 0

        return ranked(self._sums(history).values(), by(how_far))

    def explain(self) -> list[str]:
        extra = "pairs of matches" if self.balances_seats else "matches"
        return [
            f"{self.tagline} The best seeds meet last, and get any byes.",
            f"{self.goal()} If that ends level, the greater total of {self.game.score_name} wins; "
            f"then the first to win one of up to {EXTRA_MATCHES} extra {extra}; then the better seed.",
            "Bots are ranked by how far they got. Those that went out in one round share a rank.",
            "If a level tie ends with both forfeiting, both are out. "
            "A bot that goes out without having played a match through comes last.",
        ]

    def _earned_the_title(self, leaders: Sequence[Standing]) -> bool:
        return len(leaders) == 1 and super()._earned_the_title(leaders)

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
        series, step = self.series, 1 + self.balances_seats
        if played > series and played % step:
            # An extra match counts only together with the one that swaps its seats.
            played -= 1
        ours, theirs = tally(pair, tie.matches[:played], draw_worth=0).values()
        tie.wins = ours.wins, theirs.wins
        lead = ours.wins - theirs.wins
        if abs(lead) > max(series - played, 0):
            tie.winner = first if lead > 0 else second
            tie.decided_by = "wins" if played <= series else "extra match"
        elif series <= played == len(tie.matches) and _both_forfeited(tie.matches[-1]):
            winner, ground = self.rulings.get(tie.slot.key, (NOBODY, ""))
            tie.winner, tie.decided_by = (
                (winner, ground) if winner in tie.sides else (NOBODY, "double forfeit")
            )
        elif played == series and ours.score != theirs.score:
            tie.winner, tie.decided_by = first if ours.score > theirs.score else second, "score"
        elif played >= series + step * EXTRA_MATCHES:
            tie.winner, tie.decided_by = min(first, second), "seed"
        elif any(entrant.withdrawal for entrant in pair):
            # Whoever stayed longer goes through, so a later withdrawal never changes a settled tie.
            tie.winner = max(pair, key=lambda entrant: entrant.withdrawal or math.inf).number
            tie.decided_by = "walkover"
        elif played >= series:
            tie.matches_wanted = played + step
        else:
            tie.matches_wanted = max(series // 2 + 1, played + (played == len(tie.matches)))

    def _series_length(self) -> int:
        """Halfway between the shortest and the longest."""
        return (self.series // 2 + 1 + self.series + 1) // 2


class SingleElimination(Elimination):
    slug = "single-elimination"
    title = "Single elimination"
    tagline = "A knockout: lose one tie and you are out."
    own_options = (*Elimination.own_options, Setting("third_place", "Play for third place", 0, 0, 1))

    @property
    def plays_for_third(self) -> bool:
        return bool(self.options.get("third_place")) and len(self.entrants) > 3

    def slots(self) -> tuple[Slot, ...]:
        return single_bracket(len(self.entrants), self.plays_for_third)

    def title_of(self, slot: Slot) -> str:
        if slot.section == "third":
            return "Third place"
        rounds_left = self.slots()[-1].round - slot.round
        return LAST_ROUNDS[rounds_left] if rounds_left < len(LAST_ROUNDS) else f"Round of {2 << rounds_left}"

    def explain(self) -> list[str]:
        return [*super().explain(), *["The semi-finals' losers play for third place."] * self.plays_for_third]

    def size(self) -> Size:
        ties, length = max(len(self.entrants) - 1, 0), self._series_length()
        return Size((ties + self.plays_for_third) * length, ties.bit_length() * length)


class DoubleElimination(Elimination):
    slug = "double-elimination"
    title = "Double elimination"
    tagline = "A knockout with a second chance: lose two ties and you are out, in the final too."

    def slots(self) -> tuple[Slot, ...]:
        return double_bracket(len(self.entrants))

    def title_of(self, slot: Slot) -> str:
        if slot.section == "final":
            return "Grand final, rematch" if slot.is_rematch else "Grand final"
        last = max(other.round for other in self.slots() if other.section == slot.section)
        return f"{slot.section.capitalize()}' " + ("final" if slot.round == last else f"round {slot.round}")

    def size(self) -> Size:
        losers, length = max(len(self.entrants) - 1, 0), self._series_length()
        return Size(2 * losers * length, 2 * losers.bit_length() * length)


def _both_forfeited(fixture: Fixture) -> bool:
    return all(placing.forfeited for placing in fixture.result or ())


def tie_key(key: str) -> str:
    return key.partition("/")[0]


def _match_number(fixture: Fixture) -> int:
    return int(fixture.key.partition("/")[2])
