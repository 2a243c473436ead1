"""A referee with the house bots seated. Other players' moves are handed in from outside."""

import sys
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from random import Random
from secrets import token_hex
from typing import Any

from games.contract import Game, HouseBot, Move, State
from games.referee import Referee
from games.settings import Settings
from games.transcript import Transcript

# Python's generator can be predicted from about 20,000 bits of its output, so no opponent sees that many.
ROUNDS_PER_SEEDING = 1024


class Table:
    def __init__(
        self,
        game: Game,
        settings: Settings,
        names: Sequence[str],
        house: Mapping[int, type[HouseBot]],
        seed: int,
        *,
        clocks: Sequence[float] | None = None,
        match_id: str = "",
    ) -> None:
        """`match_id` tells this match from others to a bot. It is random if none is given."""
        self.referee = Referee(game, settings, len(names), seed, clocks)
        self.referee.rules.names, self.referee.rules.match_id = names, match_id or token_hex(8)
        self._seed = seed
        self._seats = len(names)
        self._bots = {
            seat: strategy(self.referee.rules.briefing(seat, names), Random(f"{seed}/{seat}"))
            for seat, strategy in house.items()
        }

    def recall(self, seat: int, rounds: Sequence[tuple[Move, Any]]) -> None:
        self._bots[seat].recall(rounds)

    def play_round(
        self, handed_in: Sequence[Move] | None = None, milliseconds: Sequence[int] | None = None
    ) -> None:
        """Asks the house bots, scores the round and tells them of it. Both arguments are by seat."""
        if not self._bots and handed_in and not self.referee.over:
            self.referee.resolve(tuple(handed_in), milliseconds)
            return
        resolve = partial(self.referee.resolve, milliseconds=milliseconds)
        self._play(1, handed_in or [None] * self._seats, resolve)

    def play_on(self, rounds: int) -> None:
        """At most this many rounds, at a table of house bots alone."""
        self._play(rounds, [None] * self._seats, self.referee.resolve)

    def catch_up(self, later: Transcript) -> None:
        """Goes through rounds played elsewhere, so that the house bots remember them."""
        states = self.referee.rebuild(later)
        self._play(len(later.moves), [None] * self._seats, lambda moves: next(states))

    def _play(
        self, rounds: int, handed_in: Sequence[Move], resolve: Callable[[tuple[Move, ...]], State]
    ) -> None:
        referee, bots = self.referee, self._bots
        question, report, played = referee.rules.question, referee.rules.report, referee.transcript.moves
        state, asked, seated, listening = referee.state, None, [], list(bots.items())
        for _ in range(rounds):
            if referee.over:
                return
            if referee.to_move is not asked:
                asked = referee.to_move
                seated = [(seat, bots[seat]) for seat in asked if seat in bots]
                moves = list(handed_in)
            for seat, bot in seated:
                moves[seat] = bot.move(question(state, seat))
            state = resolve(tuple(moves))
            for seat, bot in listening:
                if (told := report(state, seat)) is not None:
                    bot.observe(told)
            if not len(played) % ROUNDS_PER_SEEDING:
                for seat, bot in bots.items():
                    bot.dice.seed(f"{self._seed}/{seat}/{len(played)}")


def play_out(game: Game, strategies: Sequence[type[HouseBot]], seed: int, **settings: float) -> Referee:
    """A whole match among house bots."""
    names = [strategy.name for strategy in strategies]
    table = Table(game, game.read_settings(settings), names, dict(enumerate(strategies)), seed)
    table.play_on(sys.maxsize)
    return table.referee
