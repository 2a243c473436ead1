"""The rules of Snake."""

from collections.abc import Sequence
from typing import Self

from games.builtin.snake.board import FULL_HEALTH, Cell, Death, Position, Snake, advance, food_cells, lay_out
from games.builtin.snake.moves import DIRECTIONS, clean_move
from games.builtin.snake.request import read_cells, read_settings, read_snake, write_requests
from games.rules import Message, Move, Rules

MAX_TURNS = 5000
NEARLY_STARVED = 5


class SnakeRules(Rules[Position]):
    seats_drop_out = True
    _written: tuple[Position, list[Message]] | None = None
    """The last position that was asked about, and its requests."""

    def opening(self) -> Position:
        return self._before_any_move(0, *lay_out(self.settings["size"], self.seats, self.dice))

    def legal_moves(self, state: Position, seat: int) -> Sequence[str]:
        return DIRECTIONS

    def check_move(self, state: Position, seat: int, move: Move) -> Move:
        return move if move in DIRECTIONS else clean_move(move)

    def default_move(self, state: Position, seat: int) -> str:
        return state.moves[seat] or "up"

    def play(self, state: Position, moves: Sequence[Move]) -> Position:
        shouts, colors = ("",) * self.seats, state.colors
        if dict in map(type, moves):
            sent = [move if isinstance(move, dict) else {"move": move} for move in moves]
            moves, shouts = [it["move"] for it in sent], tuple(it.get("shout", "") for it in sent)
            colors = tuple(it.get("color", color) for it, color in zip(sent, colors, strict=True))
        turn, size = state.turn + 1, self.settings["size"]
        snakes, food = advance(state.snakes, state.food, moves, size, turn)
        wanted = self.settings["minimum_food"] - len(food)
        # The reference engine's chance is one point less than its setting says.
        if wanted > 0 or self.dice.random() * 100 < self.settings["food_spawn_chance"] - 1:
            free = food_cells(snakes, food, size)
            food += tuple(self.dice.sample(free, min(max(wanted, 1), len(free))))
        return Position(tuple(moves), self._to_move(snakes, turn), turn, snakes, food, shouts, colors)

    def merits(self, state: Position) -> list[tuple[bool, int]]:
        """The living by their length, and then the dead by how long they lasted."""
        return [(False, it.death.turn) if it.death else (True, len(it.body)) for it in state.snakes]

    def details(self, state: Position) -> Message:
        deaths = [snake.death for snake in state.snakes]
        return {
            "size": self.settings["size"],
            "food": state.food,
            "bodies": [snake.body for snake in state.snakes],
            "health": [0 if snake.death else snake.health for snake in state.snakes],
            "deaths": [death and dict(death._asdict(), words=death.in_words()) for death in deaths],
            "shouts": state.shouts,
            "colors": state.colors,
        }

    def briefing(self, seat: int, names: Sequence[str]) -> Message:
        self.dice.begin_round(0)
        self.names = names
        return self.question(self.opening(), seat)

    def question(self, state: Position, seat: int) -> Message:
        if not self._written or self._written[0] is not state:
            self._written = state, write_requests(self, state)
        return self._written[1][seat]

    def report(self, state: Position, seat: int) -> None:
        return None

    def farewell(self, state: Position, seat: int) -> Message:
        return self.question(state, seat)

    @classmethod
    def recover(cls, briefing: Message, question: Message) -> tuple[Self, Position, int]:
        """The request leaves out the dead, so the seats are taken from the briefing."""
        living = {snake["id"]: read_snake(snake) for snake in question["board"]["snakes"]}
        at_start = briefing["board"]["snakes"] if briefing else ()
        dead = {it["id"]: read_snake(it)._replace(death=Death(0, "starved")) for it in at_start}
        snakes, food = {**dead, **living}, read_cells(question["board"]["food"])
        rules = cls(dict(read_settings(question), max_turns=MAX_TURNS), len(snakes))
        state = rules._before_any_move(question["turn"], tuple(snakes.values()), food)
        return rules, state, list(snakes).index(question["you"]["id"])

    def moments(self, before: Position, after: Position) -> list[tuple[str, str, float]]:
        found: list[tuple[str, str, float]] = []
        for seat in before.to_move:
            health, snake = before.snakes[seat].health, after.snakes[seat]
            if snake.death:
                found.append(("elimination", f"{{{seat}}} {snake.death.in_words()}", after.turn))
            elif snake.health == FULL_HEALTH and health <= NEARLY_STARVED:
                found.append(("escape", f"{{{seat}}} eats with {health} health left", FULL_HEALTH - health))
        if (leader := _leader(after)) is not None and leader != _leader(before):
            found.append(("lead", f"{{{leader}}} pulls ahead in length", after.turn))
        return found

    def features(self, state: Position, seat: int) -> list[float]:
        """Five planes of rows from the bottom: its head, its body, the others' heads and bodies, and the food.

        Then its health and its length.
        """
        size, own = self.settings["size"], state.snakes[seat]
        others = [it.body for it in state.snakes if it is not own and not it.death]
        planes = own.body[:1], own.body, [body[0] for body in others], sum(others, ()), state.food
        cells = [(x, y) for y in range(size) for x in range(size)]
        return [*(cell in plane for plane in map(set, planes) for cell in cells), own.health, len(own.body)]

    def _before_any_move(self, turn: int, snakes: tuple[Snake, ...], food: tuple[Cell, ...]) -> Position:
        blank = ("",) * self.seats
        return Position((None,) * self.seats, self._to_move(snakes, turn), turn, snakes, food, blank, blank)

    def _to_move(self, snakes: Sequence[Snake], turn: int) -> tuple[int, ...]:
        living = tuple([seat for seat, snake in enumerate(snakes) if not snake.death])
        return living if len(living) > 1 and turn < self.settings["max_turns"] else ()


def _leader(state: Position) -> int | None:
    """The snake that one meal would not catch up with."""
    lengths = [0 if snake.death else len(snake.body) for snake in state.snakes]
    *_, second, first = sorted(lengths)
    return lengths.index(first) if first > second + 1 and second else None
