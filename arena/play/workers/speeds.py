"""Measures how long bots take over a move, and takes matches from one that is too slow for all it was given.

A bot answers its matches in turn, so a slow one gains nothing by holding many, and keeps all its opponents waiting.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from arena.base.calls.http import HttpLine
from arena.core.bots import presence
from arena.core.bots.models import SLOW_MOVE_MS, Bot, Kind
from arena.core.matches.models import Claim
from arena.play.workers.runner import Runner
from arena.play.workers.states import IN_PLAY
from games.typical import typical_match

FEWEST_MOVES = 3
FEWEST_SECONDS = 2
CHANGE_WORTH_STORING = 0.2


@dataclass(slots=True)
class Sample:
    began: float
    moves: int = 0
    milliseconds: int = 0


class Speeds:
    def __init__(self) -> None:
        self._samples: dict[int, Sample] = {}
        self._latest: dict[int, float] = {}
        self._slow: set[int] = set()
        """The bots that were slow in two samples in a row, which one hiccup of the network cannot bring about."""

    def observe(self, runners: Iterable[Runner], now: float) -> None:
        """Call it just before the runners are stored: it counts the rounds that are not yet."""
        for runner in runners:
            # A file plays each match in a process of its own.
            timed = [seat for seat in runner.lines if runner.seats[seat].kind != Kind.FILE]
            if runner.match.debug or not timed:
                continue
            unstored = runner.referee.transcript.since(runner.stored)
            rounds = list(zip(unstored.moves, unstored.milliseconds, strict=False))
            for seat in timed:
                bot_id = runner.seats[seat].bot_id
                taken = [times[seat] for moves, times in rounds if moves[seat] is not None]
                if bot_id and taken:
                    sample = self._samples.setdefault(bot_id, Sample(now - max(1, sum(taken) / 1000)))
                    sample.moves += len(taken)
                    sample.milliseconds += sum(taken)

    def store(self, now: float) -> None:
        measured = {}
        for bot_id, sample in list(self._samples.items()):
            if sample.moves >= FEWEST_MOVES and now - sample.began >= FEWEST_SECONDS:
                del self._samples[bot_id]
                # Moves that were made side by side cannot have taken more thinking than the time that passed.
                ms = min(sample.milliseconds, 1000 * (now - sample.began)) / sample.moves
                measured[bot_id] = min(ms, self._latest.get(bot_id, ms))
                if bot_id in self._latest and measured[bot_id] > SLOW_MOVE_MS:
                    self._slow.add(bot_id)
                else:
                    self._slow.discard(bot_id)
                self._latest[bot_id] = ms
        if measured:
            stored = dict(Bot.objects.filter(pk__in=measured).values_list("pk", "move_ms"))
            presence.note_move_times(
                {pk: measured[pk] for pk in stored if _differs(stored[pk], measured[pk])}
            )

    def surplus(self, runners: Collection[Runner]) -> list[Runner]:
        """The matches of slow bots, but for the one that comes first for each."""
        if not self._slow:
            return []
        keys = Bot.objects.filter(pk__in=self._slow, capacity__gt=1).values("key")
        claims = Claim.objects.filter(key__in=keys).order_by("-priority", "match")
        first: dict[str, int] = {}
        later = {pk for key, pk in claims.values_list("key", "match") if first.setdefault(key, pk) != pk}
        return [runner for runner in runners if runner.match.pk in later and _can_wait(runner)]


def _can_wait(runner: Runner) -> bool:
    """A match with a listening bot would start again. Were it well under way, slowing down could undo a loss."""
    match, listening = runner.match, [line for line in runner.lines.values() if isinstance(line, HttpLine)]
    if match.starter or runner.state not in IN_PLAY or any(line.is_calling for line in listening):
        return False
    return (
        not listening
        or runner.referee.rounds_played <= 1 + typical_match(match.game, match.settings).rounds / 50
    )


def _differs(old: float | None, new: float) -> bool:
    if old is None or (old > SLOW_MOVE_MS) != (new > SLOW_MOVE_MS):
        return True
    return abs(new - old) > max(CHANGE_WORTH_STORING * old, 1)
