"""A few rounds, each among entrants on equal points."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from heapq import merge
from itertools import chain, combinations

from games.competition.formats.contract import InRounds, meetings
from games.competition.formats.fixtures import Fixture, History, Size
from games.competition.formats.standings import Criterion, Standing, by
from games.settings import Setting

BYE = 0
"""Stands in for an opponent. No entrant has this number."""

Pair = tuple[int, int]


class Swiss(InRounds):
    slug = "swiss"
    title = "Swiss"
    tagline = "A few rounds, each against a bot on equal points. Nobody is knocked out."
    own_options = (Setting("rounds", "Rounds", 0, 0, 100, sets_length=True),)

    @property
    def rounds(self) -> int:
        """By default, enough to leave one unbeaten."""
        return int(self.options["rounds"]) or max(len(self.entrants) - 1, 1).bit_length()

    def pair(self, number: int, history: History) -> list[Fixture]:
        standings = [standing for standing in self.standings(history) if not standing.withdrawn]
        # Pairs go by match points even where the standings go by score.
        standings.sort(key=lambda standing: -standing.points)
        fixtures = []
        for board, pair in enumerate(Pairing(standings, meetings(history)).pairs(), 1):
            seats = tuple(entrant for entrant in pair if entrant != BYE)
            fixtures.append(Fixture(f"{number}.{board}", number, seats))
            if self.balances_seats:
                fixtures.append(Fixture(f"{number}.{board}/2", number, seats[::-1]))
        return fixtures

    def dependents(self, keys: Collection[str], history: History) -> set[str]:
        rounds = [fixture.round for fixture in history if fixture.key in keys]
        earliest = min(rounds, default=None)
        return {fixture.key for fixture in history if earliest is not None and fixture.round > earliest}

    def size(self) -> Size:
        waves = self.rounds * (1 + self.balances_seats)
        return Size(waves * (len(self.active) // 2), waves)

    def explain(self) -> list[str]:
        buchholz = "Buchholz, the sum of their opponents' match points"
        bye = "scores as an average match" if self.by_score else "is a win, with an average win's score"
        return [
            f"{self.rounds} round{'s' * (self.rounds > 1)}. Bots on equal match points meet, "
            "and no pair meets again while that can be avoided."
            + " Each pair plays two matches, with the seats swapped."
            * self.balances_seats,
            self.explain_ranking(*[buchholz] * self.game.extra_tie_breaks),
            f"{self.explain_points()} If both forfeit, both lose.",
            f"A bye {bye}. Nobody gets a second before everyone has had one.",
        ]

    def _first_tie_breaks(self, history: History, sums: Mapping[int, Standing]) -> list[Criterion]:
        """Buchholz. A bye is an opponent with the bot's own points, and a match that an opponent missed is a draw."""
        if not self.game.extra_tie_breaks:
            return []
        paired = Counter(number for fixture in history for number in fixture.entrants)
        most = max(paired.values(), default=0)
        buchholz = dict.fromkeys(sums, 0.0)
        for fixture in history:
            if not fixture.is_open:
                for number, opponent in zip(fixture.entrants, reversed(fixture.entrants), strict=True):
                    buchholz[number] += sums[opponent].points + (most - paired[opponent]) / 2
        for number, standing in sums.items():
            standing.buchholz = round(buchholz[number], 6)
        return [by(lambda standing: standing.buchholz, "Buchholz")]


class Pairing:
    """One round's pairs, with as few rematches as any pairing has."""

    def __init__(self, standings: Sequence[Standing], met: Counter[tuple[int, ...]]) -> None:
        self.met = met
        self.points = {standing.entrant: standing.points for standing in standings}
        self.place = {standing.entrant: place for place, standing in enumerate(standings)}
        self.place[BYE] = len(standings)
        fewest_byes = min(standing.byes for standing in standings)
        self.may_have_bye = [standing.entrant for standing in standings if standing.byes == fewest_byes]

    def pairs(self) -> list[Pair]:
        # Matching takes cubic time, and pairing from the top gets stuck only near the bottom. So only the
        # bottom is matched, in a stretch that doubles until it is free of rematches or is the whole field.
        pairs = self._from_the_top()
        stretch = 4
        while any(self.met[pair] for pair in pairs):
            pairs[-stretch:] = self._matched([entrant for pair in pairs[-stretch:] for entrant in pair])
            if stretch >= len(pairs):
                break
            stretch *= 2
        return pairs

    def _from_the_top(self) -> list[Pair]:
        """Among equals on points, the upper half meets the lower half."""
        waiting = list(self.points)
        bye = [(self.may_have_bye[-1], BYE)] if len(waiting) % 2 else []
        for resting, _ in bye:
            waiting.remove(resting)
        pairs = []
        while waiting:
            first = waiting.pop(0)
            equals = bisect_right(waiting, -self.points[first], key=lambda other: -self.points[other])
            choices = chain(_from_the_middle(equals), range(equals, len(waiting)))
            # If it has met them all, any will do: the matching pairs it afresh.
            index = next((index for index in choices if not self.met[first, waiting[index]]), 0)
            pairs.append((first, waiting.pop(index)))
        return pairs + bye

    def _matched(self, entrants: Sequence[int]) -> list[Pair]:
        import networkx  # It takes longer to import than most tournaments take to play.

        graph: networkx.Graph[int] = networkx.Graph()
        for upper, lower in combinations(sorted(entrants, key=self.place.__getitem__), 2):
            if lower != BYE or upper in self.may_have_bye:
                graph.add_edge(upper, lower, weight=self._cost(upper, lower))
        matching = networkx.min_weight_matching(graph)
        pairs = [(a, b) if self.place[a] < self.place[b] else (b, a) for a, b in matching]
        return sorted(pairs, key=lambda pair: (pair[1] == BYE, self.place[pair[0]]))

    def _cost(self, upper: int, lower: int) -> int:
        """One rematch outweighs all gaps in points. A bye is an opponent with none."""
        gap = round(2 * (self.points[upper] - self.points.get(lower, 0)))
        return self.met[upper, lower] * 10**12 + gap**2


def _from_the_middle(count: int) -> Iterable[int]:
    middle = (count - 1) // 2
    return merge(range(middle, -1, -1), range(middle + 1, count), key=lambda index: abs(index - middle))
