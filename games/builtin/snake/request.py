"""The Battlesnake request, which every kind of player gets at the start, on each turn and at the end."""

from games.builtin.snake.board import Cell, Position, Snake
from games.rules import Message, Rules
from games.settings import Settings

DEFAULT_COLOR = "#888888"


def write_requests(rules: Rules[Position], state: Position) -> list[Message]:
    """By seat. They share all but `you`."""
    snakes = [_write_snake(rules, state, seat) for seat in range(rules.seats)]
    living = [written for written, snake in zip(snakes, state.snakes, strict=True) if not snake.death]
    size, game = rules.settings["size"], _write_game(rules.match_id, rules.settings)
    board = {"height": size, "width": size, "food": _write_cells(state.food), "hazards": [], "snakes": living}
    return [{"game": game, "turn": state.turn, "board": board, "you": you} for you in snakes]


def _write_game(match_id: str, settings: Settings) -> Message:
    """The settings of the API's other rulesets are there because bots read every key."""
    squad = ("allowBodyCollisions", "sharedElimination", "sharedHealth", "sharedLength")
    ruleset = {
        "foodSpawnChance": settings["food_spawn_chance"],
        "minimumFood": settings["minimum_food"],
        "hazardDamagePerTurn": 14,
        "royale": {"shrinkEveryNTurns": 25},
        "squad": dict.fromkeys(squad, False),
    }
    return {
        "id": match_id,
        "map": "standard",
        "timeout": round(settings["deadline"] * 1000),
        "source": "custom",
        "ruleset": {"name": "standard", "version": "v1.0.0", "settings": ruleset},
    }


def read_settings(request: Message) -> Settings:
    ruleset = request["game"]["ruleset"]["settings"]
    return {
        "size": request["board"]["width"],
        "food_spawn_chance": ruleset["foodSpawnChance"],
        "minimum_food": ruleset["minimumFood"],
        "deadline": request["game"]["timeout"] / 1000,
    }


def _write_snake(rules: Rules[Position], state: Position, seat: int) -> Message:
    body, color = _write_cells(state.snakes[seat].body), state.colors[seat]
    return {
        "id": f"snake-{seat}",
        "name": rules.names[seat],
        "health": state.snakes[seat].health,
        "body": body,
        "head": body[0],
        "length": len(body),
        "latency": str(rules.milliseconds[seat]),
        "shout": state.shouts[seat],
        "squad": "",
        "customizations": {"color": color or DEFAULT_COLOR, "head": "default", "tail": "default"},
    }


def read_snake(snake: Message) -> Snake:
    return Snake(read_cells(snake["body"]), snake["health"])


def _write_cells(cells: tuple[Cell, ...]) -> list[Message]:
    return [{"x": x, "y": y} for x, y in cells]


def read_cells(points: list[Message]) -> tuple[Cell, ...]:
    return tuple((point["x"], point["y"]) for point in points)
