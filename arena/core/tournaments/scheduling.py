"""Turns the fixtures that a format asks for into queued matches. Call all of this inside `exclusive()`."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta

from django.utils import timezone

from arena.base.bus import feeds
from arena.base.bus.feeds import Topic
from arena.base.database import insert_rows
from arena.core.bots.players import Player
from arena.core.matches.lifecycle import create_matches, void_matches
from arena.core.matches.models import OPEN, Match, Purpose, Status, secret_seed
from arena.core.tournaments import models
from arena.core.tournaments.history import ScheduledMatch, entrants_of, format_of, history_of, schedule_of
from arena.core.tournaments.models import OVER, Stage, Tournament
from arena.core.tournaments.waiting import update_holds
from games.competition.formats.fixtures import Fixture
from games.competition.formats.ladder import Ladder
from games.competition.formats.round_robin import RoundRobin
from games.registry import get_game

# A long round robin is queued in instalments, so that no transaction keeps the workers waiting. Each reads the
# whole history, so there are few of them. The smallest holds all the matches of 100 bots, which can play at once.
SMALLEST_INSTALMENT = 5000
MOST_INSTALMENTS = 25

IDS_PER_QUERY = 10_000
FIXTURE_COLUMNS = ("tournament_id", "key", "round", "numbers", "match_id")


def save(tournament: Tournament) -> None:
    """Stores a change, and tells viewers once it is committed."""
    tournament.revision += 1
    tournament.save()
    feeds.changed(Topic.TOURNAMENTS, Topic.TOURNAMENT.of(tournament.pk))


def set_stage(tournament: Tournament, stage: Stage, note: str = "", seconds: float | None = None) -> None:
    """With `seconds`, a sign-up or ready check ends by itself."""
    now = timezone.now()
    tournament.banked_seconds = tournament.seconds
    tournament.running_since = now if stage == Stage.RUNNING else None
    tournament.started_at = tournament.started_at or tournament.running_since
    tournament.ended_at = now if stage in OVER else None
    tournament.closes_at = None if seconds is None else now + timedelta(seconds=seconds)
    tournament.status, tournament.note, tournament.fixed_places = stage, note[:200], []
    if stage in OVER:
        tournament.command_lease = None
    save(tournament)


def advance(tournament: Tournament) -> None:
    """Queues what is due, or finishes the tournament. It is safe to call at any time, and twice."""
    if tournament.status != Stage.RUNNING:
        return
    entrants = entrants_of(tournament)
    format = format_of(tournament, entrants)
    if isinstance(format, Ladder):
        history = history_of(_ladder_schedule(tournament, format))
        if _is_at_its_rate(tournament, format):
            return
    else:
        history = history_of(schedule_of(tournament))
    if due := format.due(history):
        if isinstance(format, RoundRobin):
            # Bots that hold one match at a time set the length, and the hardest to arrange is two of them meeting.
            single = {it.number for it in entrants if it.bot.is_remote and it.bot.capacity == 1}
            due.sort(key=lambda fixture: -len(single.intersection(fixture.entrants)))
        instalment = max(SMALLEST_INSTALMENT, format.size().matches // MOST_INSTALMENTS)
        _add_to_schedule(tournament, due[:instalment])
    elif not format.is_practice and not any(fixture.is_open for fixture in history):
        set_stage(tournament, Stage.FINISHED, tournament.note)


def _add_to_schedule(tournament: Tournament, fixtures: Sequence[Fixture]) -> None:
    """Stores fixtures, with a queued match for each that is no bye."""
    entrants, chained = entrants_of(tournament), meetings_are_chained(tournament)
    players = {it.number: Player(it.name, it.bot, it.dialect) for it in entrants}
    earlier = tournament.fixtures.order_by("pk").values_list("numbers", "match") if chained else ()
    last_meeting: dict[frozenset[int], int | None] = {frozenset(numbers): pk for numbers, pk in earlier}
    rows = []
    for run in _runs_without_a_rematch(fixtures) if chained else [fixtures]:
        played = [fixture for fixture in run if not fixture.is_bye]
        drafts = [_draft(tournament, it, players, last_meeting.get(frozenset(it.entrants))) for it in played]
        match_ids = {it.key: match.pk for it, match in zip(played, create_matches(drafts), strict=True)}
        for key, number, numbers, _ in run:
            last_meeting[frozenset(numbers)] = match_id = match_ids.get(key)
            rows.append((tournament.pk, key, number, json.dumps(numbers), match_id))
    insert_rows(models.Fixture, FIXTURE_COLUMNS, rows)
    if tournament.held_ties or tournament.status == Stage.PAUSED or any(it.awaited_since for it in entrants):
        update_holds(tournament)
    save(tournament)


def unschedule(tournament: Tournament, schedule: Sequence[ScheduledMatch], why: str) -> None:
    """Drops fixtures, and voids their matches. The caller saves the tournament."""
    if schedule:
        # A void match shows its seed, which must not foretell any dice when it is played again.
        tournament.seed = _derived_seed(tournament.seed, "again")
    for start in range(0, len(schedule), IDS_PER_QUERY):
        part = schedule[start : start + IDS_PER_QUERY]
        tournament.fixtures.filter(key__in=[scheduled.fixture.key for scheduled in part]).delete()
        void_matches(Match.unfiltered.filter(pk__in=[it.match_id for it in part if it.match_id]), why)


def reschedule(tournament: Tournament, dropped: Iterable[Fixture]) -> None:
    """Gives each of these a new match among its bots that have not withdrawn, and goes on from there."""
    _add_to_schedule(tournament, list(filter(None, map(format_of(tournament).reseat, dropped))))
    advance(tournament)


def unplayed_by(tournament: Tournament, numbers: set[int]) -> list[ScheduledMatch]:
    unfinished = schedule_of(tournament, match__status__in=[*OPEN, Status.VOID])
    return [scheduled for scheduled in unfinished if numbers.intersection(scheduled.fixture.entrants)]


def end_early(tournament: Tournament, stage: Stage, why: str) -> None:
    """What was finished stands; the rest is void."""
    unschedule(tournament, schedule_of(tournament, match__status__in=[*OPEN, Status.VOID]), why)
    set_stage(tournament, stage, why)


def meetings_are_chained(tournament: Tournament) -> bool:
    """Whether each match follows the pair's previous meeting, which house bots then remember."""
    return get_game(tournament.game).recalls_meetings and not tournament.format_class.is_practice


