"""A match as others read it: the record of the API and commands, and the snapshot that boards draw."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from django.db.models import QuerySet

from arena.base.errors import NotFound
from arena.base.names import listed
from arena.base.records import OPTIONAL, Record
from arena.base.web.room_watch import roll_caller
from arena.core.matches.models import (
    ENDED,
    Claim,
    Match,
    Priority,
    Seat,
    Status,
    anything_is_sealed,
    filled_by,
)
from arena.core.matches.rebuilding import RulesChanged, rebuilt
from games.contract import Message
from games.referee import Referee
from games.registry import get_game
from games.settings import Settings

ROOM_IS_OUT = "The network is out. The clocks have stopped, and nobody is charged until it is back."
STARTED_AGAIN = (
    "This match started again from the beginning, after an interruption that was charged to nobody."
)


class PlayerRecord(Record):
    name: str
    rank: int
    score: int
    faults: int
    forfeited: bool
    kind: str
    bot: int | None
    code_hash: str


class RoundRecord(Record):
    moves: list[Any]
    scores: list[int]


class MatchHeading(Record):
    id: int | None
    game: str
    status: str
    settings: Settings
    rounds_played: int
    seconds: float
    pace: float | None
    hurries: bool
    stepped: bool
    debug: bool
    rated: bool
    attempt: int
    note: str
    rules_version: int


class MatchRecord(MatchHeading):
    """`seed` comes once it has ended, `rounds` on request, and `round` in a tournament's record."""

    id: int
    status: Status
    players: list[PlayerRecord]
    seed: str = OPTIONAL
    rounds: list[RoundRecord] = OPTIONAL
    round: int = OPTIONAL


class PublicFault(Record):
    round: int
    phase: str
    kind: str
    message: str


class PlayerOnBoard(PlayerRecord):
    last_fault: PublicFault | None
    forfeit_reason: str
    out: bool


class Snapshot(MatchHeading):
    """What a board draws. The keys of each round in `recent` depend on the game.

    `waiting_for` has the seats that are slow to answer, in a match that is stepped or has people in it.
    """

    players: list[PlayerOnBoard]
    recent: list[Message]
    waiting_for: list[int]
    ranked_by_score: bool
    rules_changed: bool = OPTIONAL


def public_match(match_id: int) -> Match:
    match = Match.objects.prefetch_related("seats").filter(pk=match_id).first()
    if match is None:
        # A hidden match reads like a missing one, or trying ids would show how long a hidden series went on.
        why = ", or it stays hidden until the organiser reveals the standings" if anything_is_sealed() else ""
        raise NotFound(f"There is no match {match_id}{why}.")
    return match


def match_record(match: Match, *, rounds: bool = False) -> MatchRecord:
    """Prefetch `seats` when making a page of them."""
    record = _record(match, match.seats.all())
    if rounds:
        referee, states = rebuilt(match)
        record["rounds"] = [RoundRecord(state, moves=referee.shown_moves(state)) for state in states]
        record["rounds_played"] = len(record["rounds"])
    return record


def match_records(matches: QuerySet[Match]) -> Iterator[MatchRecord]:
    """For thousands of matches. It reads seats as tuples, since making models of them would take most of the time."""
    # Matches are read before seats, so that none shows as finished with the scores from before its end.
    found = list(matches)
    columns = ("match_id", "name", "kind", "bot_id", "rank", "score", "faults", "forfeited", "code_hash")
    seats = defaultdict(list)
    for seat in Seat.unfiltered.filter(match__in=matches.values("pk")).values_list(*columns, named=True):
        seats[seat.match_id].append(seat)
    return (_record(match, seats[match.pk]) for match in found if seats[match.pk])


def snapshot(
    match: Match, seats: Sequence[Seat], board: Message, waiting_for: Sequence[int] = (), notice: str = ""
) -> Snapshot:
    players = [
        PlayerOnBoard(seat, rank=rank, score=score, faults=faults, forfeited=left, bot=seat.bot_id, **trouble)
        for seat, (rank, score, faults, left), trouble in zip(
            seats, board["standings"], board["troubles"], strict=True
        )
    ]
    seconds = round(match.seconds, 4)
    slow_bots = [seats[number].name for number in waiting_for if seats[number].bot_id]
    note = match.note or notice or (f"Waiting for {listed(slow_bots)} to answer." if slow_bots else "")
    note = note or (STARTED_AGAIN if match.attempt and not match.house_only else "")
    return Snapshot(
        match,
        seconds=seconds,
        rounds_played=board["round"],
        players=players,
        recent=board["recent"],
        note=note,
        waiting_for=list(waiting_for),
        ranked_by_score=get_game(match.game).ranked_by_score,
    )


