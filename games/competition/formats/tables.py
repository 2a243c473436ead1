"""Rounds at tables of several players, scored by placing."""

from collections import Counter
from random import Random

from games.competition.formats.contract import Format, meetings, next_round
from games.competition.formats.fixtures import Fixture, History, Size
from games.settings import Setting


class Tables(Format):
    slug = "tables"
    title = "Tables"
    tagline = "Several bots to a match, up to everyone at once, scored by placing."
    own_options = (
        Setting("rounds", "Rounds", 5, 1, 100, sets_length=True),
        Setting("table_size", "Most bots at a table", 6, 3, 200),
    )
    survives_withdrawal = True
    fewest_seats = 3

    @property
    def table_size(self) -> int:
        return min(int(self.options["table_size"]), self.game.most_seats)

    @property
    def table_count(self) -> int:
        return -(-len(self.active) // self.table_size)

    def due(self, history: History) -> list[Fixture]:
        number = next_round(history)
        if number is None or number > self.options["rounds"] or len(self.active) < 2:
            return []
        waiting = Random(f"{self.seed}/{number}").sample(self.active, len(self.active))
        met = meetings(history) if self.table_count > 1 else Counter()
        due = []
        for position in range(self.table_count):
            table: list[int] = []
            familiarity = dict.fromkeys(waiting, 0)
            for _ in range(len(waiting) // (self.table_count - position)):
                table.append(min(familiarity, key=familiarity.__getitem__))
                del familiarity[table[-1]]
                for other in familiarity:
                    familiarity[other] += met[table[-1], other]
            waiting = list(familiarity)
            due.append(Fixture(f"{number}.{position + 1}", number, tuple(table)))
        return due

    def size(self) -> Size:
        rounds = self.options["rounds"] if len(self.active) > 1 else 0
        return Size(rounds * self.table_count, rounds, min(self.table_size, len(self.active)))

    def explain(self) -> list[str]:
        rounds = self.options["rounds"]
        seating = (
            "with everyone at one table"
            if self.table_count == 1
            else f"at tables of up to {self.table_size}, mixed so that bots meet new opponents"
        )
        return [
            f"{rounds} round{'s' * (rounds > 1)} {seating}.",
            "First place is worth 1 point and last place nothing, in even steps between. "
            "Bots that tie share the points of their places; a bot that forfeits gets nothing from a tie.",
            self.explain_tie_break(),
        ]
