"""A tournament laid out for its pages: the cross table, the bracket, the rounds and the list of matches."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from html import escape
from itertools import groupby, islice
from statistics import fmean
from typing import NamedTuple

from django.contrib.humanize.templatetags.humanize import ordinal
from django.utils import timezone
from django.utils.safestring import mark_safe

from arena.core.tournaments.history import ScheduledMatch, history_of
from arena.core.tournaments.models import Entrant
from arena.core.tournaments.overview import Overview
from arena.core.tournaments.timing import in_words
from games.competition.formats.elimination import NOBODY, Elimination, Tie
from games.competition.formats.standings import Standing, outcome, shown
from games.contract import Game

LARGEST_RESULTS_GRID = 32
MOST_SEATS_IN_ROUNDS = 400
MATCHES_SHOWN_IN_PLAY = 8

SECTION_TITLES = {"winners": "Winners' bracket", "losers": "Losers' bracket", "final": "Grand final"}
UNPLAYED_MARKS = {"running": "●", "sealed": "?", "void": "!"}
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

    def html(self) -> str:
        """A template or `format_html` takes several times as long over a table's thousand cells."""
        style, text, detail, link = map(escape, self)
        content = f'<a href="{link}" title="{detail}">{text}</a>' if link else text
        return mark_safe(f'<td class="{style}">{content}</td>')


class TournamentView(Overview):
    @property
    def diagram(self) -> str:
        """The name of the template that suits the format."""
        name = "rounds" if "rounds" in self.format.options else "results_grid"
        return f"features/watching/tournaments/{'bracket' if self.is_knockout else name}.html"

    @property
    def is_knockout(self) -> bool:
        return isinstance(self.format, Elimination)

    @property
    def goal(self) -> str:
        """What a bot wants from one match."""
        if self.format.by_score:
            return f"Each bot collects {self.game.score_name}. It does not matter who gets more in a match."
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
    def table(self) -> list[tuple[Entrant, Standing, dict[str, str]]]:
        """The standings, with figures by heading. What ranks comes first, and the matches and byes add up to it."""
        if isinstance(self.format, Elimination):
            reached = {side: self.format.title_of(tie.slot) for tie in self.ties for side in tie.sides}
            reached |= {final.winner: "Winner" for final in self.ties[-1:]}
            first = {it.number: {"Reached": reached.get(it.number, "")} for it in self.entrants}
        else:
            first = {it.entrant: {self.format.measure: shown(it.measure)} for _, it in self.rows}
        byes = not self.is_knockout and any(row.standing.byes for row in self.rows)
        return [(entrant, it, first[it.entrant] | self._figures(it, byes)) for entrant, it in self.rows]

    @cached_property
    def mean_score(self) -> float:
        return fmean(
            [it.score for scheduled in self.schedule for it in scheduled.fixture.result or ()] or [0]
        )

    def cards(self, schedule: Iterable[ScheduledMatch]) -> list[Card]:
        return [self._match_card(scheduled) for scheduled in schedule]

    def results_grid(self, most: int = LARGEST_RESULTS_GRID) -> list[tuple[Entrant, list[Cell]]]:
        """Among the leaders, if there are too many to show."""
        entrants = [row.entrant for row in self.rows if not row.standing.withdrawn][:most]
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
        most = max(MOST_SEATS_IN_ROUNDS // max(len(self.entrants), 1), 1)
        latest = islice(groupby(in_order, lambda scheduled: scheduled.fixture.round), most)
        return [Column(f"Round {number}", [*self.cards(schedule)]) for number, schedule in latest]

    @cached_property
    def ties(self) -> list[Tie]:
        if isinstance(self.format, Elimination) and len(self.entrants) > 1:
            return self.format.ties(history_of(self.schedule))
        return []

    @cached_property
    def bracket(self) -> list[tuple[str, list[Column]]]:
        """Its sections. Only those of a double elimination have titles."""
        sections = dict.fromkeys(tie.slot.section for tie in self.ties)
        return [(SECTION_TITLES[it] if "final" in sections else "", self.columns(it)) for it in sections]

    def columns(self, section: str) -> list[Column]:
        """One for each round in this section of the bracket."""
        assert isinstance(self.format, Elimination)
        by_key = {scheduled.fixture.key: scheduled for scheduled in self.schedule}
        own = (tie for tie in self.ties if tie.slot.section == section)
        rounds = [list(ties) for _, ties in groupby(own, lambda tie: tie.slot.round)]
        return [
            Column(
                round_heading(self.format, ties),
                [self._tie_card(tie, [by_key[match.key] for match in tie.matches]) for tie in ties],
                joins=len(ties) > 1 and len(rounds[number]) < len(ties),
            )
            for number, ties in enumerate(rounds, 1)
        ]

    def _figures(self, it: Standing, with_byes: bool) -> dict[str, str]:
        figures: dict[str, float] = {} if it.buchholz is None else {"Buchholz": it.buchholz}
        if self.format.by_score:
            figures["Played"] = it.played
        elif self.format.fewest_seats > 2:
            figures |= {"Played": it.played, "First places": it.wins - it.byes}
        else:
            figures |= {"Won": it.wins - it.byes, "Drawn": it.draws, "Lost": it.losses}
        if with_byes:
            figures["Byes"] = it.byes
        if not (self.format.by_score or self.is_knockout):
            heading = "Scored" if self.game.score_name == "points" else f"Total {self.game.score_name}"
            figures[heading] = round(it.score + it.bye_score)
        return {heading: shown(figure) for heading, figure in figures.items()}

    def _match_card(self, scheduled: ScheduledMatch) -> Card:
        _, _, numbers, result = scheduled.fixture
        sides = [Side(self.entrant(number).name, number) for number in numbers]
        if scheduled.fixture.is_bye:
            return Card([sides[0]._replace(outcome="win"), Side("Bye")])
        remark = ""
        if result:
            by_score = self.format.by_score
            at_a_table = len(sides) > 2 and not by_score
            remark = ", ".join(f"{it.name} forfeited" for n, it in enumerate(sides) if result[n].forfeited)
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
        outcomes, scores, status = [], [0, 0], _liveliest(schedule)
        for (_, _, numbers, result), *_ in schedule:
            if result:
                seat = numbers.index(ours.number)
                against_the_mean = "win" if result[seat].score >= self.mean_score else "loss"
                outcomes.append(against_the_mean if self.format.by_score else outcome(result, seat))
                scores = [scores[0] + result[seat].score, scores[1] + result[1 - seat].score]
        if not outcomes:
            status = "sealed" if self.frozen else status
            detail = f"{ours.name} v {theirs.name}: {status or 'to come'}"
            return Cell(status, UNPLAYED_MARKS.get(status, "·"), detail, self._link(schedule))
        wins, losses = outcomes.count("win"), outcomes.count("loss")
        style = "win" if wins > losses else "loss" if wins < losses else "draw"
        text = style[0].upper() if len(outcomes) == 1 else f"{wins}–{losses}"
        style += " so-far" * (status == "running")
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