def board_of(referee: Referee) -> Message:
    """The part of a snapshot that follows from the moves."""
    troubles, still_in = [], set(referee.still_in)
    for seat in range(referee.rules.seats):
        fault, forfeit = referee.last_faults.get(seat), referee.forfeits.get(seat)
        shown = fault and PublicFault(fault)
        out = seat not in still_in and not referee.over
        troubles.append(
            {"last_fault": shown, "forfeit_reason": forfeit.reason if forfeit else "", "out": out}
        )
    return {
        "round": referee.rounds_played,
        "standings": standings_of(referee),
        "troubles": troubles,
        "recent": referee.recent_frames(),
    }


def standings_of(referee: Referee) -> list[tuple[int, int, int, bool]]:
    """Rank, score, faults and whether it forfeited, by seat."""
    return [
        (rank, referee.state.scores[seat], referee.fault_counts[seat], seat in referee.forfeits)
        for seat, rank in enumerate(referee.ranks())
    ]


def stored_snapshot(match: Match) -> Snapshot:
    try:
        board = _stored_board(match, (match.seed, match.attempt, match.rounds_played, match.status))
    except RulesChanged as error:
        return _result_alone(match, str(error))
    state = snapshot(match, list(match.seats.all()), board)
    if not match.ended:
        state["note"] = _waiting_for(match) or state["note"]
    return state


def snapshot_order(state: Message) -> tuple[Any, ...]:
    """Grows as a match goes on, so that a slow read never replaces a newer push."""
    return state["attempt"], state["status"] in ENDED, state["rounds_played"], bool(state["waiting_for"])


@lru_cache(maxsize=256)
def _stored_board(match: Match, progress: tuple[Any, ...]) -> Message:
    referee, states = rebuilt(match)
    deque(states, maxlen=0)
    return board_of(referee)


def _result_alone(match: Match, why: str) -> Snapshot:
    seats = list(match.seats.all())
    frame = {"round": match.rounds_played, "moves": [None] * len(seats), "scores": [it.score for it in seats]}
    board = {
        "round": match.rounds_played,
        "standings": [(seat.rank, seat.score, seat.faults, seat.forfeited) for seat in seats],
        "troubles": [{"last_fault": None, "forfeit_reason": "", "out": False}] * len(seats),
        "recent": [frame],
    }
    state = snapshot(match, seats, board)
    state.update(note=why, rules_changed=True)
    return state


def _waiting_for(match: Match) -> str:
    if match.status == Status.QUEUED and match.held:
        return "Its tournament is holding it back for now."
    if match.status == Status.RUNNING and not match.house_only and roll_caller.room_is_out:
        return ROOM_IS_OUT
    if match.status == Status.RUNNING and match.priority < Priority.TOURNAMENT:
        scored = Claim.objects.filter(priority=Priority.TOURNAMENT).values("key")
        playing = list(match.seats.filter(bot__key__in=scored).values_list("name", flat=True))
        return f"Waiting for {listed(playing)} to finish playing in a tournament." if playing else ""
    if match.status != Status.QUEUED:
        return ""
    busy = list(match.seats.filter(bot__in=filled_by(Claim.objects.all())).values_list("name", flat=True))
    if busy:
        return f"Waiting for {', '.join(busy)}, busy in another match."
    wanted = Seat.unfiltered.filter(
        match__status=Status.QUEUED, match__held=False, match__priority__gt=match.priority, bot__key__gt=""
    )
    needed = list(match.seats.filter(bot__key__in=wanted.values("bot__key")).values_list("name", flat=True))
    return f"Waiting for {', '.join(needed)}, needed for a match that comes first." if needed else ""


def _record(match: Match, seats: Iterable[Any]) -> MatchRecord:
    players = [PlayerRecord(seat, bot=seat.bot_id) for seat in seats]
    record = MatchRecord(match, seconds=round(match.seconds, 4), players=players)
    if match.ended:
        # As text, since JavaScript would round a number this long.
        record["seed"] = str(match.seed)
    return record
