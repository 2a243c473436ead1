"""What a tournament does by itself: it goes on when matches end, when a wait is over, and after a crash."""

import logging
import math
import time
from collections.abc import Sequence
from typing import Any

from django.utils import timezone

from arena.base.bus import feeds
from arena.base.bus.feeds import Topic
from arena.base.database import exclusive
from arena.core.bots import policy
from arena.core.bots.models import Bot
from arena.core.bots.players import Player
from arena.core.matches.models import Lease, Match, Status
from arena.core.tournaments.entries import enter, leave, others_online
from arena.core.tournaments.history import entrants_of
from arena.core.tournaments.models import OVER, SECONDS_BETWEEN_SAVES, UNDER_WAY, Entrant, Stage, Tournament
from arena.core.tournaments.operations import begin
from arena.core.tournaments.scheduling import IDS_PER_QUERY, advance, end_early, save, set_stage
from arena.core.tournaments.slow_bots import forfeit_the_rest
from arena.core.tournaments.waiting import heard_from_again, stop_waiting_for, wait_for
from games.errors import Refusal

logger = logging.getLogger(__name__)

# A large bracket is slow to read, so while a round is in play at most this share of the time is spent on it.
SHARE_OF_TIME = 0.05

_next_reading: dict[int, float] = {}


def on_matches_ended(matches: Sequence[Match], **_: Any) -> None:
    match_ids = [match.pk for match in matches if match.rated][:IDS_PER_QUERY]
    concerned = Match.unfiltered.filter(pk__in=match_ids).values("fixture__tournament")
    for tournament in Tournament.objects.filter(pk__in=concerned):
        feeds.changed(Topic.TOURNAMENT.of(tournament.pk))
        # A ladder advances only once a tick. Otherwise house bots would fill the disk as fast as they can play.
        if not tournament.format_class.is_practice:
            if max(match.seconds for match in matches) >= tournament.settings.get("clock", math.inf):
                forfeit_the_rest(tournament)
            _advance_if_due(tournament)


def on_tick(**_: Any) -> None:
    for tournament in Tournament.objects.filter(status__in=[Stage.SIGN_UP, Stage.READY_CHECK, *UNDER_WAY]):
        try:
            _check(tournament)
        except Refusal as refusal:
            # Its game may be uninstalled, or the queue full. The others go on, and it is tried again.
            logger.warning("%s cannot go on: %s", tournament.name, refusal)


def _check(tournament: Tournament) -> None:
    barred = tournament.entrants.filter(bot__in=Bot.objects.filter(policy.BARRED), withdrawal=0)
    back = heard_from_again(tournament)
    if barred.exists() or back.exists() or _is_abandoned(tournament) or _wait_is_over(tournament):
        with exclusive():
            tournament.refresh_from_db()
            if tournament.status in OVER:
                return
            if _is_abandoned(tournament):
                end_early(tournament, Stage.CANCELLED, "The command that was playing it has stopped.")
            elif barred:
                _withdraw_barred(tournament, list(barred))
            if back.exists():
                stop_waiting_for(tournament, back)
                save(tournament)
            if _wait_is_over(tournament):
                _end_wait(tournament)
    if tournament.status == Stage.RUNNING and tournament.options.get("open") and others_online(tournament):
        with exclusive():
            tournament.refresh_from_db()
            if tournament.status == Stage.RUNNING:
                enter(tournament, [Player(bot.shown_name, bot) for bot in others_online(tournament)])
    if not 0 <= tournament.unsaved_seconds <= SECONDS_BETWEEN_SAVES:
        unchanged = Tournament.objects.filter(pk=tournament.pk, running_since=tournament.running_since)
        unchanged.update(banked_seconds=tournament.seconds, running_since=timezone.now())
    forfeit_the_rest(tournament)
    _advance_if_due(tournament)


def _withdraw_barred(tournament: Tournament, barred: Sequence[Entrant]) -> None:
    """A retired bot goes only once its matches in play have ended, so that its owner cannot void one by retiring."""
    in_play = tournament.all_matches.filter(status=Status.RUNNING)
    for entrant in barred:
        entrant.retired = not Bot.objects.filter(policy.BANNED, pk=entrant.bot_id).exists()
    playing = [it for it in barred if it.retired and in_play.played_by(it.bot_id).exists()]
    if playing:
        wait_for(tournament, [entrant.number for entrant in playing])
    if len(playing) < len(barred):
        leave(tournament, [entrant for entrant in barred if entrant not in playing])


def _advance_if_due(tournament: Tournament) -> None:
    if tournament.status != Stage.RUNNING:
        return
    format, began = tournament.format_class, time.monotonic()
    has_rested = began >= _next_reading.get(tournament.pk, 0)
    eager = format.is_practice or (has_rested and not format.plays_in_rounds)
    if not eager and _has_unfinished_matches(tournament):
        return
    with exclusive():
        tournament.refresh_from_db()
        if (eager or not _has_unfinished_matches(tournament)) and not _is_abandoned(tournament):
            advance(tournament)
    if tournament.status == Stage.RUNNING:
        _next_reading[tournament.pk] = began + (time.monotonic() - began) / SHARE_OF_TIME
    else:
        _next_reading.pop(tournament.pk, None)


def _has_unfinished_matches(tournament: Tournament) -> bool:
    # Matches are played oldest first, so from the newest end one is found at once.
    unfinished = tournament.fixtures.filter(match__isnull=False).exclude(match__status=Status.FINISHED)
    return unfinished.order_by("-pk").values_list("pk").first() is not None


def _is_abandoned(tournament: Tournament) -> bool:
    lease = tournament.command_lease
    return lease is not None and not Lease.objects.filter(pk=lease).exists()


def _wait_is_over(tournament: Tournament) -> bool:
    if tournament.closes_at and tournament.closes_at <= timezone.now():
        return True
    return tournament.status == Stage.READY_CHECK and not any(it.unready for it in entrants_of(tournament))


def _end_wait(tournament: Tournament) -> None:
    entrants = entrants_of(tournament)
    checked = tournament.status == Stage.READY_CHECK
    missing = [entrant for entrant in entrants if entrant.unready] if checked else []
    if len(entrants) - len(missing) < 2 and not tournament.format_class.is_practice:
        why = "were ready" if checked else "signed up"
        set_stage(tournament, Stage.DRAFT, f"It did not start, as fewer than 2 bots {why}.")
    elif not checked and tournament.grace_seconds:
        set_stage(tournament, Stage.READY_CHECK, seconds=tournament.grace_seconds)
    else:
        tournament.left_out = [[it.bot_id, "" if policy.has_joined(it.bot) else it.label] for it in missing]
        leave(tournament, missing)
        begin(tournament)
