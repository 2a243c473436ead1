"""Rounds at tables of several players, scored by placing."""

from collections import Counter
from dataclasses import replace
from random import Random

from games.competition.formats.contract import InRounds, in_every_seat, meetings
from games.competition.formats.fixtures import Fixture, History, Size
from games.competition.formats.standings import Standing, tally
from games.contract import Game
from games.settings import Setting


class Tables(InRounds):
    slug = "tables"
    title = "Tables"
    tagline = "Several bots to a match, up to everyone at once, scored by placing."
    own_options = (
        Setting("rounds", "Rounds", 5, 1, 100, sets_length=True),
        Setting("table_size", "Most bots at a table", 6, 3, 200),
    )
    fewest_seats = 3

    @classmethod
    def options_for(cls, game: Game) -> tuple[Setting, ...]:
        rounds, table_size = cls.own_options
        return rounds, replace(table_size, default=game.table_size)

    @property
    def rounds(self) -> int:
        return int(self.options["rounds"])

    @property
    def table_size(self) -> int:
        return min(int(self.options["table_size"]), self.game.most_seats)

    @property
    def table_count(self) -> int:
        return -(-len(self.active) // self.table_size)

    def pair(self, number: int, history: History) -> list[Fixture]:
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
        return [it for fixture in due for it in in_every_seat(fixture)] if self.balances_seats else due

    def size(self) -> Size:
        rounds, seats = self.rounds if len(self.active) > 1 else 0, min(self.table_size, len(self.active))
        if self.balances_seats:
            return Size(rounds * len(self.active), rounds * seats, seats)
        return Size(rounds * self.table_count, rounds, seats)

    def explain(self) -> list[str]:
        seating = (
            "with everyone at one table"
            if self.table_count == 1
            else f"at tables of up to {self.table_size}, mixed so that bots meet new opponents"
        )
        return [
            f"{self.rounds} round{'s' * (self.rounds > 1)} {seating}."
            + " Each table plays once for each seat, and its round counts as the average."
            * self.balances_seats,
            f"{self.explain_points()} "
            "Bots that tie share the points of their places; a bot that forfeits gets nothing from a tie.",
            self.explain_ranking(),
        ]

    def explain_points(self) -> str:
        return "First place is worth 1 point and last place nothing, in even steps between."

    def _sums(self, history: History) -> dict[int, Standing]:
        sums = super()._sums(history)
        if self.balances_seats:
            # A larger table plays more matches in its round, which must not bring more points or score.
            played = Counter((fixture.round, number) for fixture in history for number in fixture.entrants)
            points, scores = dict.fromkeys(sums, 0.0), dict.fromkeys(sums, 0.0)
            for fixture in history:
                seated = [self.entrants[number - 1] for number in fixture.entrants]
                for number, gained in tally(seated, [fixture], self.game.draw_worth).items():
                    points[number] += gained.points / played[fixture.round, number]
                    scores[number] += gained.score / played[fixture.round, number]
            for number, standing in sums.items():
                standing.points, standing.score = round(points[number], 6), round(scores[number])
        return sums
