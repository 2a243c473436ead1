from ninja import Router
from pydantic import Base64Bytes

from arena.base.records import Record
from arena.base.web.bodies import Body
from arena.base.web.request import Request
from arena.core.events.address import public_url
from arena.core.events.models import Room, Student
from arena.features.classes import columns, countdown, door, marks, students
from arena.features.classes.reading import name_key
from arena.features.organiser import operations

router = Router(tags=["classes"])


class ClassText(Body):
    text: str = ""
    file: Base64Bytes | None = None
    columns: dict[str, str] = {}


class NewClassList(ClassText):
    answers: dict[int, int] = {}
    preview: bool = False


class ClassChanges(Body):
    class_only: bool


class Ban(Body):
    banned: bool


class NewDoorCode(Body):
    code: str | None = None


class CountdownPlan(Body):
    minutes: float | None = None
    closes_entries: bool = False
    tournament: int | None = None
    enter_everyone: bool = True


class NewAnnouncement(Body):
    text: str


class PersonRecord(Record):
    """`number` is the id from the class list. Somebody who is not stored yet has no `id`."""

    id: int | None
    name: str
    number: str
    email: str
    team: str


class StudentRecord(PersonRecord):
    banned: bool
    link: str


class ClassRecord(Record):
    class_only: bool
    students: list[StudentRecord]


class LoadedPerson(PersonRecord):
    """`outcome` is `new`, `changed`, `same` or `unclear`. The line may be any of `choices`, and has the name of those
    whose ids are in `namesakes`."""

    outcome: str
    line: int
    before: PersonRecord | None
    choices: list[PersonRecord]
    namesakes: list[int]


class ColumnRecord(Record):
    """`meaning` is `name`, `first`, `last`, `id`, `email`, `team` or `account`, or empty to leave it out."""

    heading: str
    meaning: str
    example: str


class LoadedList(Record):
    people: list[LoadedPerson]
    not_in_the_list: list[str]
    ignored_columns: list[str]


class DoorCode(Record):
    code: str


class CountdownRecord(Record):
    seconds_left: int | None
    closes_entries: bool
    tournament: int | None


class AnnouncementRecord(Record):
    text: str


@router.get("/class")
def get_class(request: Request) -> ClassRecord:
    """For the organiser: everyone on the class list, with their personal links."""
    request.actor.require_organiser("see the class list")
    site = public_url(request)
    return ClassRecord(Room.get(), students=[_record(student, site) for student in Student.objects.all()])


@router.post("/class")
def load_class(request: Request, body: NewClassList) -> LoadedList:
    """The list is `text`, or a `file` in base64. Loading again updates people. With `preview` nothing is stored.

    `columns` corrects meanings by heading. `answers` settles an unclear line with one of its choices, or 0 for new.
    """
    data = body.file or body.text
    loaded = students.load(request.actor, data, body.columns, body.answers, preview=body.preview)
    people = [
        LoadedPerson(
            student,
            outcome=outcome,
            line=line,
            before=before and PersonRecord(before),
            choices=list(map(PersonRecord, choices)),
            namesakes=[it.pk for it in choices if name_key(it.name) == name_key(student.name)],
        )
        for outcome, student, line, before, choices in loaded.changes
    ]
    return LoadedList(loaded, people=people)


@router.post("/class/columns")
def read_columns(request: Request, body: ClassText) -> list[ColumnRecord]:
    """What each column of a list is taken to mean, even if the list cannot be loaded like that."""
    request.actor.require_organiser("load a class list")
    return [ColumnRecord(it) for it in columns.read_columns(body.file or body.text, body.columns)[0]]


@router.delete("/class/marks/{int:sheet_id}", response={204: None})
def discard_marks(request: Request, sheet_id: int) -> None:
    """Removes a table that `arena grade` made."""
    marks.discard(request.actor, sheet_id)


@router.patch("/class")
def edit_class(request: Request, body: ClassChanges) -> ClassRecord:
    """With `class_only`, entering a bot takes a personal link. Loading the first list turns it on."""
    operations.set_room(request.actor, body.model_dump())
    return get_class(request)


@router.delete("/class")
def remove_class(request: Request) -> ClassRecord:
    """Removes everyone. Their bots and marks stay."""
    students.remove(request.actor)
    return get_class(request)


@router.patch("/class/{int:student_id}")
def ban_student(request: Request, student_id: int, body: Ban) -> StudentRecord:
    """Bans a person and all their bots, or lifts that."""
    return _record(students.set_banned(request.actor, student_id, body.banned), public_url(request))


@router.delete("/class/{int:student_id}")
def remove_student(request: Request, student_id: int) -> ClassRecord:
    students.remove(request.actor, student_id)
    return get_class(request)


@router.post("/class/{int:student_id}/link")
def replace_link(request: Request, student_id: int) -> StudentRecord:
    """Revokes the person's link and their bots' tokens. The new link signs them in to their bots again."""
    return _record(students.replace_link(request.actor, student_id), public_url(request))


@router.get("/room/door")
def get_door_code(request: Request) -> DoorCode:
    request.actor.require_organiser("read the door code")
    return DoorCode(code=Room.get().door_code)


@router.put("/room/door")
def set_door_code(request: Request, body: NewDoorCode) -> DoorCode:
    """Without a `code` it makes one up. An empty one opens the door."""
    return DoorCode(code=door.set_code(request.actor, body.code))


@router.put("/events/{int:event_id}/countdown")
def plan_countdown(request: Request, event_id: int, body: CountdownPlan) -> CountdownRecord:
    """What happens at its end. With `enter_everyone`, the tournament first takes every bot that is online."""
    event = countdown.plan(request.actor, event_id, body.model_dump())
    return CountdownRecord(event, tournament=body.tournament or None)


@router.put("/room/announcement")
def announce(request: Request, body: NewAnnouncement) -> AnnouncementRecord:
    """To every page, the wall and every connected bot. An empty `text` takes it down."""
    return AnnouncementRecord(text=operations.announce(request.actor, body.text))


def _record(student: Student, site: str) -> StudentRecord:
    return StudentRecord(student, link=site + student.link_path)
