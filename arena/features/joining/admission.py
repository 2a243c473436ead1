"""Who gets on the roster, under which name and at which address. Call these inside `exclusive()`."""

from django.db.models import Q

from arena.base import limits
from arena.base.actors import Actor
from arena.base.errors import Conflict, Forbidden, TooMany
from arena.core.bots import policy
from arena.core.bots.models import Bot
from arena.core.events.models import Event, Room
from games.registry import get_game

NEEDS_A_LINK = "This arena is for a class. Open your personal link to enter a bot."
UNCLAIMED = Q(found_by_scan=True, owner="") & ~policy.BANNED


def why_closed(actor: Actor, room: Room) -> str:
    """A sentence if the actor may enter no bot now, and otherwise nothing."""
    if actor.is_organiser:
        return ""
    if not room.registration_open:
        return "The organiser has closed registration."
    if not room.takes_entries:
        return "Entries closed when the countdown ended."
    return NEEDS_A_LINK if room.class_only and not actor.is_student else ""


def check_rename(actor: Actor, bot: Bot) -> None:
    if bot.event and bot.event.entries_closed and not actor.is_organiser:
        raise Forbidden("Names were fixed when the countdown ended. The organiser can still rename it.")


def check_room(actor: Actor, room: Room, game: str) -> None:
    if actor.is_organiser:
        return
    if why := why_closed(actor, room):
        raise Forbidden(why)
    if room.event and room.event.game != game:
        raise Forbidden(f"{room.event.name} is for {get_game(room.event.game).title} bots.")


def check_owner(actor: Actor, event: Event | None) -> None:
    """A student is known by their link. Anyone else is known by address too, since a cookie is easily dropped."""
    if actor.is_organiser:
        return
    if policy.is_banned_student(actor):
        raise Forbidden("The organiser has banned you from this arena.")
    if Room.get().class_only and not actor.is_student:
        raise Forbidden(NEEDS_A_LINK)
    who = "you" if actor.is_student else "you or your address"
    theirs = Q(pk__in=actor.bot_ids)
    if actor.visitor:
        theirs |= Q(owner=actor.visitor)
    if actor.ip and not actor.is_student:
        theirs |= Q(owner_ip=actor.ip)
    if Bot.objects.filter(theirs, policy.BANNED, event=event).exists():
        raise Forbidden(f"A bot from {who} was banned here. Ask the organiser to add this one.")
    most = (event and event.entries_per_owner) or limits.BOTS_PER_OWNER
    if policy.entered(event).filter(theirs).count() >= most:
        error = TooMany if most == limits.BOTS_PER_OWNER else Forbidden
        raise error(
            f"Each owner may enter {most} {'bot' if most == 1 else 'bots'}, and {who} have done so. "
            "Retire one, or ask the organiser to add this one."
        )


def unclaimed_at(key: str, bot: Bot) -> list[Bot]:
    """What the scan found where `bot` wants to be. Refuses if anybody else's bot is there."""
    there = Bot.objects.filter(event=bot.event, game=bot.game, key=key).exclude(
        policy.UNLISTED | Q(pk=bot.pk)
    )
    if there.filter(policy.BANNED).exists():
        raise Forbidden("The bot at that address is banned.")
    if holder := there.exclude(policy.RETIRED | UNCLAIMED).first():
        raise Conflict(
            f"{holder.shown_name} is already at that address. If it is yours, sign in with its token, which the "
            "organiser can reissue. If not, use another port."
        )
    return list(there.filter(UNCLAIMED & ~policy.RETIRED).order_by("pk"))
