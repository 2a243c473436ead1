"""Who may see, play, enter and manage a bot. No other module decides by a bot's five flags.

| A bot that is | Others see its page | On the roster | Plays for its owner | Its tournaments  |
| ------------- | ------------------- | ------------- | ------------------- | ---------------- |
| unlisted      | no                  | no            | yes                 | keep it          |
| not approved  | no                  | no            | yes                 | keep it          |
| hidden        | no                  | no            | yes                 | keep it, unnamed |
| retired       | yes                 | no            | no                  | withdraw it      |
| banned        | no                  | no            | no                  | withdraw it      |

The organiser counts as the owner of every bot. Other modules only set the flags or show them.
"""

from collections.abc import Collection

from django.db.models import Q

from arena.base.actors import STUDENT, Actor
from arena.base.database import find
from arena.base.errors import Conflict, Forbidden, NotFound
from arena.base.names import same_name
from arena.core.bots.models import Bot, BotQuerySet, Kind
from arena.core.events.models import Event, Room, Student

BANNED, RETIRED, UNLISTED, HIDDEN = Q(banned=True), Q(retired=True), Q(unlisted=True), Q(hidden=True)
BARRED = BANNED | RETIRED
CONCEALED = BANNED | UNLISTED | HIDDEN | Q(approved=False)
UNCLAIMED = Q(found_by_scan=True, owner="")
AWAITING_APPROVAL = Q(approved=False) & ~BARRED


def roster(event: Event | None) -> BotQuerySet:
    """The bots that anyone may see and play, with the house bots."""
    return Bot.objects.filter(Q(kind=Kind.HOUSE) | Q(event=event)).exclude(CONCEALED | RETIRED)


def eligible(event: Event | None) -> BotQuerySet:
    """The bots that may enter the event's tournaments: the roster, and the hidden ones."""
    return roster(event) | active(event).filter(approved=True)


def belongs_to(bot: Bot, event: Event | None) -> bool:
    """House bots, and those known only by a URL, are at home in every event."""
    return not bot.is_remote or bot.unlisted or bot.event == event


def joined(event: Event | None) -> BotQuerySet:
    """The bots that have ever joined the event."""
    return Bot.objects.filter(event=event).exclude(UNLISTED | Q(kind=Kind.HOUSE))


def entered(event: Event | None) -> BotQuerySet:
    """Those of them that still hold a name in it, whether or not the roster shows them."""
    return joined(event).exclude(RETIRED)


def active(event: Event | None) -> BotQuerySet:
    """Those of them that may play."""
    return joined(event).exclude(BARRED)


def claimable(event: Event | None) -> BotQuerySet:
    """Those that are offered to a visitor at their address."""
    return active(event).filter(UNCLAIMED).exclude(HIDDEN)


def known_by_url() -> BotQuerySet:
    return Bot.objects.filter(UNLISTED)


def opponents(game: str, event: Event | None) -> BotQuerySet:
    """The bots that anyone may play right now."""
    ready = roster(event).filter(game=game).ready().order_by("pk")
    return ready.filter(kind=Kind.HOUSE) if event and event.frozen_at else ready


def visible_bot(actor: Actor, bot_id: int) -> Bot:
    bots = Bot.objects.select_related("event").filter(pk=bot_id)
    if bot := (bots if actor.owns(bot_id) else bots.exclude(CONCEALED)).first():
        return bot
    raise NotFound(f"There is no bot {bot_id} on the roster.")


def may_manage(actor: Actor, bot: Bot) -> bool:
    return bot.is_remote and actor.owns(bot.pk) and (actor.is_organiser or not bot.banned)


def own_bot(actor: Actor, bot_id: int, action: str) -> Bot:
    """`action` completes "Only the bot's owner may ..."."""
    actor.require_owner(bot_id, action)
    bot = visible_bot(actor, bot_id)
    if not bot.is_remote:
        raise Conflict(f"{bot.name} is a house bot, which comes with its game and stays as it is.")
    if not may_manage(actor, bot):
        raise Forbidden(f"{bot.name} is banned.")
    return bot


def is_past(bot: Bot, event: Event | None) -> bool:
    """Whether it would have to join again to be on this event's roster."""
    return bot.is_remote and (bot.retired or bot.unlisted or bot.event != event)


def admit(bot: Bot, event: Event | None, *, by_organiser: bool) -> None:
    """Enters it in the event, without saving. It awaits approval if the event asks for that."""
    bot.event, bot.retired, bot.unlisted = event, False, False
    bot.approved = by_organiser or not (event and event.needs_approval)


