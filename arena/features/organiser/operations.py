"""What the organiser does with events and with the room's switches."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.db.models import Q
from django.utils import timezone

from arena.base import bus
from arena.base.actors import Actor
from arena.base.bus import feeds
from arena.base.bus.feeds import Topic
from arena.base.bus.messages import Announced
from arena.base.database import exclusive
from arena.base.errors import Conflict
from arena.base.limits import ANNOUNCEMENT_LENGTH, TITLE_LENGTH
from arena.base.names import printable
from arena.core.bots import policy
from arena.core.bots.models import Bot, BotQuerySet
from arena.core.events.address import read_host
from arena.core.events.models import Event, Room, find_event
from arena.core.events.presets import for_language_models, settings_in
from arena.core.matches.models import Match
from arena.core.tournaments.models import BEFORE_START, OVER, UNDER_WAY, Stage, Tournament
from arena.core.tournaments.scheduling import end_early, set_stage
from arena.features.organiser.models import FormerEntry
from games.errors import Refusal
from games.registry import get_game
from games.settings import Setting

MINUTES = Setting("minutes", "Minutes from now", 120, 0.1, 30 * 24 * 60, whole=False)
ENTRIES = Setting("entries_per_owner", "Bots per owner", 1, 1, 1000)


@contextmanager
def organising(actor: Actor, action: str) -> Iterator[None]:
    """A transaction that only the organiser may make. Afterwards the room's live pages are read again."""
    actor.require_organiser(action)
    with exclusive():
        yield
        feeds.changed(Topic.ROOM, Topic.BOTS, Topic.MATCHES, Topic.TOURNAMENTS, Topic.RATINGS)


def open_event(actor: Actor, details: Mapping[str, Any], *, bring_along: bool = False) -> Event:
    """It becomes the current one. `bring_along` takes in the present bots and unstarted tournaments of its game."""
    with organising(actor, "create an event"):
        event = _save(Event(), {"name": "", **details})
        if bring_along:
            earlier = Room.get().event
            _move(policy.joined(earlier).filter(game=event.game), event)
            unstarted = Tournament.objects.filter(event=earlier, game=event.game, status__in=BEFORE_START)
            unstarted.update(event=event)
        set_room(actor, {"event": event.pk, "registration_open": True})
    return event


def edit_event(actor: Actor, event_id: int, changes: Mapping[str, Any]) -> Event:
    with organising(actor, "edit an event"):
        return _save(find_event(event_id), changes)


def delete_event(actor: Actor, event_id: int) -> None:
    with organising(actor, "delete an event"):
        event = find_event(event_id)
        if holds_records(event):
            raise Conflict(f"{event.name} has bots, matches or tournaments, and stays as their record.")
        event.delete()


def set_room(actor: Actor, changes: Mapping[str, Any]) -> None:
    """`changes` has new values for fields of the room, with an event given by its id."""
    with organising(actor, "change the room"):
        room = Room.get()
        for field, value in changes.items():
            if field == "event":
                _switch_event(room, find_event(value) if value else None)
            else:
                setattr(room, field, read_host(value) if field == "advertised_host" else value)
        room.save()
        feeds.changed(Topic.ANNOUNCEMENT)


def announce(actor: Actor, typed: str) -> str:
    """To every page, the wall and every connected bot. An empty line takes it down."""
    line, before = printable(typed), Room.get().announcement
    if len(line) > ANNOUNCEMENT_LENGTH:
        raise Refusal(f"An announcement has at most {ANNOUNCEMENT_LENGTH} characters, not {len(line)}.")
    set_room(actor, {"announcement": line})
    if line and line != before:
        bus.to_web(Announced(line))
    return line


def belonged_to(event: Event | None) -> Q:
    """Its bots, with those that have since been taken along to another."""
    return Q(event=event) | Q(pk__in=FormerEntry.objects.filter(event=event).values("bot"))


def holds_records(event: Event) -> bool:
    records = Bot.objects.filter(belonged_to(event)), event.tournaments, Match.unfiltered.filter(event=event)
    return any(rows.exists() for rows in records)


def has_been_played(event: Event) -> bool:
    return event.pk is not None and Match.unfiltered.filter(event=event, game=event.game).exists()


def _switch_event(room: Room, event: Event | None) -> None:
    """Ends what would go on unseen in other events, and takes back this event's bots from them."""
    if event and event.is_demo:
        raise Conflict("A demo cannot be the current event.")
    if room.event and room.event != event:
        room.announcement = ""
        if room.event.seconds_left:
            _save(room.event, {"minutes": None})
    room.event = event
    for tournament in (
        Tournament.objects.exclude(event=event).exclude(status__in=OVER).filter(command_lease=None)
    ):
        if tournament.status in UNDER_WAY and tournament.format_class.is_practice:
            end_early(tournament, Stage.FINISHED, "The ladder ended with its event.")
        elif tournament.status in (Stage.SIGN_UP, Stage.READY_CHECK):
            set_stage(tournament, Stage.DRAFT, "Its event was closed before it started.")
    if event:
        _move(Bot.objects.filter(former_entries__event=event).exclude(event=event), event)


def _move(bots: BotQuerySet, event: Event) -> None:
    leaving = bots.exclude(event=None).values_list("pk", "event")
    FormerEntry.objects.bulk_create(
        [FormerEntry(bot_id=pk, event_id=left) for pk, left in leaving], ignore_conflicts=True
    )
    bots.update(event=event)


def _save(event: Event, changes: Mapping[str, Any]) -> Event:
    if "game" in changes or "settings" in changes or "preset" in changes:
        game = get_game(changes.get("game", event.game))
        if game.slug != event.game and has_been_played(event):
            raise Conflict(f"{event} has played {event.game_title}. Open a new event for {game.title}.")
        if changes.get("preset"):
            event.settings = for_language_models(game)
        elif game.slug != event.game or "settings" in changes:
            event.settings = {}
        event.game = game.slug
        event.settings = settings_in(event, game, changes.get("settings", {}))
    if "name" in changes:
        event.name = printable(changes["name"] or "") or f"{event.game_title} afternoon"
        if len(event.name) > TITLE_LENGTH:
            raise Refusal(f"An event's name has at most {TITLE_LENGTH} characters, not {len(event.name)}.")
    if "minutes" in changes:
        minutes = changes["minutes"]
        # A plan belongs to one countdown: it stays only while that is moved to another time.
        if minutes is None or not event.seconds_left:
            event.closes_entries, event.starts = False, None
        event.ends_at = None if minutes is None else timezone.now() + timedelta(minutes=MINUTES.read(minutes))
    if "entries_per_owner" in changes:
        most = changes["entries_per_owner"]
        event.entries_per_owner = None if most is None else int(ENTRIES.read(most))
    event.needs_approval = changes.get("needs_approval", event.needs_approval)
    event.scouting_open = changes.get("scouting_open", event.scouting_open)
    event.save()
    return event
