"""Marks by person: those of each tournament, and the tables that `arena grade` made."""

from collections import defaultdict
from collections.abc import Iterable

import orjson

from arena.base.actors import Actor
from arena.base.bus import feeds
from arena.base.bus.feeds import Topic
from arena.base.database import find
from arena.base.limits import TITLE_LENGTH
from arena.base.names import printable
from arena.core.events.models import Room
from arena.core.tournaments.models import Tournament
from arena.core.tournaments.overview import Overview
from arena.features.classes.models import GradedSheet, Mark
from arena.features.exports.sheets import Sheet

PERSON = ("name", "id", "email", "team")
TOURNAMENT = ("tournament", "tournament_name", "status")
STANDING = ("rank", "points", "wins", "draws", "losses", "score", "withdrawn")


def results(tournaments: Iterable[Tournament]) -> Sheet:
    """In each tournament, a row for each person behind each entrant, and then one for each who had none."""
    rows = []
    for tournament in tournaments:
        overview, marks = Overview(tournament, reveal=True), defaultdict(list)
        title = tournament.pk, tournament.name, overview.status.value
        for mark in tournament.marks.order_by("pk"):
            marks[mark.entrant_id].append(mark)
        for entrant, standing in overview.rows:
            result = [getattr(standing, key) for key in STANDING]
            for mark in marks[entrant.pk] or [Mark(bot=entrant.bot.name)]:
                rows.append((*title, *mark.details.values(), mark.bot, *result, ""))
        for mark in marks[None]:
            rows.append((*title, *mark.details.values(), mark.bot, *[None] * len(STANDING), mark.problem))
    return Sheet((*TOURNAMENT, *PERSON, "bot", *STANDING, "problem"), rows)


def keep(actor: Actor, title: str, sheet: Sheet) -> GradedSheet:
    """Files a table of marks under the current event."""
    actor.require_organiser("store marks")
    name, cells = printable(title)[:TITLE_LENGTH], orjson.dumps([sheet.columns, *sheet.rows])
    graded = GradedSheet.objects.create(event=Room.get().event, name=name, cells=cells)
    feeds.changed(Topic.TOURNAMENTS)
    return graded


def discard(actor: Actor, sheet_id: int) -> None:
    actor.require_organiser("delete marks")
    find_graded(sheet_id).delete()
    feeds.changed(Topic.TOURNAMENTS)


def find_graded(sheet_id: int) -> GradedSheet:
    return find(GradedSheet.objects.filter(pk=sheet_id), f"There are no graded marks {sheet_id}.")


def sheet_of(source: Tournament | GradedSheet) -> Sheet:
    if isinstance(source, Tournament):
        return results([source])
    columns, *rows = orjson.loads(bytes(source.cells))
    return Sheet(columns, rows)


def on_record() -> list[Tournament | GradedSheet]:
    """All that has marks, by event, the newest first."""
    played = Tournament.objects.filter(pk__in=Mark.objects.values("tournament")).select_related("event")
    graded = GradedSheet.objects.select_related("event").defer("cells")
    sources: list[Tournament | GradedSheet] = [*played, *graded]
    return sorted(sources, key=lambda it: (it.event_id or 0, it.created_at), reverse=True)