def has_joined(bot: Bot) -> bool:
    """False for one that is known only because its URL or file was given for a match."""
    return not bot.unlisted


def has_left(bot: Bot) -> bool:
    """By its owner's choice, and not the organiser's."""
    return bot.retired and not bot.banned


def awaits_approval(bot: Bot) -> bool:
    return not bot.approved


def name_is_fixed(actor: Actor, bot: Bot) -> bool:
    """The organiser approved the name with the bot."""
    return bool(bot.approved and bot.event and bot.event.needs_approval and not actor.is_organiser)


def why_barred(bot: Bot) -> str:
    """A sentence if it may not play at all, and otherwise nothing."""
    if bot.banned:
        return f"{bot.name} is banned."
    return f"{bot.name} is retired. Its owner can bring it back on the bot's page." if bot.retired else ""


def playable_bot(actor: Actor, bot_id: int) -> Bot:
    """An owner may pick their bot even while it is offline or off the roster."""
    bot = find(
        (Bot.objects if actor.owns(bot_id) else roster(Room.get().event)).filter(pk=bot_id),
        f"There is no bot number {bot_id} on the roster.",
    )
    if why := why_barred(bot):
        raise Forbidden(why)
    if not actor.owns(bot.pk) and (bot.working or not bot.online):
        raise Conflict(f"{bot.name} is {'being worked on' if bot.working else 'offline'}. Pick another bot.")
    return bot


def check_match(actor: Actor, bots: Collection[Bot]) -> None:
    """Refuses a casual match that the actor may not have. Call it in `exclusive()`, or a ban could slip between."""
    remote = [bot for bot in bots if bot.is_remote]
    borrowed = [bot for bot in remote if not actor.owns(bot.pk)]
    if borrowed and Room.get().frozen:
        raise Conflict(
            f"{borrowed[0].name} is out of reach while the standings are frozen: whether it is busy would give "
            "them away. Play a house bot, or your own."
        )
    if barred := Bot.objects.filter(BARRED, pk__in=[bot.pk for bot in remote]).first():
        raise Forbidden(why_barred(barred))
    if len(borrowed) == len(remote):
        require_guest_play(actor)


def require_guest_play(actor: Actor) -> None:
    """For any play without a bot of the actor's own."""
    if not actor.is_organiser and not Room.get().guest_play:
        raise Forbidden("The organiser has closed guest play.")


def needs_no_door_code(actor: Actor, event: Event | None) -> bool:
    """The organiser, the class, and the owners of this event's bots, unless they are banned."""
    if actor.is_organiser or actor.is_student:
        return not is_banned_student(actor)
    return bool(actor.bot_ids) and active(event).filter(pk__in=actor.bot_ids).exists()


def is_banned_student(actor: Actor) -> bool:
    return (
        actor.is_student
        and Student.objects.filter(pk=actor.visitor.removeprefix(STUDENT), banned=True).exists()
    )


def check_sign_up(bot: Bot, event: Event | None) -> None:
    if not eligible(event).contains(bot):
        why = "is not on this event's roster" if bot.approved else "waits for the organiser's approval"
        raise Forbidden(f"{bot.name} {why}.")


def check_name(actor: Actor, bot: Bot) -> None:
    """Refuses a name that another bot of its game and event has, or one that looks the same."""
    others = Bot.objects.filter(kind=Kind.HOUSE) | entered(bot.event)
    for pk, name in others.filter(game=bot.game).exclude(pk=bot.pk).values_list("pk", "name"):
        if same_name(name, bot.name):
            if pk in actor.bot_ids:
                raise Conflict(f"You already have a bot named {name}. It is in the lobby, under Your bots.")
            raise Conflict(
                f"The name {name} is taken. Pick another, or if that bot is yours, sign in as its owner."
            )


def check_address(bot: Bot, key: str) -> BotQuerySet:
    """Refuses if another's bot is where `bot` wants to be. Gives those that the scan found there, with no owner."""
    there = joined(bot.event).filter(game=bot.game, key=key).exclude(pk=bot.pk)
    if any_banned(there):
        raise Forbidden("The bot at that address is banned.")
    if holder := there.exclude(RETIRED | UNCLAIMED).first():
        raise Conflict(
            f"{holder.shown_name} is already at that address. If it is yours, sign in with its token, which the "
            "organiser can reissue. If not, use another port."
        )
    return there.exclude(RETIRED)


def any_banned(bots: BotQuerySet) -> bool:
    return bots.filter(BANNED).exists()
