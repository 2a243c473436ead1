from pathlib import Path

from games.builtin.four.bots import BOTS
from games.builtin.four.rules import Four
from games.contract import Game

GAME = Game(
    slug="four",
    title="Four in a Row",
    tagline="Drop discs in turn. The first to line up four wins.",
    folder=Path(__file__).parent,
    rules=Four,
    bots=BOTS,
    score_name="games",
    round_name="move",
    pace=1.5,
    seat_matters=True,
)
