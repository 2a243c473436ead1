from pathlib import Path

from games.builtin.snake.bots import BOTS
from games.builtin.snake.protocol import SnakeProtocol
from games.builtin.snake.rules import MAX_TURNS, SnakeRules
from games.contract import Game, Rung
from games.settings import Setting

GAME = Game(
    slug="snake",
    title="Snake",
    tagline="Eat, grow and cut the others off. It speaks the Battlesnake API.",
    folder=Path(__file__).parent,
    rules=SnakeRules,
    protocol=SnakeProtocol(),
    own_settings=(
        Setting("size", "Cells along a side", 11, 7, 25),
        Setting("minimum_food", "Least food on the board", 1, 0, 25),
        Setting("food_spawn_chance", "Chance of new food, in %", 15, 0, 100),
        Setting("max_turns", "Most turns", MAX_TURNS, 1, 20_000, sets_length=True),
    ),
    bots=BOTS,
    ladder=(
        Rung("random", "It never looks for food. Avoid walls and bodies, and eat when you are hungry."),
        Rung("glutton", "It runs into dead ends. Count the free cells behind each move before you take it."),
        Rung("hermit", "It stays short. Outgrow it, and then take the cell that its head needs."),
        Rung("hunter", "It sees one turn ahead. Keep away from its head while it is longer, and shut it in."),
        Rung("champion", "Search several turns ahead, and count the cells that you reach before it does."),
    ),
    how_to_win="The last snake alive wins.",
    score_name="length",
    round_name="turn",
    most_seats=8,
    usual_format="tables",
    table_size=4,
    deadline=0.5,
    faults_forfeit=False,
    pace=4,
    chance=True,
)
