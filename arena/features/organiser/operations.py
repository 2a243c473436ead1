"""What the organiser does with events and with the room's switches."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.db.models import Q
from django.utils import timezone

from arena.base.actors import Actor
from arena.base.bus import feeds
from arena.base.bus.feeds import Topic
from arena.base.database import exclusive
from arena.base.errors import Conflict
from arena.base.limits import TITLE_LENGTH
from arena.base.names import printable
from arena.core.bots import policy
from arena.core.bots.models import Bot, BotQuerySet, Kind
from arena.core.events.address import read_host
from arena.core.events.models import Event, Room, find_event
from arena.core.events.presets import read_preset, settings_in
from arena.core.matches.models import Match
from arena.core.tournaments.models import BEFORE_START, UNDER_WAY, Stage, Tournament
from arena.core.tournaments.scheduling import end_early, set_stage
from arena.features.organiser.models import FormerEntry
from games.errors import Refusal
from games.registry import get_game
from games.settings import Setting

MINUTES = Setting("minutes", "Minutes from now", 120, 0.1, 30 * 24 * 60, whole=False)
ENTRIES = Setting("entries_per_owner", "Bots per owner", 1, 1, 1000)


def open_event(actor: Actor, details: Mapping[str, Any], *, bring_along: bool = False) -> Event:
    """It becomes the current one. `bring_along` takes in the present bots and unstarted tournaments of its game."""
    actor.require_organiser("create an event")
    event = Event()
    _apply(event, {"name": "", **details})
    with exclusive():
        event.save()
        if bring_along:
            earlier = Room.get().event
            bots = Bot.objects.filter(event=earlier, game=event.game)
            _move(bots.exclude(policy.UNLISTED).exclude(kind=Kind.HOUSE), event)
            Tournament.objects.filter(event=earlier, game=event.game, status__in=BEFORE_START).update(
                event=event
            )
        set_room(actor, {"event": event.pk, "registration_open": True})
    return event


def edit_event(actor: Actor, event_id: int, changes: Mapping[str, Any]) -> Event:
    actor.require_organiser("edit an event")
    with exclusive():
        event = find_event(event_id)
        _apply(event, changes)
        event.save()
        tell_the_room()
    return event


def delete_event(actor: Actor, event_id: int) -> None:
    actor.require_organiser("delete an event")
    with exclusive():
        event = find_event(event_id)
        if holds_records(event):
            raise Conflict(f"{event.name} has bots, matches or tournaments, and stays as their record.")
        event.delete()
        tell_the_room()


def set_room(actor: Actor, changes: Mapping[str, Any]) -> Room:
    actor.require_organiser("change the room")
    with exclusive():
        room = Room.get()
        if "event" in changes:
            earlier, room.event = room.event, find_event(changes["event"]) if changes["event"] else None
            if room.event and room.event.is_demo:
                raise Conflict("A demo cannot be the current event.")
            _leave_other_events(room.event)
            if earlier and earlier != room.event:
                room.announcement = ""
                feeds.changed(Topic.ANNOUNCEMENT)
                if earlier.seconds_left:
                    earlier.set_countdown(None)
                    earlier.save()
        if "advertised_host" in changes:
            room.advertised_host = read_host(changes["advertised_host"])
        room.registration_open = changes.get("registration_open", room.registration_open)
        room.guest_play = changes.get("guest_play", room.guest_play)
        room.save()
        tell_the_room()
    return room


def bots_of(event: Event | None) -> BotQuerySet:
    """With those that have since been taken along to another."""
    return Bot.objects.filter(
        Q(event=event) | Q(pk__in=FormerEntry.objects.filter(event=event).values("bot"))
    )


def holds_records(event: Event) -> bool:
    return (
        bots_of(event).exists() or event.tournaments.exists() or Match.unfiltered.filter(event=event).exists()
    )


def has_been_played(event: Event) -> bool:
    return event.pk is not None and Match.unfiltered.filter(event=event, game=event.game).exists()


def tell_the_room() -> None:
    feeds.changed(Topic.ROOM, Topic.BOTS, Topic.MATCHES, Topic.TOURNAMENTS, Topic.RATINGS)


def _leave_other_events(event: Event | None) -> None:
    """Ends what would go on unseen in other events, and takes back this event's bots from them."""
    unseen = Tournament.objects.exclude(event=event).filter(command_lease=None)
    for tournament in unseen.filter(status__in=UNDER_WAY):
        if tournament.format_class.is_practice:
            end_early(tournament, Stage.FINISHED, "The ladder ended with its event.")
    for tournament in unseen.filter(status__in=[Stage.SIGN_UP, Stage.READY_CHECK]):
        set_stage(tournament, Stage.DRAFT, "Its event was closed before it started.")
    if event:
        _move(Bot.objects.filter(former_entries__event=event).exclude(event=event), event)


def _move(bots: BotQuerySet, event: Event) -> None:
    leaving = bots.exclude(event=None).values_list("pk", "event")
    FormerEntry.objects.bulk_create(
        [FormerEntry(bot_id=pk, event_id=left) for pk, left in leaving], ignore_conflicts=True
    )
    bots.update(event=event)


def _apply(event: Event, changes: Mapping[str, Any]) -> None:
    if "game" in changes or "settings" in changes or "preset" in changes:
        game = get_game(changes.get("game", event.game))
        if game.slug != event.game and has_been_played(event):
            raise Conflict(
                f"{event.game_title} has been played in {event.name}. Open a new event for {game.title}."
            )
        kept = event.settings if game.slug == event.game else {}
        event.game = game.slug
        if preset := changes.get("preset"):
            event.settings = read_preset(game, preset)
            event.settings = settings_in(event, game, changes.get("settings", {}))
        else:
            event.settings = game.read_settings(changes.get("settings", kept))
    if "name" in changes:
        event.name = printable(changes["name"] or "") or f"{event.game_title} afternoon"
        if len(event.name) > TITLE_LENGTH:
            raise Refusal(f"An event's name has at most {TITLE_LENGTH} characters, not {len(event.name)}.")
    if "minutes" in changes:
        minutes = changes["minutes"]
        event.set_countdown(
            None if minutes is None else timezone.now() + timedelta(minutes=MINUTES.read(minutes))
        )
    if "entries_per_owner" in changes:
        most = changes["entries_per_owner"]
        event.entries_per_owner = None if most is None else int(ENTRIES.read(most))
    event.needs_approval = changes.get("needs_approval", event.needs_approval)
    event.scouting_open = changes.get("scouting_open", event.scouting_open)
