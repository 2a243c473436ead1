"""Registering a bot, and what its owner may change afterwards. None of it touches the bot's record."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from arena.base import limits
from arena.base.actors import Actor
from arena.base.addresses import parse_address
from arena.base.bus import feeds
from arena.base.bus.feeds import Topic
from arena.base.database import exclusive
from arena.base.errors import Conflict, Forbidden
from arena.base.names import read_name
from arena.core.accounts.tokens import issue_owner_token
from arena.core.bots import policy, presence, versions
from arena.core.bots.models import Bot, Kind
from arena.core.events.models import Room
from arena.core.matches.lifecycle import forfeit, void_matches
from arena.core.matches.models import Claim, Match
from arena.features.joining import admission
from arena.features.joining.guard import Place, callable_ip, read_place
from arena.play.discovery.operations import recheck_wanted
from games.errors import Refusal, unknown
from games.registry import get_game

KINDS = (Kind.SOCKET, Kind.HTTP)


def register(
    actor: Actor, name: str, game: str, kind: str = "", url: str = "", dialect: str = ""
) -> tuple[Bot, str]:
    """The bot and its token. A bot that the scan found at `url` is claimed, and keeps its record."""
    limits.REGISTRATIONS.spend(actor)
    bot = Bot(name=read_name(name), game=get_game(game).slug, code_in_browser=False)
    place = _read_connection(actor, kind, url)
    with exclusive():
        room = Room.get()
        bot.event = room.event
        if found := place and policy.check_address(bot, place.key).first():
            admission.check_owner(actor, room)
            bot = found
            if not policy.name_is_fixed(actor, bot):
                _rename(actor, bot, name)
        else:
            _admit(actor, bot, room)
        _connect(bot, place, dialect)
        bot.owner, bot.owner_ip = actor.visitor or "organiser", "" if actor.is_organiser else actor.ip
        _save(bot)
        return bot, issue_owner_token(bot)


def claimable(actor: Actor) -> list[Bot]:
    """The bots without an owner that the scan found at this visitor's address."""
    ip = callable_ip(actor)
    found = policy.claimable(Room.get().event).filter(url__contains=ip)
    return [bot for bot in found.order_by("pk") if parse_address(bot.url).host == ip] if ip else []


def claim(actor: Actor, bot_id: int) -> tuple[Bot, str]:
    for bot in claimable(actor):
        if bot.pk == bot_id:
            return register(actor, bot.name, bot.game, Kind.HTTP, bot.url, bot.dialect)
    raise Forbidden("You can claim only a bot that the scan found at your address, and that has no owner.")


def edit(
    actor: Actor,
    bot_id: int,
    *,
    name: str | None = None,
    dialect: str | None = None,
    working: bool | None = None,
    in_editor: bool | None = None,
) -> Bot:
    """Changes what is given."""
    with changing(actor, bot_id, "edit it") as bot:
        if name is not None:
            _rename(actor, bot, name)
        if dialect is not None:
            bot.dialect = get_game(bot.game).read_dialect(dialect)
        if working is not None:
            bot.working = working
        if in_editor is not None:
            bot.in_editor = in_editor
    return bot


def move(actor: Actor, bot_id: int, kind: str = "", url: str = "") -> Bot:
    """To another address, or between listening and connecting out."""
    policy.own_bot(actor, bot_id, "move it")
    limits.REGISTRATIONS.spend(actor)
    place = _read_connection(actor, kind, url)
    with changing(actor, bot_id, "move it") as bot:
        stays = place.key == bot.key if place else bot.kind == Kind.SOCKET
        # The match has claimed the bot by its old address, so at a new one a second match could claim it too.
        if not stays and Claim.objects.filter(key=bot.key, match__isnull=False).exists():
            raise Conflict(f"{bot.name} is in a match. Stop that or let it end, then move it.")
        if place:
            _retire_duplicates(place.key, bot)
        _connect(bot, place, "")
    return bot


