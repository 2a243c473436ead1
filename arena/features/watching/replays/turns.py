"""What only a bot's owner sees of its turns: what it printed, and what it was asked."""

from itertools import islice
from typing import Any

from arena.base.actors import Actor
from arena.base.errors import Forbidden, NotFound
from arena.base.records import Record
from arena.core.bots.models import Kind
from arena.core.matches.models import Match
from arena.core.matches.rebuilding import referee_for
from arena.core.matches.transcripts import load_transcript
from games.contract import Message
from games.referee import Referee
from games.registry import get_game


class PrintedRecord(Record):
    round: int
    seat: int
    text: str


class TurnRecord(Record):
    round: int
    briefing: Message
    question: Message | None
    last_report: Any
    move: Any


def own_seats(actor: Actor, match: Match) -> list[int]:
    """A game's secrets are in what its bots are asked and print, so until such a match ends nobody has a seat."""
    if get_game(match.game).has_secrets and not match.ended:
        return []
    bots = (seat for seat in match.seats.all() if seat.kind not in (Kind.HOUSE, Kind.HUMAN))
    return [seat.number for seat in bots if actor.owns(seat.bot_id)]


def printed_for(actor: Actor, match: Match) -> list[PrintedRecord]:
    seats = own_seats(actor, match)
    printed = load_transcript(match.pk).printed if seats else []
    return [PrintedRecord(each) for each in printed if each.seat in seats]


def before_turn(actor: Actor, match: Match, seat: int, number: int) -> tuple[Referee, TurnRecord]:
    """The seat's last turn up to round `number`, or else its first, and the referee just before that turn."""
    if seat not in own_seats(actor, match):
        raise Forbidden("Only a bot's owner may see what it was asked, once that gives away no secret.")
    transcript = load_transcript(match.pk)
    faulted = {fault.round for fault in transcript.faults if fault.seat == seat and fault.phase == "move"}
    turns = [at for at, moves in enumerate(transcript.moves, 1) if moves[seat] is not None or at in faulted]
    if not turns:
        raise NotFound("The bot has had no turn in this match.")
    number = max((at for at in turns if at <= number), default=turns[0])
    referee = referee_for(match)
    for _ in islice(referee.rebuild(transcript), number - 1):
        pass
    return referee, TurnRecord(
        round=number,
        briefing=referee.rules.briefing(seat, [each.name for each in match.seats.all()]),
        question=referee.rules.question(referee.state, seat),
        last_report=referee.rules.report(referee.state, seat) if number > 1 else None,
        move=transcript.moves[number - 1][seat],
    )
