"""The house bots that need to know nothing of a game but its rules."""

from random import Random
from typing import Any, ClassVar

from games.house import HouseBot
from games.rules import Message, Move, Rules, State, find_move

ROUNDS_IMAGINED = 1500
"""For one move. A count and not a time, so that the same seed gives the same match on any machine."""
LONGEST_PLAYOUT = 60


class AnyLegalMove(HouseBot):
    """Makes any legal move."""

    name = "random"

    def move(self, question: Message) -> Move:
        return self.dice.choice(question["legal_moves"])


class Playouts(HouseBot):
    """Plays each legal move out many times at random, and makes the one that ends best."""

    name = "champion"
    game_rules: ClassVar[type[Rules[Any]]]

    def __init__(self, briefing: Message, dice: Random) -> None:
        super().__init__(briefing, dice)
        self.seat: int = briefing["seat"]
        self.rules = self.game_rules(briefing["settings"], len(briefing["players"]))
        self.state: State = self.rules.opening()

    def observe(self, report: Message) -> None:
        moves = list(report["moves"])
        for seat in self.state.to_move:
            allowed = self.rules.legal_moves(self.state, seat) or [None]
            found = find_move(moves[seat], allowed)
            moves[seat] = allowed[0] if found is None else found
        self.state = self.rules.play(self.state, moves)

    def move(self, question: Message) -> Move:
        own = self.rules.legal_moves(self.state, self.seat) or question["legal_moves"]
        tried = self.dice.sample(own, min(len(own), ROUNDS_IMAGINED // LONGEST_PLAYOUT))
        totals, self.imagined = [0] * len(tried), 0
        while self.imagined < ROUNDS_IMAGINED and len(tried) > 1:
            totals = [total + self._play_out(move) for total, move in zip(totals, tried, strict=True)]
        return tried[totals.index(max(totals))]

    def _play_out(self, first: Move) -> int:
        """The seats that it ends above, less those that it ends below."""
        rules, state = self.rules, self.state
        for step in range(LONGEST_PLAYOUT):
            moves: list[Move] = [None] * rules.seats
            for seat in state.to_move:
                moves[seat] = self.dice.choice(rules.legal_moves(state, seat) or [None])
            if not step:
                moves[self.seat] = first
            state = rules.play(state, moves)
            self.imagined += 1
            if not state.to_move:
                break
        merits = rules.merits(state)
        return sum((merits[self.seat] > other) - (merits[self.seat] < other) for other in merits)


def free_bots(
    rules: type[Rules[Any]], own_random: type[HouseBot] | None, *, predictable: bool
) -> list[type[HouseBot]]:
    """A `random` and a `champion`. In a game with no chance or secrets, the champion can think ahead."""
    lists_moves = rules.defines("legal_moves")
    random = own_random or (AnyLegalMove if lists_moves else None)
    if random is None:
        return []
    if lists_moves and predictable and not any(map(rules.defines, ("briefing", "question", "report"))):
        return [random, type("Champion", (Playouts,), {"game_rules": rules, "__doc__": Playouts.__doc__})]
    about = "Plays at random, until the game has a champion of its own."
    return [random, type("Champion", (random,), {"name": "champion", "__doc__": about})]
