"""A tournament as the API, the commands and connected bots read it."""

from datetime import datetime

from arena.base.records import OPTIONAL, Record
from arena.core.matches.records import MatchRecord, match_records
from arena.core.tournaments.models import OVER, Stage, Tournament
from arena.core.tournaments.overview import Overview
from games.settings import Settings


class StandingRecord(Record):
    name: str
    rank: int
    wins: int
    draws: int
    losses: int
    score: int
    points: float
    byes: int
    buchholz: float | None
    withdrawn: bool
    tie_break: str
    seed: int
    entrant: int
    bot: int | None


class TournamentSummary(Record):
    id: int
    name: str
    game: str
    format: str
    status: Stage
    settings: Settings
    options: Settings
    pace: float | None
    event: int | None
    seeded_from: int | None
    connect_out_only: bool
    one_per_owner: bool
    grace_seconds: int
    closes_at: datetime | None
    ended_at: datetime | None


class TournamentState(TournamentSummary):
    frozen: bool
    note: str
    waiting_for: str
    matches_played: int
    matches_expected: int
    playing: list[int]
    standings: list[StandingRecord]


class TournamentRecord(TournamentState):
    """`matches` is left out on request. The last three come only from the routes that void matches."""

    seconds: float
    seconds_left: float | None
    rules: list[str]
    matches: list[MatchRecord] = OPTIONAL
    voided: int = OPTIONAL
    effect: str = OPTIONAL
    undo: int | None = OPTIONAL


def tournament_record(
    tournament: Tournament, *, matches: bool = True, reveal: bool = False
) -> TournamentRecord:
    """Without `reveal`, it is safe to show to anyone."""
    overview = Overview(tournament, reveal=reveal)
    left = overview.seconds_left and round(overview.seconds_left, 1)
    record = TournamentRecord(
        overview, **live_state(overview), seconds=round(overview.seconds, 4), seconds_left=left
    )
    if matches:
        rounds = {scheduled.match_id: scheduled.fixture.round for scheduled in overview.schedule}
        stored = tournament.all_matches if reveal else tournament.matches
        records = match_records(stored.order_by("pk"))
        record["matches"] = [it | {"round": rounds[it["id"]]} for it in records if it["id"] in rounds]
    return record


def live_state(overview: Overview) -> TournamentState:
    """It holds nothing that changes by the clock, so a feed of it is silent while results are sealed."""
    return TournamentState(
        overview,
        **summary(overview.tournament, overview.status),
        matches_played=overview.played,
        matches_expected=overview.expected,
        playing=[scheduled.match_id for scheduled in overview.playing],
        standings=[
            StandingRecord(standing, name=it.name, seed=it.number, entrant=it.pk, bot=it.bot_id)
            for it, standing in overview.rows
        ],
    )


def summary(tournament: Tournament, shown: Stage) -> TournamentSummary:
    return TournamentSummary(
        tournament,
        status=shown.value,
        event=tournament.event_id,
        seeded_from=tournament.seeded_from_id,
        closes_at=tournament.closes_at and tournament.closes_at.isoformat(),
        ended_at=tournament.ended_at.isoformat() if tournament.ended_at and shown in OVER else None,
    )
