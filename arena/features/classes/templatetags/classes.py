from django import template

from arena.core.events.models import Event
from arena.core.tournaments.models import BEFORE_START, Tournament
from arena.features.classes import roll
from arena.features.classes.marks import TOURNAMENT
from arena.features.exports.sheets import Sheet

register = template.Library()


@register.inclusion_tag("features/classes/countdown.html")
def countdown_control(event: Event) -> dict[str, object]:
    return {"event": event, "waiting": event.tournaments.filter(status__in=BEFORE_START).order_by("-pk")}


@register.inclusion_tag("features/classes/left_out.html")
def left_out(tournament: Tournament) -> dict[str, object]:
    absent = roll.left_out(tournament)
    by_problem = [(why, [name for its, name in absent if its == why]) for why in sorted(dict(absent))]
    return {"count": len(absent), "by_problem": by_problem}


@register.inclusion_tag("features/classes/marks_table.html")
def marks_table(sheet: Sheet) -> dict[str, object]:
    """Without the columns that would say nothing. A problem goes under its name, and a range under its value."""
    records = [{heading: _as_text(value) for heading, value in it.items()} for it in sheet.records()]
    ends = [f"{it} {end}" for it in sheet.columns for end in ("low", "high")]
    unsaid = (*TOURNAMENT, "email", "problem", *ends)
    headings = [it for it in sheet.columns if it not in unsaid and any(record[it] for record in records)]
    rows = [(row.get("problem"), [(it, row[it], _range(row, it)) for it in headings]) for row in records]
    return {"headings": headings, "rows": rows}


def _range(record: dict[str, str], heading: str) -> str:
    low, high = record.get(f"{heading} low"), record.get(f"{heading} high")
    return "" if low == high else f"{low} to {high}"


def _as_text(value: object) -> str:
    if value is None or isinstance(value, bool):
        return "yes" if value else ""
    return str(round(value, 3)).removesuffix(".0") if isinstance(value, float) else str(value)
