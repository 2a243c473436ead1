"""Everyone against everyone."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from games.competition.formats.contract import Format, meetings
from games.competition.formats.fixtures import Fixture, History, Size
from games.competition.formats.standings import Standing
from games.contract import Game
from games.settings import Setting


class RoundRobin(Format):
    slug = "round-robin"
    title = "Round robin"
    tagline = "Everyone plays everyone. The fairest, and the longest."
    without_an_opponent = "no match against a withdrawn bot counts"
    own_options = (
        Setting("repeats", "Meetings of each pair", 1, 1, 1000, sets_length=True),
        Setting("by_score", "Rank by total score, not by wins", 0, 0, 1),
    )

    @classmethod
    def options_for(cls, game: Game) -> tuple[Setting, ...]:
        repeats, by_score = cls.own_options
        return repeats, replace(by_score, default=int(game.ranked_by_score))

    @property
    def repeats(self) -> int:
        """Seats swap with each meeting, so where they matter the number is made even."""
        repeats: int = self.options["repeats"]
        return repeats + repeats % 2 * self.balances_seats

    def due(self, history: History) -> list[Fixture]:
        made = {fixture.key for fixture in history}
        rounds = list(circle(self.active))
        due = []
        for repeat in range(self.repeats):
            for number, pairs in enumerate(rounds, repeat * len(rounds) + 1):
                for low, high in pairs:
                    if (key := f"{low}v{high}.{repeat + 1}") not in made:
                        due.append(Fixture(key, number, (high, low) if repeat % 2 else (low, high)))
        return due

    def standings(self, history: History) -> list[Standing]:
        return super().standings([*self._counted(history), *self._walkovers(history)])

    def matches_left(self, history: History) -> int:
        active = set(self.active)
        return super().matches_left([fixture for fixture in history if active.issuperset(fixture.entrants)])

    def size(self) -> Size:
        count, repeats = len(self.active), self.repeats
        return Size(repeats * count * (count - 1) // 2, repeats * max(count - 1 + count % 2, 0))

    def explain(self) -> list[str]:
        times = {1: "once", 2: "twice"}.get(self.repeats, f"{self.repeats} times")
        return [
            f"Everyone plays everyone else {times}{', as often in each seat' * self.balances_seats}.",
            self.explain_ranking(),
            f"{self.explain_points()} If both forfeit, both lose.",
            "If a bot withdraws, none of its matches count, so nobody gains by having met it early.",
            "But if its owner retires it, its results stand, and the opponents it has not met get byes.",
        ]

    def _counted(self, history: History) -> History:
        counted = {entrant.number for entrant in self.entrants if entrant.retired or not entrant.withdrawal}
        return [fixture for fixture in history if counted.issuperset(fixture.entrants)]

    def _walkovers(self, history: History) -> list[Fixture]:
        """A bye for each match that a retired entrant will never play."""
        retired = [entrant.number for entrant in self.entrants if entrant.retired]
        met = meetings(history if retired else [])
        return [
            Fixture("walkover", 0, (number,))
            for gone in retired
            for number in self.active
            for _ in range(self.repeats - met[gone, number])
        ]


def circle(numbers: Sequence[int]) -> Iterator[list[tuple[int, int]]]:
    """Rounds in which nobody plays twice, so that in this order every bot is kept busy."""
    ring = [*numbers, *([0] * (len(numbers) % 2))]
    for _ in ring[1:]:
        facing = zip(ring[: len(ring) // 2], reversed(ring), strict=False)
        yield [(min(pair), max(pair)) for pair in facing if all(pair)]
        ring.insert(1, ring.pop())
