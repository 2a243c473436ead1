"""A match's faults, as far as the reader may see them."""

from collections.abc import Sequence

from arena.base.actors import Actor
from arena.base.records import OPTIONAL
from arena.core.matches.models import Match
from arena.core.matches.transcripts import load_transcript
from arena.features.watching.replays.frames import SeatFault
from games.faults import Fault
from games.registry import get_game


class FaultRecord(SeatFault):
    player: str
    seconds: float
    sent: str = OPTIONAL
    reply: str = OPTIONAL


def faults_of(match: Match) -> list[Fault]:
    return sorted(load_transcript(match.pk).faults, key=lambda fault: fault.round)


def fault_records(match: Match, faults: Sequence[Fault], actor: Actor) -> list[FaultRecord]:
    """What was sent and answered is for the bot's owner and the organiser alone.

    In a game with secrets it is part of them, so until the match ends it is for nobody.
    """
    hidden = get_game(match.game).has_secrets and not match.ended
    seats = list(match.seats.all())
    records = [FaultRecord(fault, player=seats[fault.seat].name) for fault in faults]
    for record, fault in zip(records, faults, strict=True):
        if actor.owns(seats[fault.seat].bot_id) and not hidden:
            record.update(sent=fault.sent, reply=fault.reply)
    return records