def _is_at_its_rate(tournament: Tournament, ladder: Ladder) -> bool:
    newest_first = tournament.fixtures.order_by("-pk").values_list("match__created_at", flat=True)
    made_at = next(iter(newest_first[ladder.matches_a_minute - 1 : ladder.matches_a_minute]), None)
    return made_at is not None and 0 <= (timezone.now() - made_at).total_seconds() < 60


def _ladder_schedule(tournament: Tournament, ladder: Ladder) -> list[ScheduledMatch]:
    """The latest fixtures only. A match that gave way to a more important one is dropped, not played again."""
    latest = tournament.fixtures.order_by("-pk").values_list("pk", flat=True)
    oldest = next(iter(latest[ladder.memory : ladder.memory + 1]), 0)
    unsettled = tournament.all_matches.open().values_list("fixture", flat=True)
    oldest = min([oldest, *unsettled])
    tournament.fixtures.filter(pk__gte=oldest, match__status=Status.VOID).delete()
    # A queued match whose bot has gone offline would be forfeited, and keep the opponent idle until then.
    absent = {entrant.number for entrant in ladder.entrants if not entrant.available}
    queued = schedule_of(tournament, pk__gte=oldest, match__status=Status.QUEUED)
    stranded = [scheduled for scheduled in queued if absent.intersection(scheduled.fixture.entrants)]
    unschedule(tournament, stranded, "One of its bots was no longer ready.")
    return schedule_of(tournament, pk__gte=oldest)


def _runs_without_a_rematch(fixtures: Sequence[Fixture]) -> Iterator[Sequence[Fixture]]:
    """Splits the fixtures wherever a pair meets again, since a match can point only to one already stored."""
    run: dict[frozenset[int], Fixture] = {}
    for fixture in fixtures:
        if frozenset(fixture.entrants) in run:
            yield list(run.values())
            run = {}
        run[frozenset(fixture.entrants)] = fixture
    yield list(run.values())


def _draft(
    tournament: Tournament, fixture: Fixture, players: dict[int, Player], after: int | None
) -> tuple[Match, list[Player]]:
    practice = tournament.format_class.is_practice
    match = Match(
        game=tournament.game,
        settings=tournament.settings,
        seed=secret_seed() if practice else _derived_seed(tournament.seed, fixture.key),
        event_id=tournament.event_id,
        pace=tournament.pace,
        purpose=Purpose.LADDER if practice else Purpose.TOURNAMENT,
        after_id=after,
        reserved_for_id=tournament.command_lease,
    )
    return match, [players[number] for number in fixture.entrants]


def _derived_seed(seed: int, purpose: str) -> int:
    """One-way, since the seed of a finished match is public and must not give away the others."""
    return int.from_bytes(hashlib.sha256(f"{seed}/{purpose}".encode()).digest()[:8]) >> 1
