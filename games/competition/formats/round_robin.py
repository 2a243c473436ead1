"""Everyone against everyone."""

from collections.abc import Iterator, Sequence

from games.competition.formats.contract import Format
from games.competition.formats.fixtures import Fixture, History, Size
from games.competition.formats.standings import Standing
from games.settings import Setting


class RoundRobin(Format):
    slug = "round-robin"
    title = "Round robin"
    tagline = "Everyone plays everyone. The fairest, and the longest."
    own_options = (Setting("repeats", "Meetings of each pair", 1, 1, 1000, sets_length=True),)

    def due(self, history: History) -> list[Fixture]:
        made = {fixture.key for fixture in history}
        rounds = list(circle(self.active))
        due = []
        for repeat in range(self.options["repeats"]):
            for number, pairs in enumerate(rounds, repeat * len(rounds) + 1):
                for low, high in pairs:
                    if (key := f"{low}v{high}.{repeat + 1}") not in made:
                        due.append(Fixture(key, number, (high, low) if repeat % 2 else (low, high)))
        return due

    def standings(self, history: History) -> list[Standing]:
        return super().standings(self._counted(history))

    def matches_left(self, history: History) -> int:
        return self.size().matches - sum(fixture.result is not None for fixture in self._counted(history))

    def size(self) -> Size:
        count, repeats = len(self.active), self.options["repeats"]
        return Size(repeats * count * (count - 1) // 2, repeats * max(count - 1 + count % 2, 0))

    def explain(self) -> list[str]:
        repeats = self.options["repeats"]
        times = {1: "once", 2: "twice"}.get(repeats, f"{repeats} times")
        return [
            f"Everyone plays everyone else {times}.",
            self.explain_points(),
            self.explain_tie_break(),
            "If a bot withdraws, none of its matches count, so nobody gains by having met it early.",
        ]

    def _counted(self, history: History) -> History:
        active = set(self.active)
        return [fixture for fixture in history if active.issuperset(fixture.entrants)]


def circle(numbers: Sequence[int]) -> Iterator[list[tuple[int, int]]]:
    """Rounds in which nobody plays twice, so that in this order every bot is kept busy."""
    ring = [*numbers, *([0] * (len(numbers) % 2))]
    for _ in ring[1:]:
        facing = zip(ring[: len(ring) // 2], reversed(ring), strict=False)
        yield [(min(pair), max(pair)) for pair in facing if all(pair)]
        ring.insert(1, ring.pop())
