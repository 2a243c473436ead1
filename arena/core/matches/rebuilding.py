"""Rebuilds a stored match from its seed and moves, but only with the rules that it was played under."""

from collections.abc import Iterator

from arena.base.errors import Conflict
from arena.core.matches.models import Match, Status
from arena.core.matches.transcripts import load_transcript
from games.contract import State
from games.referee import Referee
from games.registry import get_game
from games.transcript import Transcript


class RulesChanged(Conflict):
    def __init__(self, match: Match) -> None:
        game = get_game(match.game)
        how = f", from version {match.rules_version} to {game.version}" * (
            match.rules_version != game.version
        )
        super().__init__(
            f"The rules of {game.title} have changed since this match{how}. "
            "Its result stands, but its rounds cannot be shown."
        )


def require_same_rules(match: Match) -> None:
    """A match that has not begun will be played under today's."""
    if match.rules_version != get_game(match.game).version and (match.rounds_played or match.ended):
        raise RulesChanged(match)


def referee_for(match: Match) -> Referee:
    """At the opening. It shows the match's secrets only if the match has ended."""
    require_same_rules(match)
    referee = Referee(get_game(match.game), match.settings, len(match.seats.all()), match.seed)
    referee.revealed = match.ended
    return referee


def rebuilt(match: Match, transcript: Transcript | None = None) -> tuple[Referee, Iterator[State]]:
    """A fresh referee, and the states that it goes through. Either step may raise `RulesChanged`."""
    referee, transcript = referee_for(match), transcript or load_transcript(match.pk)
    states = referee.rebuild(transcript)
    finished = match.status == Status.FINISHED and transcript.moves
    return referee, _to_the_same_result(match, referee, states) if finished else states


def _to_the_same_result(match: Match, referee: Referee, states: Iterator[State]) -> Iterator[State]:
    """Catches rules that were changed with no new version: they stumble over the old moves, or end otherwise."""
    try:
        yield from states
    except Exception as error:
        raise RulesChanged(match) from error
    stored = [(seat.score, seat.faults) for seat in match.seats.all()]
    if not referee.over or stored != list(zip(referee.state.scores, referee.fault_counts, strict=True)):
        raise RulesChanged(match)
