"""The house bots that need to know nothing of a game but its rules."""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from games.house import HouseBot, variant
from games.lookahead import GameRules, Lookahead, Position
from games.rules import Message, Move

MOVES_TRIED = 25
SECOND_THOUGHTS = 6
"""How often, in a playout, a seat may take back a move that loses at once."""


class Effort(NamedTuple):
    rounds: int
    """Imagined for one move. A count and not a time, so that the same seed gives the same match on any machine."""
    longest_playout: int


LISTED = Effort(1500, 60)
UNLISTED = Effort(150, 2)
"""Where moves cannot be listed, a round takes much longer, and a few random ones drown out the first."""


class AnyLegalMove(HouseBot):
    """Makes any legal move."""

    name = "random"

    def move(self, question: Message) -> Move:
        listed = question["legal_moves"]
        return self.dice.choice(listed) if listed else question["example_move"]


class Playouts(HouseBot):
    """Plays each legal move out many times at random, and makes the one that ends best."""

    name = "champion"
    game: ClassVar[GameRules]
    fallback: ClassVar[type[HouseBot]]
    """Moves for it when the position cannot be worked out."""

    def set_up(self) -> None:
        self._ahead = Lookahead(self.game, self.briefing, self.dice)
        self._reports: list[Message] = []
        self._imagined = 0

    def observe(self, report: Message) -> None:
        self._reports.append(report)

    def move(self, question: Message) -> Move:
        try:
            position = self._ahead.position(question, [None] * len(self._reports), self._reports)
            return self._best(position, question["legal_moves"])
        except Exception:
            # A game need not support looking ahead, and `arena check-game` tells its author why it does not.
            return self.fallback(self.briefing, self.dice).move(question)

    def _best(self, position: Position, listed: Sequence[Move] | None) -> Move:
        if listed:
            effort, tried = LISTED, self.dice.sample(listed, min(len(listed), MOVES_TRIED))
        else:
            effort, tried = UNLISTED, [position.random_move(dice=self.dice) for _ in range(MOVES_TRIED)]
        totals, self._imagined = [0.0] * len(tried), 0
        while self._imagined < effort.rounds and len(tried) > 1:
            for number, move in enumerate(tried):
                totals[number] += self._play_out(position, move, effort.longest_playout)
        return tried[totals.index(max(totals))]

    def _play_out(self, position: Position, first: Move, rounds: int) -> float:
        """The seats that it ends above, less those below. Before the end, a lead in score adds up to one more."""
        for step in range(rounds):
            position = self._step(position, {} if step else {position.seat: first})
            if position.over:
                break
        merits = self._ahead.rules.merits(position.state)
        above = sum((merits[position.seat] > other) - (merits[position.seat] < other) for other in merits)
        lead = sum(position.scores[position.seat] - other for other in position.scores)
        return above + (0 if position.over else lead / (1 + abs(lead)))

    def _step(self, position: Position, fixed: dict[int, Move]) -> Position:
        """One round of random moves, apart from those that are `fixed`."""
        moves, choosing = dict(fixed), [seat for seat in position.to_move if seat not in fixed]
        for _ in range(1 + SECOND_THOUGHTS):
            moves.update({seat: position.random_move(seat, self.dice) for seat in choosing})
            after = position.play(*(moves[seat] for seat in position.to_move))
            self._imagined += 1
            dropped = after.over or len(position.to_move) > len(after.to_move) > 1
            choosing = [
                seat for seat in choosing if dropped and seat not in after.to_move and after.result(seat) != 1
            ]
            if not choosing:
                break
        return after


def free_bots(game: GameRules, own_random: type[HouseBot] | None) -> list[type[HouseBot]]:
    """A `random` and a `champion`. In a game with no secrets and the usual messages, the champion thinks ahead."""
    rules = game.rules
    knows_moves = rules.defines("legal_moves") or rules.defines("random_move")
    random = own_random or (AnyLegalMove if knows_moves else None)
    if random is None:
        return []
    has_own_messages = any(map(rules.defines, ("briefing", "question", "report")))
    if knows_moves and not rules.has_secrets() and not has_own_messages:
        return [random, variant(Playouts, {"game": game, "fallback": random})]
    about = "Plays at random, until the game has a champion of its own."
    return [random, variant(random, {"name": "champion", "__doc__": about})]
