"""A few real rounds against house bots, over any line. They serve the bot check, and each file before it counts."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from arena.base.calls.line import CallKind, Line, OnAnswer
from games.contract import Game, Move
from games.errors import IllegalMove
from games.faults import Failure
from games.referee import Referee
from games.settings import Settings
from games.table import Table

OPPONENT = "random"


class Answered(NamedTuple):
    kind: CallKind
    seconds: float
    move: Move
    failure: Failure | None


class TrialMatch:
    """It makes one call at a time, on its line's loop, until it is `over`. With no `moves` it only starts the bot."""

    def __init__(
        self,
        game: Game,
        settings: Settings,
        names: Sequence[str],
        seat: int,
        seed: int,
        moves: int,
        open_line: Callable[[Referee, OnAnswer], Line],
        goes_on: Callable[[Answered], bool],
    ) -> None:
        """`goes_on` is given each answer."""
        house = {each: game.house_bot(OPPONENT) for each in range(len(names)) if each != seat}
        self._table, self._seat, self._goes_on = Table(game, settings, names, house, seed), seat, goes_on
        self.line = open_line(self._table.referee, self._on_answer)
        self.over = False
        self._moves: list[Move] = [None] * len(names)
        self._calls = self._make_calls(names, moves)
        self._call_next()

    def _make_calls(self, names: Sequence[str], moves: int) -> Iterator[bool]:
        """Yields, for each call, whether an answer will follow."""
        referee, seat, line = self._table.referee, self._seat, self.line
        yield line.start(referee.rules.briefing(seat, names))
        while moves and not referee.over and seat in referee.still_in:
            self._moves[seat] = None
            if seat in referee.to_move:
                moves -= 1
                yield line.ask(referee.rules.question(referee.state, seat))
            self._table.play_round(self._moves)
            yield from (line.tell(report) for told, report in referee.reports() if told == seat)
        if referee.rounds_played and (farewell := referee.rules.farewell(referee.state, seat)) is not None:
            yield line.finish(farewell)

    def _call_next(self, wanted: bool = True) -> None:
        """Makes the next call that has an answer, or else ends the match."""
        if not (wanted and any(self._calls)):
            self.over = True
            self.line.close()

    def _on_answer(self, kind: CallKind, seconds: float, move: Move, failure: Failure | None) -> None:
        if kind == "move" and not failure:
            try:
                move = self._moves[self._seat] = self._table.referee.legal(self._seat, move)
            except IllegalMove as error:
                move, failure = None, Failure(error.kind, str(error))
        self._call_next(self._goes_on(Answered(kind, seconds, move, failure)))
