"""Starts and stops gauntlets."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from django.db.models import F

from arena.base import limits
from arena.base.actors import Actor
from arena.base.database import exclusive, find
from arena.base.errors import TooMany
from arena.core.bots import policy
from arena.core.bots.models import Bot, Kind
from arena.core.bots.players import read_players
from arena.core.matches.lifecycle import create_matches, void_matches
from arena.core.matches.models import Lease, Match, Status, secret_seed
from arena.core.matches.operations import read_settings
from arena.features.training.sparring.drafts import Sparring, seated
from arena.features.training.sparring.models import Bout, Gauntlet
from arena.play.discovery.presence import ping_now
from games.contract import Game
from games.errors import Refusal
from games.referee import FAULTED_MOVES_TO_FORFEIT
from games.registry import get_game
from games.settings import Setting
from games.table import play_out

MATCHES = Setting("matches", "Matches against each", 3, 1, 100)
ROUNDS_PER_OPPONENT = 1000
MOST_USUAL_MATCHES = 20


def start_gauntlet(
    actor: Actor,
    game_name: str,
    typed_player: str,
    settings: Mapping[str, object] | None = None,
    *,
    matches: object = None,
    seed: int | str | None = None,
    against: Sequence[str] = (),
    reserved_for: Lease | None = None,
) -> Gauntlet:
    """Queues `matches` against each opponent, in each seat if that matters. It replaces the bot's running gauntlet.

    With no `seed`, a bot's gauntlets on the site all have the same one, so that its versions can be compared.
    """
    game = get_game(game_name)
    [challenger, *chosen] = read_players(game, [typed_player, *against], actor)
    if challenger.bot is None or not all(player.bot for player in chosen):
        raise Refusal("A gauntlet is for a bot: give its URL, bot:ID or house:NAME.")
    actor.require_owner(challenger.bot.pk, "run its gauntlet")
    if challenger.bot.kind == Kind.HTTP and challenger.bot.code_sha256:
        # Its code may have changed since the last ping, and none is sent during a match.
        ping_now(Bot.objects.filter(pk=challenger.bot.pk))
        challenger.bot.refresh_from_db()
    repeats = usual_matches(game) if matches in (None, "") else int(MATCHES.read(matches))
    kept_seed = None
    if seed in (None, "") and reserved_for is None:
        seeds = challenger.bot.gauntlets.exclude(seed=None).values_list("seed", flat=True)
        seed = kept_seed = seeds.first() or secret_seed()
    sparring = Sparring(game, read_settings(actor, game, settings or {}), seed, reserved_for)
    tables = {opponent.name: [opponent] for opponent in chosen or sparring.house}
    if game.most_seats > len(sparring.house) and not chosen:
        tables[""] = sparring.house
    # Each opponent is met once before any is met twice, so that early results already cover them all.
    meetings = [
        (name, seat, repeat)
        for repeat in range(repeats)
        for name, others in tables.items()
        for seat in sparring.seats(len(others) + 1)
    ]
    drafts = []
    for name, seat, repeat in meetings:
        dice = sparring.dice(f"{name}/{seat}/{repeat}")
        drafts.append(sparring.draft(seated(challenger, seat, tables[name]), dice.getrandbits(63)))
    limits.MATCHES.spend(actor)
    with exclusive():
        policy.check_match(actor, [challenger.bot])
        earlier = Match.objects.open().filter(bout__gauntlet__bot=challenger.bot)
        void_matches(earlier, "A new gauntlet took its place.")
        if not actor.is_organiser:
            _count_against(actor.counted_as, [match for match, _ in drafts])
        gauntlet = Gauntlet.objects.create(bot=challenger.bot, seed=kept_seed)
        Bout.objects.bulk_create(
            Bout(gauntlet=gauntlet, match=match, opponent=opponent, seat=seat)
            for match, (opponent, seat, _) in zip(create_matches(drafts), meetings, strict=True)
        )
    return gauntlet


def _count_against(ip: str, matches: Sequence[Match]) -> None:
    most = limits.OPEN_GAUNTLET_MATCHES_PER_ADDRESS
    if Match.objects.open().filter(starter_ip=ip, bout__isnull=False).count() + len(matches) > most:
        raise TooMany(
            f"One person or address can have {most:,} gauntlet matches waiting. Let some finish first."
        )
    for match in matches:
        match.starter_ip = ip


@cache
def usual_matches(game: Game) -> int:
    """How many against each house bot: more where matches are short, since luck decides more of those."""
    rounds = play_out(game, [game.house_bot("random")] * 2, seed=0).rounds_played
    return max(int(MATCHES.default), min(ROUNDS_PER_OPPONENT // rounds, MOST_USUAL_MATCHES))


def find_gauntlet(gauntlet_id: int) -> Gauntlet:
    return find(Gauntlet.objects.filter(pk=gauntlet_id), f"There is no gauntlet {gauntlet_id}.")


def stop_gauntlet(actor: Actor, gauntlet_id: int) -> Gauntlet:
    gauntlet = find_gauntlet(gauntlet_id)
    actor.require_owner(gauntlet.bot_id, "stop its gauntlet")
    void_matches(gauntlet.open_matches(), "The gauntlet was stopped.")
    return gauntlet


def stop_if_unable_to_play(matches: Sequence[Match], **_: Any) -> None:
    """A bot that forfeits without one good move would only do the same in all its other matches."""
    brief = [it.pk for it in matches if not it.rated and it.rounds_played <= FAULTED_MOVES_TO_FORFEIT]
    hopeless = Bout.objects.filter(
        match__in=brief, match__seats__number=F("seat"), match__seats__forfeited=True
    )
    for bout in hopeless.filter(match__status=Status.FINISHED) if brief else ():
        void_matches(bout.gauntlet.open_matches(), "The bot could not play.")
