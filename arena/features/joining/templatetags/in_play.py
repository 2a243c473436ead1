"""Lists what a bot is playing or waiting to play, so that its owner can see what is in the way and stop it."""

from itertools import groupby
from typing import Any, NamedTuple

from django import template

from arena.core.bots.models import Bot
from arena.core.matches.models import Match, Status

register = template.Library()

STATES = {Status.RUNNING: "Playing", Status.PAUSED: "Paused", Status.QUEUED: "Waiting"}
MOST_ROWS = 6


class Row(NamedTuple):
    title: str
    link: str
    detail: str
    status: Status
    stop: str
    """The route that stops it, if the owner may."""

    @property
    def state(self) -> str:
        return STATES[self.status]


@register.inclusion_tag("features/joining/in_play.html")
def in_play(bot: Bot, besides: str = "") -> dict[str, Any]:
    """A tournament or a gauntlet is one row, however many matches it has. `besides` is the link of one to leave out."""
    matches = Match.objects.open().played_by(bot.pk)
    group = ("fixture__tournament", "fixture__tournament__name", "bout__gauntlet")
    found = matches.order_by(*group, "pk").values_list(*group, "pk", "status")
    rows, single = [], []
    for (tournament, name, gauntlet), own in groupby(found, lambda match: match[:3]):
        statuses = {pk: Status(status) for *_, pk, status in own}
        status = min(statuses.values(), key=list(STATES).index)
        left = f"{len(statuses):,} match{'es' * (len(statuses) > 1)} to go"
        if tournament:
            rows.append(Row(name, f"/tournaments/{tournament}", left, status, ""))
        elif gauntlet:
            link = f"/gauntlets/{gauntlet}"
            rows.append(Row("The gauntlet", link, left, status, f"/api{link}/stop"))
        else:
            single = list(statuses)[:MOST_ROWS]
    rows += [_row(match, bot) for match in matches.filter(pk__in=single).prefetch_related("seats")]
    rows = sorted(
        (row for row in rows if row.link != besides), key=lambda row: list(STATES).index(row.status)
    )
    return {"bot": bot, "besides": besides, "rows": rows[:MOST_ROWS]}


def _row(match: Match, bot: Bot) -> Row:
    others = [seat.name for seat in match.seats.all() if seat.bot_id != bot.pk]
    against = f"against {others[0] if len(others) == 1 else f'{len(others)} others'}"
    link, title = match.get_absolute_url(), f"{'Debug match' if match.debug else 'Match'} {match.pk}"
    return Row(title, link, against, Status(match.status), f"/api{link}/stop")
