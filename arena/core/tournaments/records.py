"""A tournament as the API, the commands and connected bots read it."""

from arena.core.matches.records import match_records
from arena.core.tournaments.models import OVER, Stage, Tournament
from arena.core.tournaments.overview import Overview, Row
from games.contract import Message


def tournament_record(tournament: Tournament, *, matches: bool = True, reveal: bool = False) -> Message:
    """Without `reveal`, it is safe to show to anyone."""
    overview = Overview(tournament, reveal=reveal)
    left = overview.seconds_left
    record = live_state(overview) | {
        "seconds": round(overview.seconds, 4),
        "seconds_left": None if left is None else round(left, 1),
        "rules": overview.rules,
    }
    if matches:
        rounds = {scheduled.match_id: scheduled.fixture.round for scheduled in overview.schedule}
        stored = tournament.matches_with_sealed if reveal else tournament.matches
        records = match_records(stored.order_by("pk"))
        record["matches"] = [it | {"round": rounds[it["id"]]} for it in records if it["id"] in rounds]
    return record


def live_state(overview: Overview) -> Message:
    """It holds nothing that changes by the clock, so a feed of it is silent while results are sealed."""
    return summary(overview.tournament, overview.status) | {
        "frozen": overview.frozen,
        "note": overview.tournament.note,
        "waiting_for": overview.waiting_for,
        "matches_played": overview.played,
        "matches_expected": overview.expected,
        "playing": [scheduled.match_id for scheduled in overview.playing],
        "standings": [_standing(row) for row in overview.rows],
    }


def summary(tournament: Tournament, shown: Stage) -> Message:
    return {
        "id": tournament.pk,
        "name": tournament.name,
        "game": tournament.game,
        "format": tournament.format,
        "status": shown.value,
        "settings": tournament.settings,
        "options": tournament.options,
        "pace": tournament.pace,
        "event": tournament.event_id,
        "seeded_from": tournament.seeded_from_id,
        "connect_out_only": tournament.connect_out_only,
        "grace_seconds": tournament.grace_seconds,
        "closes_at": tournament.closes_at and tournament.closes_at.isoformat(),
        "ended_at": tournament.ended_at.isoformat() if tournament.ended_at and shown in OVER else None,
    }


def _standing(row: Row) -> Message:
    entrant, standing = row
    return {
        "name": entrant.name,
        "rank": standing.rank,
        "wins": standing.wins,
        "draws": standing.draws,
        "losses": standing.losses,
        "score": standing.score,
        "points": standing.points,
        "byes": standing.byes,
        "withdrawn": standing.withdrawn,
        "seed": entrant.number,
        "entrant": entrant.pk,
        "bot": entrant.bot_id,
    }
