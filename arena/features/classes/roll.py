"""Who takes part in a tournament, and why the others do not: told beforehand, and recorded at its start."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from arena.core.bots import policy
from arena.core.bots.models import Bot
from arena.core.events.models import Student, sides
from arena.core.tournaments import entries
from arena.core.tournaments.history import entrants_of
from arena.core.tournaments.models import Entrant, Tournament
from arena.features.classes.models import Mark


class Absentee(NamedTuple):
    student: Student | None
    bot: Bot | None
    problem: str


def absentees(tournament: Tournament, entered: Collection[Bot]) -> list[Absentee]:
    """Each student whose team has none of `entered`, and each other bot of the event that is not among them."""
    side_of, present = sides(), {bot.owner for bot in entered}
    playing = {side_of[owner] for owner in present if owner in side_of}
    others = policy.entered(tournament.event).filter(game=tournament.game).order_by("pk")
    newest = {side_of.get(bot.owner, bot.player): bot for bot in others if bot not in entered}
    found = []
    for student in Student.objects.all():
        bot = newest.get(student.side)
        if student.banned or student.side not in playing:
            found.append(Absentee(student, bot, "banned" if student.banned else _problem(tournament, bot)))
    guests = [bot for bot in newest.values() if bot.owner not in side_of]
    return found + [Absentee(None, bot, _problem(tournament, bot)) for bot in guests]


def expected_absentees(tournament: Tournament) -> list[Absentee]:
    """If it started now, in the way that is planned."""
    event, entered = tournament.event, {entrant.bot for entrant in entrants_of(tournament)}
    if event and event.starts_id == tournament.pk and event.enters_everyone:
        entered.update(entries.others_online(tournament))
    return absentees(tournament, entered)


def on_start(tournament: Tournament, **_: Any) -> None:
    is_for_the_class = not (tournament.command_lease or (tournament.event and tournament.event.is_demo))
    if is_for_the_class and Student.objects.exists():
        entrants = entrants_of(tournament)
        missing = [
            _mark(tournament, student, bot, problem=problem)
            for student, bot, problem in absentees(tournament, {entrant.bot for entrant in entrants})
            if student
        ]
        Mark.objects.bulk_create(_marks_of(tournament, entrants) + missing)


def on_late_entry(tournament: Tournament, entrants: Sequence[Entrant], **_: Any) -> None:
    marks = Mark.objects.bulk_create(_marks_of(tournament, entrants))
    tournament.marks.filter(entrant=None, student__in=[mark.student for mark in marks]).delete()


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


def _marks_of(tournament: Tournament, entrants: Iterable[Entrant]) -> list[Mark]:
    side_of, members = sides(), defaultdict(list)
    for student in Student.objects.filter(banned=False):
        members[student.side].append(student)
    return [
        _mark(tournament, student, entrant.bot, entrant=entrant)
        for entrant in entrants
        for student in members[side_of.get(entrant.bot.owner, "")]
    ]


def _mark(tournament: Tournament, student: Student, bot: Bot | None, **outcome: object) -> Mark:
    details = {field: getattr(student, field) for field in ("name", "number", "email", "team")}
    return Mark(tournament=tournament, student=student, bot=bot.name if bot else "", **details, **outcome)
