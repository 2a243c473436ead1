"""Endless practice among whoever is ready."""

from collections import Counter

from games.competition.formats.contract import Format, in_every_seat, meetings
from games.competition.formats.fixtures import Fixture, History, Size
from games.competition.formats.standings import Standing, by, ranked
from games.settings import Setting

SHARE_IN_PLAY = 2 / 3
"""The rest, who have played most, sit out. That is how a newcomer catches up."""

FIXTURES_REMEMBERED_PER_ENTRANT = 25

RATE = Setting("rate", "Matches a minute for each bot", 2, 1, 600)


class Ladder(Format):
    slug = "ladder"
    title = "Ladder"
    tagline = "Practice that goes on until it is stopped. Bots with few games play first."
    own_options = (Setting("open", "Take in every player's bot that comes online", 1, 0, 1), RATE)
    plays_in_rounds = False
    is_practice = True

    @property
    def memory(self) -> int:
        """How many of the latest fixtures `due` needs beside the open ones, however long it has run."""
        return FIXTURES_REMEMBERED_PER_ENTRANT * len(self.entrants)

    @property
    def rate(self) -> int:
        return int(self.options.get(RATE.name, RATE.default))

    @property
    def matches_a_minute(self) -> int:
        """Among all the bots that are ready."""
        return max(self.rate * sum(it.available and not it.withdrawal for it in self.entrants) // 2, 1)

    def due(self, history: History) -> list[Fixture]:
        recent = history[-self.memory :]
        busy = {number for fixture in history if fixture.is_open for number in fixture.entrants}
        games = Counter(number for fixture in recent for number in fixture.entrants)
        met = meetings(recent)
        free = [
            it.number for it in self.entrants if it.available and not it.withdrawal and it.number not in busy
        ]
        free.sort(key=games.__getitem__)
        seats = max(2, round(SHARE_IN_PLAY * (len(free) + len(busy)))) - len(busy)
        number = max((fixture.round for fixture in history), default=0)
        due: list[Fixture] = []
        while len(free) >= 2 and seats >= 2:
            first = free.pop(0)
            *_, second = min((met[first, other], games[other], other) for other in free)
            free.remove(second)
            number += 1
            seats -= 2
            due.append(Fixture(str(number), number, (first, second)))
        return [it for fixture in due for it in in_every_seat(fixture)] if self.balances_seats else due

    def standings(self, history: History) -> list[Standing]:
        average = by(lambda it: it.score / max(it.played, 1), f"{self.game.score_name} per match")
        share = by(lambda it: (it.points + 1) / (it.played + 2), "points per match")
        main, tie_break = (average, share) if self.by_score else (share, average)
        present = by(lambda it: (not it.withdrawn, bool(it.played)))
        sums = list(self._sums(history).values())
        for standing, value in zip(sums, main.values(sums), strict=True):
            standing.measure = value
        return ranked(sums, present, main._replace(tie_break=""), tie_break)

    @property
    def measure(self) -> str:
        return f"{self.game.score_name.capitalize() if self.by_score else 'Points'} per match"

    def round_title(self, fixture: Fixture) -> str:
        return "Practice"

    def size(self) -> Size:
        return Size(0, 0)

    def explain(self) -> list[str]:
        average = f"{self.game.score_name} per match"
        share = "points per match, with one made-up win and one loss so that a lucky match does not lead"
        main, tie_break = (average, share) if self.by_score else (share, average)
        return [
            "Matches go on until the organiser stops them, among the bots that are online and ready. "
            "Those with the fewest recent matches play first, against whoever they have met least."
            + " Each pair plays two matches, with the seats swapped."
            * self.balances_seats,
            f"Each bot plays up to about {self.rate} match{'es' * (self.rate > 1)} a minute.",
            f"Bots are ranked by {main}, then by {tie_break}. Equals share a rank.",
            f"{self.explain_points()} If both forfeit, both lose.",
        ]