def declare_version(actor: Actor, bot_id: int, after: int | None = None) -> Bot:
    """Later matches count towards a new rating. With `after`, asking twice declares one version."""
    with changing(actor, bot_id, "declare a new version") as bot:
        if after in (None, bot.version):
            versions.advance(bot)
    return bot


def retire(actor: Actor, bot_id: int) -> Bot:
    """It forfeits the matches that it has begun. Its tournaments withdraw it by themselves."""
    with changing(actor, bot_id, "retire it") as bot:
        bot.retired = True
        forfeit(Match.unfiltered.all(), bot.pk, "it was retired")
        void_matches(Match.objects.open().played_by(bot.pk).filter(rated=False), "A bot in it was retired.")
    return bot


def rejoin(actor: Actor, bot_id: int) -> Bot:
    """Brings a retired bot, or one from an earlier event, on to today's roster, on the terms of a new one."""
    with changing(actor, bot_id, "bring it back") as bot:
        if policy.is_past(bot, (room := Room.get()).event):
            bot.event = room.event
            if bot.kind == Kind.HTTP:
                _retire_duplicates(bot.key, bot)
            _admit(actor, bot, room)
    return bot


def why_not_rejoin(actor: Actor, bot: Bot) -> str:
    """So that a page offers no button that would be refused."""
    try:
        admission.check_entry(actor, Room.get(), bot.game)
    except Refusal as refusal:
        return str(refusal)
    return ""


def _admit(actor: Actor, bot: Bot, room: Room) -> None:
    admission.check_entry(actor, room, bot.game)
    policy.admit(bot, room.event, by_organiser=actor.is_organiser)
    policy.check_name(actor, bot)


def _read_connection(actor: Actor, kind: str, url: str) -> Place | None:
    """`None` for a bot that connects out."""
    chosen = kind.strip().lower() or (Kind.HTTP if url.strip() else Kind.SOCKET)
    if chosen not in KINDS:
        raise unknown("kind of bot", kind, KINDS)
    if chosen == Kind.SOCKET and url.strip():
        raise Refusal("A bot that connects out has no URL. Leave it out, or give the kind http.")
    return read_place(actor, url) if chosen == Kind.HTTP else None


def _connect(bot: Bot, place: Place | None, dialect: str) -> None:
    before = bot.kind, bot.url, bot.pinned_ip
    if typed := dialect.strip() or (place and place.address.dialect):
        bot.dialect = get_game(bot.game).read_dialect(typed)
    if place:
        bot.kind, bot.url, bot.key, bot.pinned_ip = Kind.HTTP, place.address.url, place.key, place.pinned_ip
    else:
        bot.kind, bot.url, bot.pinned_ip = Kind.SOCKET, "", ""
    if before[:2] != (bot.kind, bot.url) or before[2] not in ("", bot.pinned_ip):
        presence.start_unheard(bot).fresh_connections = False


def _rename(actor: Actor, bot: Bot, typed: str) -> None:
    if (name := read_name(typed)) == bot.name:
        return
    if policy.name_is_fixed(actor, bot):
        raise Forbidden(f"The organiser approved it as {bot.name}, so only they may rename it.")
    if bot.event and bot.event.entries_closed and not actor.is_organiser:
        raise Forbidden("Names were fixed when the countdown ended. The organiser can still rename it.")
    bot.name = name
    policy.check_name(actor, bot)


def _retire_duplicates(key: str, bot: Bot) -> None:
    """The scan may have seen the bot at its new address before its owner said so."""
    policy.check_address(bot, key).update(retired=True)


@contextmanager
def changing(actor: Actor, bot_id: int, action: str) -> Iterator[Bot]:
    with exclusive():
        bot = policy.own_bot(actor, bot_id, action)
        yield bot
        _save(bot)


def _save(bot: Bot) -> None:
    bot.save()
    feeds.changed(Topic.BOTS, Topic.BOT.of(bot.pk))
    if bot.kind == Kind.HTTP and not bot.online:
        transaction.on_commit(recheck_wanted.set)
