"""Endless practice among whoever is ready."""

from collections import Counter

from games.competition.formats.contract import Format, meetings
from games.competition.formats.fixtures import Fixture, History, Size
from games.competition.formats.standings import Standing, ranked, tally
from games.settings import Setting

SHARE_IN_PLAY = 2 / 3
"""The rest, who have played most, sit out. That is how a newcomer catches up."""

FIXTURES_REMEMBERED_PER_ENTRANT = 25


class Ladder(Format):
    slug = "ladder"
    title = "Ladder"
    tagline = "Practice that goes on until it is stopped. Bots with few games play first."
    own_options = (Setting("open", "Take in every player's bot that comes online", 1, 0, 1),)
    plays_in_rounds = False
    is_practice = True

    @property
    def memory(self) -> int:
        """How many of the latest fixtures `due` needs beside the open ones, however long it has run."""
        return FIXTURES_REMEMBERED_PER_ENTRANT * len(self.entrants)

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
        return due

    def standings(self, history: History) -> list[Standing]:
        sums = tally(self.entrants, history, self.game.draw_worth)
        return ranked(
            sums.values(),
            lambda it: (
                not it.withdrawn,
                bool(it.played),
                (it.points + 1) / (it.played + 2),
                it.score / max(it.played, 1),
            ),
        )

    def size(self) -> Size:
        return Size(0, 0)

    def explain(self) -> list[str]:
        return [
            "Matches go on until the organiser stops them, among the bots that are online and ready. "
            "Those with the fewest recent matches play first, against whoever they have met least.",
            self.explain_points(),
            "Bots are ranked by points per match, counting one made-up win and one loss "
            "so that a single lucky match does not top the table.",
            f"The tie-break is {self.game.score_name} per match. Equals share a rank.",
        ]
