"""A tournament laid out for its pages: the cross table, the bracket, the rounds and the list of matches."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

from django.contrib.humanize.templatetags.humanize import ordinal
from django.utils import timezone

from arena.core.tournaments.history import ScheduledMatch, history_of
from arena.core.tournaments.models import Entrant
from arena.core.tournaments.overview import Overview
from arena.core.tournaments.timing import in_words
from games.competition.formats.elimination import NOBODY, Elimination, Tie
from games.competition.formats.fixtures import Placing
from games.competition.formats.standings import Standing, outcome, shown
from games.contract import Game

LARGEST_RESULTS_GRID = 32
MOST_SEATS_IN_ROUNDS = 400
MATCHES_SHOWN_IN_PLAY = 8

SECTION_TITLES = {"winners": "Winners' bracket", "losers": "Losers' bracket", "final": "Grand final"}
DECISIONS = {
    "score": "on total score",
    "extra match": "in an extra match",
    "seed": "as the better seed",
    "walkover": "by walkover",
    "double forfeit": "both forfeited",
}


class Side(NamedTuple):
    name: str
    seed: int | None = None
    """`None` where `name` only stands in for an entrant."""
    figure: int | str | None = None
    """Its score in a duel, its place at a table, or its wins in a series."""
    outcome: str = ""


class Card(NamedTuple):
    """A match or a tie."""

    sides: list[Side]
    link: str = ""
    status: str = ""
    remark: str = ""
    match_id: int | None = None
    stage: str = ""
    """Such as "Semi-final", for a match of a knockout."""

    @property
    def tag(self) -> str:
        return {"running": "Live", "sealed": "Hidden", "void": "Void"}.get(self.status, self.remark)


class Column(NamedTuple):
    title: str
    cards: list[Card | None]
    """`None` keeps the place of a tie that has nobody in it."""
    joins: bool = False
    """Its ties feed those of the next column two by two."""


class Cell(NamedTuple):
    style: str
    text: str = ""
    detail: str = ""
    link: str = ""


class TournamentView(Overview):
    @property
    def diagram(self) -> str:
        """The name of the template that suits the format."""
        name = (
            "bracket" if self.is_knockout else "rounds" if "rounds" in self.format.options else "results_grid"
        )
        return f"features/watching/tournaments/{name}.html"

    @property
    def is_knockout(self) -> bool:
        return isinstance(self.format, Elimination)

    @property
    def goal(self) -> str:
        """What a bot wants from one match."""
        if self.format.by_score:
            return f"Each bot wants a high total of {self.game.score_name}, whoever has more in one match."
        return Game.how_to_win if self.game.ranked_by_score else self.game.goal(self.tournament.settings)

    @property
    def time_left(self) -> str:
        return "" if self.seconds_left is None else in_words(self.seconds_left)

    @property
    def time_taken(self) -> str:
        minutes, seconds = divmod(round(self.seconds), 60)
        return f"{minutes} min {seconds} s" if minutes else f"{self.seconds:.1f} s"

    @property
    def seconds_to_close(self) -> int | None:
        closes_at = self.tournament.closes_at
        return max(round((closes_at - timezone.now()).total_seconds()), 0) if closes_at else None

    @property
    def settings(self) -> list[tuple[str, float]]:
        return [(setting.label, self.tournament.settings[setting.name]) for setting in self.game.settings]

    @property
    def in_play(self) -> list[Card]:
        return self.cards(self.playing[:MATCHES_SHOWN_IN_PLAY])

    @cached_property
    def headings(self) -> list[str]:
        return list(self._figures(Standing(0)))

    @cached_property
    def table(self) -> list[tuple[Entrant, Standing, list[str]]]:
        """The standings, with a figure for each of the `headings`."""
        return [(entrant, it, [*map(shown, self._figures(it).values())]) for entrant, it in self.rows]

    @cached_property
    def mean_score(self) -> float:
        return fmean(
            [it.score for scheduled in self.schedule for it in scheduled.fixture.result or ()] or [0]
        )

    def worth(self, result: Sequence[Placing], seat: int) -> int:
        """1 if the match was good for this seat's place, and -1 if it was bad."""
        if self.format.by_score:
            return 1 if result[seat].score >= self.mean_score else -1
        return {"win": 1, "draw": 0, "loss": -1}[outcome(result, seat)]

    def cards(self, schedule: Iterable[ScheduledMatch]) -> list[Card]:
        return [self._match_card(scheduled) for scheduled in schedule]

    @cached_property
    def results_grid(self) -> list[tuple[Entrant, list[Cell]]]:
        """Among the leaders, if there are too many to show."""
        entrants = [row.entrant for row in self.rows if not row.standing.withdrawn][:LARGEST_RESULTS_GRID]
        shown = {entrant.number for entrant in entrants}
        meetings = defaultdict(list)
        for scheduled in self.schedule:
            if shown.issuperset(scheduled.fixture.entrants):
                meetings[frozenset(scheduled.fixture.entrants)].append(scheduled)
        return [
            (ours, [self._cell(ours, it, meetings[frozenset((ours.number, it.number))]) for it in entrants])
            for ours in entrants
        ]

    @cached_property
    def rounds(self) -> list[Column]:
        """The latest first, and as many as a page can bear."""
        in_order = sorted(self.schedule, key=lambda scheduled: -scheduled.fixture.round)
        columns = groupby(in_order, lambda scheduled: scheduled.fixture.round)
        most = max(MOST_SEATS_IN_ROUNDS // max(len(self.entrants), 1), 1)
        return [
            Column(f"Round {number}", [*self.cards(schedule)])
            for _, (number, schedule) in zip(range(most), columns, strict=False)
        ]

    @cached_property
    def bracket(self) -> list[tuple[str, list[Column]]]:
        """Its sections. Only those of a double elimination have titles."""
        if not isinstance(self.format, Elimination) or len(self.entrants) < 2:
            return []
        ties = self.format.ties(history_of(self.schedule))
        schedule = {scheduled.fixture.key: scheduled for scheduled in self.schedule}
        alone = ties[-1].slot.section == "winners"
        sections = []
        for section, own in groupby(
            sorted(ties, key=lambda tie: tie.slot.section == "third"), lambda tie: tie.slot.section
        ):
            rounds = [list(each) for _, each in groupby(own, lambda tie: tie.slot.round)]
            columns = [
                Column(
                    round_heading(self.format, each),
                    [self._tie_card(tie, [schedule[match.key] for match in tie.matches]) for tie in each],
                    joins=len(each) > 1 and len(rounds[number]) < len(each),
                )
                for number, each in enumerate(rounds, 1)
            ]
            sections.append(("" if alone else SECTION_TITLES[section], columns))
        return sections

    @cached_property
    def _has_byes(self) -> bool:
        return not self.is_knockout and any(row.standing.byes for row in self.rows)

    def _figures(self, it: Standing) -> dict[str, float]:
        """By heading. What ranks comes first, and the matches and byes add up to it."""
        figures = {} if self.is_knockout else {self.format.measure: it.measure}
        if self.rows[0].standing.buchholz is not None:
            figures["Buchholz"] = it.buchholz or 0
        if self.format.by_score:
            figures["Played"] = it.played
        elif self.format.fewest_seats > 2:
            figures |= {"Played": it.played, "First places": it.wins - it.byes}
        else:
            figures |= {"Won": it.wins - it.byes, "Drawn": it.draws, "Lost": it.losses}
        if self._has_byes:
            figures["Byes"] = it.byes
        if not self.format.by_score:
            heading = "Scored" if self.game.score_name == "points" else self.game.score_name
            figures[heading] = round(it.score + it.bye_score)
        return figures

    def _match_card(self, scheduled: ScheduledMatch) -> Card:
        _, _, numbers, result = scheduled.fixture
        sides = [Side(self.entrant(number).name, number) for number in numbers]
        if scheduled.fixture.is_bye:
            return Card([sides[0]._replace(outcome="win"), Side("Bye")])
        remark = ""
        if result:
            by_score = self.format.by_score
            at_a_table = len(sides) > 2 and not by_score
            remark = ", ".join(
                f"{it.name} forfeited" for seat, it in enumerate(sides) if result[seat].forfeited
            )
            if not remark and outcome(result, 0) == "draw" and not (at_a_table or by_score):
                remark = "Draw"
            sides = [
                sides[seat]._replace(
                    figure=ordinal(rank) if at_a_table else score,
                    outcome="" if by_score else outcome(result, seat),
                )
                for seat, (rank, score, _) in sorted(enumerate(result), key=lambda it: it[1].rank)
            ]
        stage = self.format.round_title(scheduled.fixture) if self.is_knockout else ""
        return Card(sides, self._link([scheduled]), scheduled.status, remark, scheduled.match_id, stage)

    def _tie_card(self, tie: Tie, schedule: list[ScheduledMatch]) -> Card | None:
        if tie.sides == (NOBODY, NOBODY):
            return None
        played = [scheduled.fixture for scheduled in schedule if scheduled.fixture.result]
        sides = []
        for number, wins in zip(tie.sides, tie.wins, strict=True):
            if not number:
                sides.append(Side("Bye" if number == NOBODY else "To be decided"))
                continue
            figure = wins if played else None
            if len(schedule) == 1 and self.format.options["series"] == 1 and played and played[0].result:
                figure = played[0].result[played[0].entrants.index(number)].score
            result = "" if tie.winner is None else "win" if number == tie.winner else "loss"
            sides.append(Side(self.entrant(number).name, number, figure, result))
        status = "bye" if tie.decided_by == "bye" else _liveliest(schedule)
        if self.frozen and all(tie.sides) and tie.winner is None:
            status = "sealed"
        return Card(sides, self._link(schedule), status, DECISIONS.get(tie.decided_by, ""))

    def _cell(self, ours: Entrant, theirs: Entrant, schedule: list[ScheduledMatch]) -> Cell:
        if ours is theirs:
            return Cell("self")
        worths, scores = [], [0, 0]
        for (_, _, numbers, result), *_ in schedule:
            if result:
                seat = numbers.index(ours.number)
                worths.append(self.worth(result, seat))
                scores = [scores[0] + result[seat].score, scores[1] + result[1 - seat].score]
        if not worths:
            status = "sealed" if self.frozen else _liveliest(schedule)
            text = {"running": "●", "sealed": "?", "void": "!"}.get(status, "·")
            return Cell(
                status, text, f"{ours.name} v {theirs.name}: {status or 'to come'}", self._link(schedule)
            )
        style = "win" if sum(worths) > 0 else "loss" if sum(worths) < 0 else "draw"
        text = style[0].upper() if len(worths) == 1 else f"{worths.count(1)}–{worths.count(-1)}"
        sides = sorted(zip((ours.name, theirs.name), scores, strict=True), key=lambda side: -side[1])
        detail = ", ".join(f"{name} {score:,}" for name, score in sides)
        return Cell(style, f"{scores[0]:,}" if self.format.by_score else text, detail, self._link(schedule))

    def _link(self, schedule: list[ScheduledMatch]) -> str:
        """To the match, or to the list of the pair's matches."""
        shown = [scheduled for scheduled in schedule if scheduled.match_id]
        if len(shown) < 2:
            return f"/matches/{shown[0].match_id}" if shown else ""
        first, second = shown[0].fixture.entrants
        return f"{self.tournament.get_absolute_url()}?seed={first}&seed={second}#matches"


def _liveliest(schedule: list[ScheduledMatch]) -> str:
    statuses = {scheduled.status for scheduled in schedule}
    return next((status for status in ("void", "running", "queued") if status in statuses), "")


def round_heading(format: Elimination, ties: Sequence[Tie]) -> str:
    title = format.title_of(ties[0].slot)
    return f"{title}s" if len(ties) > 1 and title.endswith("-final") else title
