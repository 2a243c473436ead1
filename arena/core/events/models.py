"""Events, the switches of the room that they are held in, and the class that attends them."""

import secrets
from typing import Any, Self

from django.db import models
from django.utils import timezone

from arena.base.actors import STUDENT
from arena.base.database import find
from arena.base.limits import ANNOUNCEMENT_LENGTH, CLASS_CELL_LENGTH, NAME_LENGTH, TITLE_LENGTH
from games.registry import all_games


class Event(models.Model):
    name = models.CharField(max_length=TITLE_LENGTH)
    game = models.CharField(max_length=40)
    settings = models.JSONField(default=dict, blank=True)
    ends_at = models.DateTimeField(null=True, blank=True)
    closes_entries = models.BooleanField(default=False)
    """From `ends_at` on, only the organiser enters or renames a bot."""
    starts = models.ForeignKey(
        "tournaments.Tournament", null=True, blank=True, on_delete=models.SET_NULL, related_name="+"
    )
    """The tournament that starts at `ends_at`."""
    enters_everyone = models.BooleanField(default=True)
    """Every bot that is online then is entered in it first."""
    needs_approval = models.BooleanField(default=False)
    entries_per_owner = models.PositiveSmallIntegerField(null=True, blank=True)
    scouting_open = models.BooleanField(default=False)
    frozen_at = models.DateTimeField(null=True, blank=True)
    is_demo = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    @property
    def game_title(self) -> str:
        game = all_games().get(self.game)
        return game.title if game else self.game

    @property
    def frozen(self) -> bool:
        return self.frozen_at is not None

    @property
    def seconds_left(self) -> int | None:
        return max(round((self.ends_at - timezone.now()).total_seconds()), 0) if self.ends_at else None

    @property
    def entries_closed(self) -> bool:
        return bool(self.closes_entries and self.ends_at and self.ends_at <= timezone.now())

    @property
    def countdown_plan(self) -> str:
        """What the end of the countdown brings, in a sentence, or nothing."""
        if not self.seconds_left:
            return "Entries are closed." if self.entries_closed else ""
        steps = ["entries close"] if self.closes_entries else []
        if self.starts and not (self.starts.started_at or self.starts.ended_at):
            steps.append(f"{self.starts} starts" + ", with every bot that is online" * self.enters_everyone)
        return f"Then {' and '.join(steps)}." if steps else ""


def settings_of(event: Event | None, game: str) -> dict[str, Any]:
    """An event's settings are for its own game only."""
    return event.settings if event and event.game == game else {}


class Room(models.Model):
    """One row, which exists from the first time that it is saved."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    event = models.ForeignKey(Event, null=True, blank=True, on_delete=models.SET_NULL, related_name="+")
    registration_open = models.BooleanField(default=True)
    guest_play = models.BooleanField(default=True)
    advertised_host = models.CharField(max_length=255, blank=True)
    door_code = models.CharField(max_length=NAME_LENGTH, blank=True, default="")
    """It outlasts the event, so that opening the next one does not open the arena to everyone."""
    class_only = models.BooleanField(default=False)
    """Entering a bot takes a personal link."""
    announcement = models.CharField(max_length=ANNOUNCEMENT_LENGTH, blank=True, default="")

    @property
    def takes_entries(self) -> bool:
        return self.registration_open and not (self.event and self.event.entries_closed)

    @property
    def frozen(self) -> bool:
        return bool(self.event and self.event.frozen)

    @classmethod
    def get(cls) -> Self:
        room = cls.objects.select_related("event").first() or cls()
        # Django inserts without looking when the key has a default; saving must also work as an update.
        room._state.adding = False
        return room


def find_event(event_id: int) -> Event:
    return find(Event.objects.filter(pk=event_id), f"There is no event {event_id}.")


def chosen_event(event_id: int | None) -> Event | None:
    """The event that a query names: by default the current one, and with 0 what is played outside events."""
    if event_id is None:
        return Room.get().event
    return find_event(event_id) if event_id else None


def new_link_secret() -> str:
    """Short enough to type from a card, and without characters that look alike."""
    return "".join(secrets.choice("abcdefghjkmnpqrstuvwxyz23456789") for _ in range(14))


class Person(models.Model):
    """Somebody's details from a class list. Only the organiser sees any of them."""

    name = models.CharField(max_length=CLASS_CELL_LENGTH)
    number = models.CharField(max_length=CLASS_CELL_LENGTH, blank=True)
    """The id that the list gives."""
    email = models.CharField(max_length=CLASS_CELL_LENGTH, blank=True)
    team = models.CharField(max_length=CLASS_CELL_LENGTH, blank=True)
    """Its members open each other's bots, and share their results."""

    class Meta:
        abstract = True

    @property
    def details(self) -> dict[str, str]:
        return {"name": self.name, "number": self.number, "email": self.email, "team": self.team}


class Student(Person):
    """Somebody who is on the class list now."""

    accounts = models.JSONField(default=list, blank=True)
    """Usernames and the like from the list, which tell people apart where it has no ids."""
    secret = models.CharField(max_length=40, unique=True, default=new_link_secret)
    """Of the personal link. Unlike a token it is stored as it is, so that the cards can be printed again."""
    banned = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]

    @property
    def visitor(self) -> str:
        """As `Actor.visitor` and `Bot.owner` have it."""
        return f"{STUDENT}{self.pk}"

    @property
    def link_path(self) -> str:
        return f"/class/{self.secret}"

    @property
    def side(self) -> str:
        """Equal for teammates, and for nobody else."""
        return f"team:{self.team}" if self.team else self.visitor

    def teammates(self) -> list["Student"]:
        """Without those who are banned."""
        others = Student.objects.filter(team=self.team, banned=False).exclude(pk=self.pk)
        return list(others) if self.team else []


def sides() -> dict[str, str]:
    """Each student's `side`, by their `visitor`."""
    return {student.visitor: student.side for student in Student.objects.only("team")}


class RoomCheck(models.Model):
    """A phone that opened the check page, which shows that it reaches the arena at `host`."""

    exported = False

    host = models.CharField(max_length=255)
    ip = models.CharField(max_length=45, unique=True)
    socket_works = models.BooleanField()
    reached_back = models.BooleanField()
    checked_at = models.DateTimeField(auto_now=True)
