"""Checks a bot while holding its claim, so that a check and a match never meet."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from arena.base import limits
from arena.base.actors import Actor
from arena.base.addresses import Address, parse_address, resolve, server_of
from arena.base.errors import Conflict
from arena.core.bots import policy, presence
from arena.core.bots.models import Bot, Kind
from arena.core.events.models import Room, settings_of
from arena.core.matches.leases import borrow_idle, end_expired_leases
from arena.core.matches.models import Claim
from arena.play.checks.report import CheckRecord, examine
from arena.play.checks.trial import Subject
from arena.play.discovery.idle_pings import busy_servers
from games.errors import Refusal
from games.faults import FaultKind
from games.registry import get_game
from games.settings import DEADLINE

# More than a trial in each dialect can take.
DEADLINES_IN_A_CHECK = 18
LONGEST_DEADLINE = 30
SECONDS_TO_WAIT_FOR_A_PING = 4


def check_url(actor: Actor, game: str, url: str, dialect: str = "") -> CheckRecord:
    actor.require_organiser("check a bot by its URL")
    played, address = get_game(game), parse_address(url)
    if dialect and address.dialect and played.read_dialect(dialect) != played.read_dialect(address.dialect):
        raise Refusal(f"The dialect is given twice, as {dialect.strip()} and as #{address.dialect}.")
    dialect = played.read_dialect(dialect or address.dialect)
    return _check(Subject(played, address, dialect, deadline=played.deadline), resolve(address).key)


def check_bot(actor: Actor, bot_id: int) -> CheckRecord:
    bot = policy.own_bot(actor, bot_id, "check it")
    if bot.kind != Kind.HTTP:
        raise Refusal(f"{bot.name} does not listen for HTTP, so it cannot be called. Play a debug match.")
    limits.BOT_CHECKS.spend(actor)
    game = get_game(bot.game)
    settings = game.read_settings(settings_of(Room.get().event, bot.game))
    deadline = min(settings["deadline"], LONGEST_DEADLINE)
    address, dialect = parse_address(bot.url), game.read_dialect(bot.dialect)
    report = _check(Subject(game, address, dialect, bot.pinned_ip, deadline, settings), bot.key)
    unmoved = Bot.objects.filter(pk=bot.pk, url=bot.url)
    if report["calls"][-1]["fault"] == FaultKind.NO_CONNECTION:
        presence.set_online(unmoved, False)
    elif unmoved.exists():
        presence.heard_from({bot.pk: report["latency_ms"]})
        presence.note_move_times({} if report["move_ms"] is None else {bot.pk: report["move_ms"]})
        presence.note_check(unmoved, "" if report["passed"] else report["findings"][0]["name"])
    return report


def _check(subject: Subject, key: str) -> CheckRecord:
    def may_call(address: Address) -> bool:
        return server_of(resolve(address).key) not in busy_servers()

    with claimed(key, DEADLINES_IN_A_CHECK * max(subject.deadline, DEADLINE.default)):
        return examine(subject, may_call)


@contextmanager
def claimed(key: str, seconds: float) -> Iterator[None]:
    end_expired_leases()
    patience = time.monotonic() + SECONDS_TO_WAIT_FOR_A_PING
    while time.monotonic() < patience:
        # A bot under another path of its server may be the same process.
        in_matches = Claim.objects.exclude(match=None).values_list("key", flat=True)
        if server_of(key) in map(server_of, in_matches):
            raise Conflict("That bot is in a match, which this would disturb. Try again afterwards.")
        with borrow_idle([key], seconds) as free:
            if free:
                yield
                return
        time.sleep(0.1)
    raise Conflict("That bot is being checked or asked by somebody else. Try again in a moment.")
