"""The changes of state that every kind of match shares: into the queue, back to it, and void.

Permissions are checked in `operations`, not here. Each change tells the workers and viewers once it is committed.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from arena.base import bus, limits
from arena.base.bus import feeds
from arena.base.bus.feeds import Topic
from arena.base.bus.messages import Wake
from arena.base.database import exclusive, insert_rows, update_rows
from arena.base.errors import TooMany
from arena.base.signals import matches_ended
from arena.core.bots.models import Kind
from arena.core.bots.players import Player
from arena.core.events.models import Event
from arena.core.matches.models import OPEN, Claim, Match, Purpose, Recording, Seat, Status, secret_seed
from arena.core.matches.rebuilding import rebuilt
from arena.core.matches.records import standings_of
from arena.core.matches.transcripts import load_transcript, pack
from games.errors import Refusal
from games.faults import Forfeit
from games.registry import all_games, get_game

MOST_RESTARTS = 3
ABANDONED_AFTER = timedelta(hours=1)
PLAYER_COLUMNS = ("match_id", "number", "name", "kind", "bot_id", "bot_version", "code_hash", "dialect")
RESULT_COLUMNS = ("rank", "score", "faults", "forfeited")


def create_matches(drafts: Sequence[tuple[Match, Sequence[Player]]]) -> list[Match]:
    """Stores unsaved matches with their players. To chain some by `after`, create the earlier ones first."""
    matches = [match for match, _ in drafts]
    with exclusive():
        most = (
            limits.QUEUED_MATCHES if all(it.terms.rated for it in matches) else limits.QUEUED_CASUAL_MATCHES
        )
        if Match.unfiltered.filter(status=Status.QUEUED).count() + len(matches) > most:
            raise TooMany(f"At most {most:,} matches can be queued.")
        frozen = set(Event.objects.filter(frozen_at__isnull=False).values_list("pk", flat=True))
        for match, players in drafts:
            if match.reserved_for_id:
                _require_reachable_by_a_command(players)
            elif files := [player.name for player in players if player.bot and player.bot.kind == Kind.FILE]:
                raise Refusal(f"{files[0]} is a file, which only a command can play.")
            only_house_bots = all(player.bot and not player.bot.is_remote for player in players)
            match.priority, match.rated = match.terms.priority, match.terms.rated
            match.rules_version = get_game(match.game).version
            match.house_only = only_house_bots and not match.pace and not match.stepped
            match.sealed = match.rated and match.event_id in frozen
        Match.unfiltered.bulk_create(matches)
        seats = (seat for match, players in drafts for seat in _seats(match, players))
        insert_rows(Seat, PLAYER_COLUMNS + RESULT_COLUMNS, seats)
        announce([])
    return matches


def void_matches(matches: QuerySet[Match], why: str) -> list[Match]:
    """Voids matches in any state. A worker that is playing one lets go of its bots when their calls are done."""
    with exclusive():
        matches = matches.exclude(status=Status.VOID)
        voided = list(matches)
        matches.update(status=Status.VOID, note=why[:200], ended_at=timezone.now(), reserved_for=None)
        for match in voided:
            match.status, match.note = Status.VOID, why
        if voided:
            announce(match.pk for match in voided)
            transaction.on_commit(lambda: matches_ended.send_robust(Match, matches=voided))
    return voided


def put_back(matches: QuerySet[Match], *, lost: str = "") -> None:
    """Takes matches from their worker and queues them again, with no fault for anyone.

    `lost` names what the arena lost, if this was not an orderly stop. A match goes on from its last stored round,
    unless a listening bot in it keeps state, which is now unknown. Then it starts again, as one among house bots
    that plays flat out does, since that is as quick.
    """
    with exclusive():
        taken = {match.pk: match for match in matches}
        rows = Match.unfiltered.filter(pk__in=taken)
        Claim.objects.filter(match__in=taken).delete()
        rows.update(lease=None)
        if lost:
            why = f"The arena lost {lost} {MOST_RESTARTS + 1} times in this match."
            void_matches(rows.open().filter(losses__gte=MOST_RESTARTS), why)
            rows.open().update(losses=F("losses") + 1)
        listening = set(
            Seat.unfiltered.filter(match__in=taken, kind=Kind.HTTP).values_list("match", flat=True)
        )
        stateless = [slug for slug, game in all_games().items() if game.protocol.stateless]
        goes_on = Q(house_only=False) & (~Q(pk__in=listening) | Q(game__in=stateless))
        # A fault at the start may be stored without the forfeit that follows from it.
        Recording.objects.filter(match__in=rows.open().filter(rounds_played=0)).delete()
        afresh = rows.open().exclude(goes_on)
        Recording.objects.filter(match__in=afresh).delete()
        Seat.unfiltered.filter(match__in=afresh).update(rank=1, score=0, faults=0, forfeited=False)
        # Its bots have seen the first rounds, so the same seed would show them the cards to come.
        of_chance = [slug for slug, game in all_games().items() if game.chance]
        for match_id in afresh.filter(game__in=of_chance, house_only=False).values_list("pk", flat=True):
            rows.filter(pk=match_id).update(seed=secret_seed())
        afresh.update(attempt=F("attempt") + 1, rounds_played=0, seconds=0)
        rows.open().update(status=Status.QUEUED)
        announce(taken)


def forfeit(matches: QuerySet[Match], bot_id: int, reason: str, *, unplayed_too: bool = False) -> None:
    """Ends, as this bot's forfeit, those of its open matches that have begun, at their last stored round.

    A match that others can go on with is left to its worker, where the bot forfeits by not answering.
    """
    with exclusive():
        begun = Q() if unplayed_too else Q(rounds_played__gt=0) | Q(status=Status.RUNNING)
        its_own = matches.filter(begun, status__in=OPEN, seats__bot=bot_id).distinct()
        if ended := [match for match in its_own if _forfeit(match, bot_id, reason)]:
            announce(match.pk for match in ended)
            transaction.on_commit(lambda: matches_ended.send_robust(Match, matches=ended))


def _forfeit(match: Match, bot_id: int, reason: str) -> bool:
    seats, transcript = list(match.seats.all()), load_transcript(match.pk)
    gone = {each.seat for each in transcript.forfeits}
    leaving = [seat.number for seat in seats if seat.bot_id == bot_id and seat.number not in gone]
    transcript.forfeits += [Forfeit(len(transcript.moves), number, reason) for number in leaving]
    referee, states = rebuilt(match, transcript)
    deque(states, maxlen=0)
    if not referee.over:
        return False
    Recording.objects.filter(match=match).delete()
    Recording.objects.create(match=match, data=pack(transcript))
    standings = zip(standings_of(referee), seats, strict=True)
    update_rows(Seat, RESULT_COLUMNS, ((*standing, seat.pk) for standing, seat in standings))
    match.status, match.ended_at = Status.FINISHED, timezone.now()
    match.save(update_fields=["status", "ended_at"])
    return True


def void_abandoned() -> None:
    idle = Match.unfiltered.filter(
        ~Q(purpose=Purpose.DEBUG), status=Status.PAUSED, stepped_at__lt=timezone.now() - ABANDONED_AFTER
    )
    if idle.exists():
        void_matches(idle, "Nobody played it for an hour.")


def rests_between_steps(match: Match) -> bool:
    """Whether it lets go of its worker and bots while it is paused."""
    return match.stepped and get_game(match.game).protocol.stateless


def announce(match_ids: Iterable[int]) -> None:
    """Call it with any change to matches. Once that is committed, workers and viewers look again."""
    transaction.on_commit(lambda: bus.to_workers(Wake()))
    feeds.changed(Topic.MATCHES, *(Topic.MATCH.of(pk) for pk in match_ids))


def _require_reachable_by_a_command(players: Sequence[Player]) -> None:
    for player in players:
        if player.bot is None or player.bot.kind == Kind.SOCKET:
            raise Refusal(
                f"{player.name} connects to the server, so start this on the site or through the API."
            )


def _seats(match: Match, players: Sequence[Player]) -> Iterator[tuple[object, ...]]:
    opening = get_game(match.game).new_rules(match.settings, len(players), match.seed).opening()
    for number, player in enumerate(players):
        bot = player.bot
        who = (str(bot.kind), bot.pk, bot.version, bot.code_hash) if bot else (Kind.HUMAN.value, None, 1, "")
        yield match.pk, number, player.name, *who, player.dialect, 1, opening.scores[number], 0, False
