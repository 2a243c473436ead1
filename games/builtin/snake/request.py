"""The parts of a Battlesnake request, which every kind of player gets at the start, on each turn and at the end."""

from games.builtin.snake.board import Cell, Snake
from games.rules import Message
from games.settings import Settings

DEFAULT_COLOR = "#888888"


def write_game(match_id: str, settings: Settings) -> Message:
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


def write_snake(snake: Snake, seat: int, name: str, milliseconds: int, shout: str, color: str) -> Message:
    body = write_cells(snake.body)
    return {
        "id": f"snake-{seat}",
        "name": name,
        "health": snake.health,
        "body": body,
        "head": body[0],
        "length": len(body),
        "latency": str(milliseconds),
        "shout": shout,
        "squad": "",
        "customizations": {"color": color or DEFAULT_COLOR, "head": "default", "tail": "default"},
    }


def read_snake(snake: Message) -> Snake:
    return Snake(read_cells(snake["body"]), snake["health"])


def write_cells(cells: tuple[Cell, ...]) -> list[Message]:
    return [{"x": x, "y": y} for x, y in cells]


def read_cells(points: list[Message]) -> tuple[Cell, ...]:
    return tuple((point["x"], point["y"]) for point in points)
