"""What the organiser does with the class list, and what a personal link does for its student."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Literal, NamedTuple

from arena.base import limits
from arena.base.actors import Actor
from arena.base.bus import feeds
from arena.base.bus.feeds import Topic
from arena.base.database import exclusive, find
from arena.base.errors import Forbidden
from arena.base.names import looks
from arena.core.bots.models import Bot
from arena.core.events.models import Room, Student, new_link_secret
from arena.features.classes.reading import Row, read_class_list
from arena.features.organiser.moderation import moderate
from arena.features.organiser.operations import tell_the_room
from games.errors import Refusal

DETAILS = ("name", "number", "email", "team")


class Change(NamedTuple):
    outcome: Literal["new", "changed", "same"]
    student: Student


class Loading(NamedTuple):
    changes: list[Change]
    left_as_they_are: list[Student]
    """Those in the class whom the list does not name."""
    ignored_columns: list[str]


def load(actor: Actor, text: str, *, preview: bool = False) -> Loading:
    """Adds the new people and updates the known, whose links stay good. With `preview` it stores nothing."""
    actor.require_organiser("load a class list")
    rows, columns = read_class_list(text)
    ignored_columns = [it.heading for it in columns if not it.meaning]
    with exclusive():
        known = list(Student.objects.all())
        changes = _changes(rows, known)
        new = [student for outcome, student in changes if outcome == "new"]
        if len(known) + len(new) > limits.CLASS_SIZE:
            raise Refusal(f"A class has at most {limits.CLASS_SIZE:,} people. Remove the earlier ones first.")
        named = {student.pk for _, student in changes}
        if not preview:
            Student.objects.bulk_create(new)
            Student.objects.bulk_update([it for outcome, it in changes if outcome == "changed"], DETAILS, 200)
            if not known:
                set_class_only(actor, True)
            feeds.changed(Topic.BOTS)
    return Loading(changes, [student for student in known if student.pk not in named], ignored_columns)


def set_class_only(actor: Actor, class_only: bool) -> None:
    actor.require_organiser("say who may join")
    with exclusive():
        room = Room.get()
        room.class_only = class_only
        room.save()
        tell_the_room()


def set_banned(actor: Actor, student_id: int, banned: bool) -> Student:
    """With all their bots."""
    actor.require_organiser("ban a student")
    with exclusive():
        student = _find(student_id)
        student.banned = banned
        student.save()
        for bot in Bot.objects.filter(owner=student.visitor).exclude(banned=banned):
            moderate(actor, bot.pk, banned=banned)
        feeds.changed(Topic.BOTS)
    return student


def replace_link(actor: Actor, student_id: int) -> Student:
    """Whoever used the old link may hold the student's bots' tokens, so those are revoked too."""
    actor.require_organiser("replace a personal link")
    with exclusive():
        student = _find(student_id)
        student.secret = new_link_secret()
        student.save()
        for bot in Bot.objects.filter(owner=student.visitor):
            bot.tokens.all().delete()
        tell_the_room()
    return student


def remove(actor: Actor, student_id: int | None = None) -> int:
    """One student, or everyone. Their bots and results stay, and are no longer linked to a person."""
    actor.require_organiser("remove people from the class")
    with exclusive():
        leaving = list(Student.objects.all()) if student_id is None else [_find(student_id)]
        for student in leaving:
            # An import may give the number to somebody else.
            Bot.objects.filter(owner=student.visitor).update(owner=f"former:{new_link_secret()}")
            student.delete()
        if not Student.objects.exists():
            set_class_only(actor, False)
        feeds.changed(Topic.BOTS)
    return len(leaving)


def follow_link(actor: Actor, secret: str) -> Student:
    limits.WRONG_CODES.spend(actor, 0)
    student = Student.objects.filter(secret=secret.lower()).first()
    if student is None:
        limits.WRONG_CODES.charge(actor, 1)
        raise Forbidden("This personal link is mistyped or was replaced. Ask the organiser for yours.")
    if student.banned:
        raise Forbidden("The organiser has banned you from this arena.")
    return student


def _find(student_id: int) -> Student:
    return find(Student.objects.filter(pk=student_id), f"There is no student {student_id}.")


def _keys(student: Student) -> tuple[str, str, str]:
    """What tells people apart, the surest first. A spreadsheet drops the zeros at the start of an id."""
    number = student.number.casefold()
    return number.lstrip("0") or number, student.email.casefold(), looks(student.name).casefold()


def _changes(rows: Sequence[Row], known: Sequence[Student]) -> list[Change]:
    by_key: dict[tuple[int, str], list[Student]] = defaultdict(list)
    taken: dict[str, Row] = {}
    changes = []

    def index(student: Student) -> None:
        for key in enumerate(_keys(student)):
            if key[1] and not any(it is student for it in by_key[key]):
                by_key[key].append(student)

    for student in known:
        index(student)
    for row in rows:
        listed = Student(name=row.name, number=row.id or "", email=row.email or "", team=row.team or "")
        student = _same_person(listed, row, by_key) or listed
        if earlier := taken.get(student.secret):
            if earlier[1:] == row[1:] and (row.id or row.email):
                continue
            raise Refusal(
                f"Lines {earlier.line} and {row.line} look like one person, {row.name}. "
                "Remove one, or give each an id or email of their own."
            )
        taken[student.secret] = row
        before = [getattr(student, field) for field in DETAILS]
        if _keys(listed)[0] not in ("", _keys(student)[0]) or len(listed.number) > len(student.number):
            student.number = listed.number
        student.name, student.email = row.name, row.email or student.email
        student.team = student.team if row.team is None else row.team
        index(student)
        same = before == [getattr(student, field) for field in DETAILS]
        changes.append(Change("new" if student is listed else "same" if same else "changed", student))
    return changes


def _same_person(listed: Student, row: Row, by_key: dict[tuple[int, str], list[Student]]) -> Student | None:
    """By id, else by email, else by a name that no different id or email contradicts."""
    keys = _keys(listed)
    for rank, key in enumerate(keys):
        alike = by_key.get((rank, key), [])
        if rank == 2:
            alike = [
                it for it in alike if all(not a or not b for a, b in zip(keys[:2], _keys(it), strict=False))
            ]
        if len(alike) > 1:
            raise Refusal(
                f"Line {row.line} could be any of {len(alike)} people called {row.name}. Give their id."
            )
        if alike:
            return alike[0]
    return None
