"""Who may enter a bot. Call these inside `exclusive()`."""

from django.db.models import Q

from arena.base import limits
from arena.base.actors import Actor
from arena.base.errors import Forbidden, TooMany
from arena.core.bots import policy
from arena.core.events.models import Room
from games.registry import get_game

NEEDS_A_LINK = "This arena is for a class. Open your personal link to enter a bot."


def why_closed(actor: Actor, room: Room) -> str:
    """A sentence if the actor may enter no bot now, and otherwise nothing."""
    if actor.is_organiser:
        return ""
    if not room.registration_open:
        return "The organiser has closed registration."
    if not room.takes_entries:
        return "Entries closed when the countdown ended."
    return NEEDS_A_LINK if room.class_only and not actor.is_student else ""


def check_entry(actor: Actor, room: Room, game: str) -> None:
    check_owner(actor, room)
    if why := why_closed(actor, room):
        raise Forbidden(why)
    if room.event and room.event.game != game and not actor.is_organiser:
        raise Forbidden(f"{room.event.name} is for {get_game(room.event.game).title} bots.")


def check_owner(actor: Actor, room: Room) -> None:
    """A student is known by their link. Anyone else is known by address too, since a cookie is easily dropped."""
    if actor.is_organiser:
        return
    if policy.is_banned_student(actor):
        raise Forbidden("The organiser has banned you from this arena.")
    if room.class_only and not actor.is_student:
        raise Forbidden(NEEDS_A_LINK)
    who = "you" if actor.is_student else "you or your address"
    theirs = Q(pk__in=actor.bot_ids)
    if actor.visitor:
        theirs |= Q(owner=actor.visitor)
    if actor.ip and not actor.is_student:
        theirs |= Q(owner_ip=actor.ip)
    if policy.any_banned(policy.joined(room.event).filter(theirs)):
        raise Forbidden(f"A bot from {who} was banned here. Ask the organiser to add this one.")
    most = (room.event and room.event.entries_per_owner) or limits.BOTS_PER_OWNER
    if policy.entered(room.event).filter(theirs).count() >= most:
        error = TooMany if most == limits.BOTS_PER_OWNER else Forbidden
        raise error(
            f"Each owner may enter {most} {'bot' if most == 1 else 'bots'}, and {who} have done so. "
            "Retire one, or ask the organiser to add this one."
        )
