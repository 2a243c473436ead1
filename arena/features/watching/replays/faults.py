"""A match's faults, as far as the reader may see them."""

from collections.abc import Sequence

from arena.base.actors import Actor
from arena.core.matches.models import Match
from arena.core.matches.transcripts import load_transcript
from games.contract import Message
from games.faults import Fault

PRIVATE = ("sent", "reply")


def faults_of(match: Match) -> list[Fault]:
    return sorted(load_transcript(match.pk).faults, key=lambda fault: fault.round)


def fault_records(match: Match, faults: Sequence[Fault], actor: Actor) -> list[Message]:
    """What was sent and answered is for the bot's owner and the organiser alone."""
    seats = list(match.seats.all())
    return [
        {"player": seats[fault.seat].name}
        | {
            key: value
            for key, value in fault._asdict().items()
            if key not in PRIVATE or actor.owns(seats[fault.seat].bot_id)
        }
        for fault in faults
    ]
