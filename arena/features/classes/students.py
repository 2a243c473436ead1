"""What the organiser does with the people in the class."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from arena.base import limits
from arena.base.actors import Actor
from arena.base.database import find
from arena.base.errors import Conflict
from arena.base.names import listed
from arena.core.bots import policy
from arena.core.bots.models import Bot
from arena.core.events.models import Room, Student, new_link_secret
from arena.features.classes.changes import DETAILS, Change, changes_from
from arena.features.classes.personal_links import changing_access
from arena.features.classes.reading import read_class_list
from arena.features.organiser.models import SharedBan
from arena.features.organiser.moderation import moderate
from arena.features.organiser.operations import set_room
from games.errors import Refusal


class Loading(NamedTuple):
    changes: list[Change]
    not_in_the_list: list[str]
    """The names of those in the class whom the list does not name. They stay as they are."""
    ignored_columns: list[str]


def load(
    actor: Actor,
    data: bytes | str,
    meanings: Mapping[str, str] | None = None,
    answers: Mapping[int, int] | None = None,
    *,
    preview: bool = False,
) -> Loading:
    """Adds the new people and updates the known, whose links stay good.

    `answers` says who a line is: the id of one of its choices, or 0 for somebody new. A `preview` stores nothing.
    """
    actor.require_organiser("load a class list")
    rows, columns = read_class_list(data, meanings)
    with changing_access(actor, "load a class list"):
        known = list(Student.objects.all())
        changes = changes_from(rows, known, answers or {})
        if (size := len(known) + sum(it.outcome == "new" for it in changes)) > limits.CLASS_SIZE:
            raise Refusal(f"A class has at most {limits.CLASS_SIZE:,} people, and this would make {size:,}.")
        if not preview:
            _store(changes)
            if not known:
                set_room(actor, {"class_only": True})
    named = {each for it in changes for each in (it.choices if it.outcome == "unclear" else [it.before])}
    ignored = [it.heading for it in columns if not it.meaning]
    return Loading(changes, [student.name for student in known if student not in named], ignored)


def _store(changes: Sequence[Change]) -> None:
    if unclear := next((it for it in changes if it.outcome == "unclear"), None):
        people = listed([f"{it.name} ({it.number or it.email or 'no id'})" for it in unclear.choices])
        raise Conflict(
            f"It is unclear who line {unclear.line}, {unclear.student.name}, is: it has details of {people}. "
            "Say who it is in the preview, or leave out a column that only numbers the rows."
        )
    Student.objects.bulk_create([it.student for it in changes if it.outcome == "new"])
    Student.objects.bulk_update([it.student for it in changes if it.outcome == "changed"], DETAILS, 100)


def set_banned(actor: Actor, student_id: int, banned: bool) -> Student:
    """With their bots, except those that stay with their team. A bot that was banned by itself stays banned."""
    with changing_access(actor, "ban a student"):
        student = _find(student_id)
        student.banned = banned
        student.save()
        own = Bot.objects.filter(owner=student.visitor)
        if banned:
            _leave_bots_with_the_team(student)
            for bot in own.exclude(policy.BANNED):
                SharedBan.objects.create(bot=moderate(actor, bot.pk, banned=True))
        else:
            for bot in own.filter(shared_ban__isnull=False):
                moderate(actor, bot.pk, banned=False)
    return student


def replace_link(actor: Actor, student_id: int) -> Student:
    with changing_access(actor, "replace a personal link"):
        student = _find(student_id)
        student.secret = new_link_secret()
        student.save()
    return student


def remove(actor: Actor, student_id: int | None = None) -> None:
    """One student, or everyone. Their bots and marks stay."""
    with changing_access(actor, "remove people from the class"):
        for student in Student.objects.all() if student_id is None else [_find(student_id)]:
            if student_id:
                _leave_bots_with_the_team(student)
            # An import may give the number to somebody else.
            Bot.objects.filter(owner=student.visitor).update(owner=f"former:{new_link_secret()}")
            student.delete()
        if not Student.objects.exists():
            set_room(actor, {"class_only": False})


def _leave_bots_with_the_team(student: Student) -> None:
    if teammates := student.teammates():
        Bot.objects.filter(owner=student.visitor, event=Room.get().event).update(owner=teammates[0].visitor)


def _find(student_id: int) -> Student:
    return find(Student.objects.filter(pk=student_id), f"There is no student {student_id}.")
