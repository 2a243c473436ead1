"""A referee with the house bots seated. Other players' moves are handed in from outside."""

from collections.abc import Mapping, Sequence
from random import Random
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
    ) -> None:
        self.referee = Referee(game, settings, len(names))
        self._seed = seed
        self._seats = len(names)
        self._bots = {
            seat: strategy(self.referee.rules.briefing(seat, names), Random(f"{seed}/{seat}"))
            for seat, strategy in house.items()
        }

    def recall(self, seat: int, rounds: Sequence[tuple[Move, Any]]) -> None:
        self._bots[seat].recall(rounds)

    def play_round(self, handed_in: Sequence[Move] | None = None) -> None:
        """Asks the house bots, scores the round and tells them of it. `handed_in` is by seat."""
        referee, bots = self.referee, self._bots
        rules, state = referee.rules, referee.state
        asked = state.to_move
        moves = list(handed_in) if handed_in else [None] * self._seats
        for seat in asked:
            if seat in bots:
                moves[seat] = bots[seat].move(rules.question(state, seat))
        self._tell(asked, referee.resolve(tuple(moves)))

    def catch_up(self, later: Transcript) -> None:
        """Goes through rounds played elsewhere, so that the house bots remember them."""
        referee, rules = self.referee, self.referee.rules
        for state in referee.replay(later):
            before = referee.previous
            for seat in before.to_move:
                if seat in self._bots:
                    self._bots[seat].move(rules.question(before, seat))
            self._tell(before.to_move, state)

    def _tell(self, seats: Sequence[int], state: State) -> None:
        referee, bots = self.referee, self._bots
        for seat in seats:
            if seat in bots and (report := referee.rules.report(state, seat)) is not None:
                bots[seat].observe(report)
        if not len(referee.transcript.moves) % ROUNDS_PER_SEEDING:
            for seat, bot in bots.items():
                bot.dice.seed(f"{self._seed}/{seat}/{referee.rounds_played}")


def play_out(game: Game, strategies: Sequence[type[HouseBot]], seed: int, **settings: float) -> Referee:
    """A whole match among house bots."""
    names = [strategy.name for strategy in strategies]
    table = Table(game, game.read_settings(settings), names, dict(enumerate(strategies)), seed)
    while table.referee.state.to_move:
        table.play_round()
    return table.referee
