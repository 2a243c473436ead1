from pathlib import Path

from games.builtin.four.bots import BOTS
from games.builtin.four.rules import Four
from games.contract import Game, Rung

GAME = Game(
    slug="four",
    title="Four in a Row",
    tagline="Drop discs in turn, block their lines, and build two threats at once.",
    how_to_win="The first to line up four discs wins.",
    folder=Path(__file__).parent,
    rules=Four,
    bots=BOTS,
    score_name="games",
    round_name="move",
    pace=1.5,
    ladder=(
        Rung("random", "Take a win whenever there is one."),
        Rung("stacker", "It builds straight up, so block it at three."),
        Rung("copycat", "It plays on top of your disc, so it never stops a row along the bottom."),
        Rung("blocker", "It stops one threat at a time, so make two at once."),
        Rung("trapper", "It looks only one move ahead. Add a `position` parameter, and search four or five."),
        Rung("planner", "It sees three moves ahead. Search deeper with alpha-beta, centre first."),
        Rung("champion", "It sees seven moves ahead. Cache positions, and value threats by their row."),
    ),
)
