"""Who takes part in a tournament, and why the others do not: told beforehand, and recorded at its start."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from arena.core.bots import policy
from arena.core.bots.models import Bot, BotQuerySet
from arena.core.events.models import Student, sides
from arena.core.tournaments import entries
from arena.core.tournaments.history import entrants_of
from arena.core.tournaments.models import Entrant, Tournament
from arena.features.classes.models import Mark


def left_out(tournament: Tournament) -> list[tuple[str, str]]:
    """The problem and the name of each student, and each guest's bot, that would not play if it started now."""
    event, entrants, side_of = tournament.event, list(entrants_of(tournament)), sides()
    if event and event.starts_id == tournament.pk and event.enters_everyone:
        entrants += [Entrant(bot=bot) for bot in entries.others_online(tournament)]
    others = _bots_for(tournament).exclude(pk__in=[entrant.bot_id for entrant in entrants])
    guests = [(_problem(tournament, bot), bot.name) for bot in others if bot.owner not in side_of]
    return [(mark.problem, mark.name) for mark in _marks(tournament, entrants) if mark.problem] + guests


def on_start(tournament: Tournament, **_: Any) -> None:
    if not (tournament.command_lease or (tournament.event and tournament.event.is_demo)):
        Mark.objects.bulk_create(_marks(tournament, entrants_of(tournament)))


def on_late_entry(tournament: Tournament, entrants: Sequence[Entrant], **_: Any) -> None:
    marks = Mark.objects.bulk_create(mark for mark in _marks(tournament, entrants) if mark.entrant)
    tournament.marks.filter(entrant=None, student__in=[mark.student for mark in marks]).delete()


def _marks(tournament: Tournament, entrants: Sequence[Entrant]) -> Iterator[Mark]:
    """For each student, one with each of their team's entrants, or else one that says why there is none."""
    side_of, playing = sides(), defaultdict(list)
    for entrant in entrants:
        playing[side_of.get(entrant.bot.owner)].append(entrant)
    newest = {side_of.get(bot.owner): bot for bot in _bots_for(tournament)}
    for student in Student.objects.all():
        mark = partial(Mark, tournament=tournament, student=student, **student.details)
        if playing[student.side] and not student.banned:
            yield from (mark(entrant=it, bot=it.bot.name) for it in playing[student.side])
        else:
            bot = newest.get(student.side)
            yield mark(bot=str(bot or ""), problem="banned" if student.banned else _problem(tournament, bot))


def _bots_for(tournament: Tournament) -> BotQuerySet:
    return policy.entered(tournament.event).filter(game=tournament.game).order_by("pk")


def _problem(tournament: Tournament, bot: Bot | None) -> str:
    if bot is None:
        return "no bot"
    if policy.why_barred(bot):
        return "banned"
    if policy.awaits_approval(bot):
        return "not approved"
    if tournament.seeded_from and tournament.seeded_from.entrants.filter(bot=bot).exists():
        return "did not qualify"
    if not entries.kind_is_admitted(tournament, bot):
        return "not connecting out"
    return Entrant(bot=bot).unready or "not entered"
