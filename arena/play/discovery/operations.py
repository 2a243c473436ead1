"""The shared scan, the background check of which bots are online, and adding a bot by its URL."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from django.db import connection, transaction
from django.utils import timezone

from arena.base.actors import Actor
from arena.base.addresses import Address, parse_address, resolve, server_of
from arena.base.bus import feeds
from arena.base.bus.feeds import Topic
from arena.base.database import exclusive, in_background
from arena.base.limits import NAME_LENGTH
from arena.base.names import listed, read_name
from arena.base.records import Record
from arena.core.bots import policy, presence
from arena.core.bots.models import Bot, Kind
from arena.core.events.models import Room
from arena.core.matches.leases import LeaseLost
from arena.play.discovery.idle_pings import ping_idle
from arena.play.discovery.models import Scan
from arena.play.discovery.ping import games_with_about
from arena.play.discovery.pinging import PingResult, Target
from arena.play.discovery.presence import by_target, recheck, record, watched_bots
from arena.play.discovery.roster import enrol, follow_moves
from arena.play.discovery.scanning import SECONDS_TO_ANSWER, NetworkScan, game_in_hand, what_to_check
from games.errors import Refusal
from games.registry import all_games, get_game

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_RECHECKS = 3

recheck_wanted = threading.Event()
"""Starts the next check now, so that a bot that has just joined shows as online sooner."""


class ScanRecord(Record):
    status: str
    probed: int
    total: int
    found: int
    networks: list[str]
    advice: list[str]


def scan_state() -> ScanRecord:
    scan = Scan.get()
    status = Scan.Status.IDLE if scan.status == Scan.Status.SCANNING and not scan.running else scan.status
    advice = [scan.problem] if scan.problem else []
    if status in (Scan.Status.DONE, Scan.Status.OFF) and not scan.found and not advice:
        advice = what_to_check(scan.networks, game_in_hand())
    return ScanRecord(scan, status=status, advice=advice)


def start_scan() -> None:
    """Returns at once. If a scan is under way, one more follows it, however often it is asked for."""
    with exclusive():
        if Scan.get().running:
            Scan.objects.update(again=True)
            return
        scan = Scan(pk=1)
        try:
            search = NetworkScan(game_in_hand())
            scan.networks = search.networks
            scan.status = Scan.Status.SCANNING if search.networks else Scan.Status.OFF
        except Refusal as refusal:
            logger.error("%s", refusal)
            scan.status, scan.problem = Scan.Status.FAILED, str(refusal)
        scan.save()
        feeds.changed(Topic.SCAN)
        if scan.running:
            transaction.on_commit(lambda: in_background(lambda: _scan(search)))


def start_discovery() -> None:
    """Scans, and then re-checks bots for as long as the server runs."""
    # The previous server may have been stopped in the middle of a scan.
    Scan.objects.all().delete()
    start_scan()
    in_background(_keep_rechecking)


def add_by_url(actor: Actor, url: str, game: str = "", name: str = "", *, offline: bool = False) -> list[Bot]:
    """A bot for each game that its `/ping` names, or for the game given. One added before is updated.

    With `offline`, a bot of the given game is added even if nothing listens there yet.
    """
    actor.require_organiser("add a bot by its URL")
    address = parse_address(url)
    name = name.strip() and read_name(name)
    slug = game.strip() and get_game(game).slug
    games = games_with_about([slug] if slug else all_games())
    target = Target(replace(address, dialect=""), server_of(resolve(address).key), games=games)
    result = next((results[0] for results in list(ping_idle([target], SECONDS_TO_ANSWER))), None)
    stated = result.ping.games if result and result.ping else {}
    if result and not result.connected and not (offline and slug):
        raise Refusal(f"{address.url} does not answer. Start the bot, and check its address and firewall.")
    if slug and stated and slug not in stated and result and result.ping and not result.ping.assumed:
        titles = listed([get_game(each).title for each in stated])
        raise Refusal(f"The bot at {address.url} says that it plays {titles}, not {get_game(slug).title}.")
    places = {slug: stated.get(slug, address)} if slug else stated
    if not places:
        why = "names no game at /ping" if result else "is in a match"
        raise Refusal(f"{address.url} {why}. To add it anyway, say which it plays: {', '.join(all_games())}.")
    speakers = [each for each in places if address.dialect in get_game(each).protocol.dialects]
    if address.dialect and not speakers:
        get_game(next(iter(places))).read_dialect(address.dialect)
    keys = {each: resolve(place).key for each, place in places.items()}
    with exclusive():
        bots = [
            _add(each, place, keys[each], name, address.dialect if each in speakers else "", result)
            for each, place in places.items()
        ]
    feeds.changed(Topic.BOTS)
    return bots


def _add(game: str, address: Address, key: str, name: str, dialect: str, result: PingResult | None) -> Bot:
    bot = watched_bots().filter(game=game, key=key).first() or Bot(kind=Kind.HTTP, game=game, key=key)
    if result and result.ping:
        bot.name, bot.ping_id = bot.name or result.ping.name, result.ping.id
    bot.name = name or bot.name or f"{address.host}:{address.port}{address.path}"[:NAME_LENGTH]
    bot.dialect, bot.url, bot.found_by_scan = dialect or bot.dialect, address.url, False
    policy.admit(bot, Room.get().event, by_organiser=True)
    bot.save()
    if result and result.connected:
        presence.heard_from({bot.pk: result.latency_ms})
    elif result:
        presence.set_online(Bot.objects.filter(pk=bot.pk), False)
    return Bot.objects.get(pk=bot.pk)


@contextmanager
def _errors_logged() -> Iterator[None]:
    try:
        yield
    except LeaseLost:
        pass  # The machine slept, and what was heard before is out of date.
    except Exception:
        logger.exception("Looking for bots failed")
        connection.close()


@_errors_logged()
def _scan(search: NetworkScan) -> None:
    def report(**changes: object) -> None:
        progress = {"probed": search.probed, "total": search.total, "found": len(search.players)}
        Scan.objects.update(reported_at=timezone.now(), **progress, **changes)
        feeds.changed(Topic.SCAN)

    outcome = {"status": Scan.Status.FAILED, "problem": "The scan was interrupted. Try again."}
    try:
        known = by_target(watched_bots())
        for results, players in search.run():
            record(results, known)
            enrol(players)
            report()
        follow_moves(search.players)
        outcome = {"status": Scan.Status.DONE, "problem": search.problem}
    finally:
        with exclusive():
            report(**outcome)
            if Scan.get().again:
                start_scan()


def _keep_rechecking() -> None:
    scanned_for = game_in_hand()
    while True:
        recheck_wanted.wait(SECONDS_BETWEEN_RECHECKS)
        recheck_wanted.clear()
        with _errors_logged():
            before, scanned_for = scanned_for, game_in_hand()
            # No earlier scan has tried the ports of an event's new game.
            if scanned_for and scanned_for is not before and scanned_for.protocol.ports:
                start_scan()
            recheck()
