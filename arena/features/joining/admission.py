"""Who gets on the roster, under which name and at which address. Call these inside `exclusive()`."""

from django.db.models import Q

from arena.base import limits
from arena.base.actors import Actor
from arena.base.errors import Conflict, Forbidden, TooMany
from arena.core.bots import policy
from arena.core.bots.models import Bot
from arena.core.events.models import Event, Room
from games.registry import get_game

UNCLAIMED = Q(found_by_scan=True, owner="") & ~policy.BANNED


def check_room(actor: Actor, room: Room, game: str) -> None:
    if actor.is_organiser:
        return
    if not room.registration_open:
        raise Forbidden("The organiser has closed registration.")
    if room.event and room.event.game != game:
        raise Forbidden(f"{room.event.name} is for {get_game(room.event.game).title} bots.")


def check_owner(actor: Actor, event: Event | None) -> None:
    """An owner is known by address as well as by browser, since a cookie is easily dropped."""
    if actor.is_organiser:
        return
    theirs = Q(pk__in=actor.bot_ids)
    if actor.visitor:
        theirs |= Q(owner=actor.visitor)
    if actor.ip:
        theirs |= Q(owner_ip=actor.ip)
    if Bot.objects.filter(theirs, policy.BANNED, event=event).exists():
        raise Forbidden("A bot from you or your address was banned here. Ask the organiser to add this one.")
    most = (event and event.entries_per_owner) or limits.BOTS_PER_OWNER
    if policy.entered(event).filter(theirs).count() >= most:
        error = TooMany if most == limits.BOTS_PER_OWNER else Forbidden
        raise error(
            f"Each owner may enter {most} {'bot' if most == 1 else 'bots'}, and you or your address have done so. "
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
