from pathlib import Path

from games.builtin.dynamite.bots import BOTS
from games.builtin.dynamite.rules import MOVES, SETTINGS, Dynamite
from games.contract import Game
from games.throwing.protocol import ThrowingProtocol

GAME = Game(
    slug="dynamite",
    title="Dynamite",
    tagline="Rock, paper, scissors, a few sticks of dynamite, and a stake that rises with every draw.",
    folder=Path(__file__).parent,
    rules=Dynamite,
    protocol=ThrowingProtocol(MOVES),
    own_settings=SETTINGS,
    bots=BOTS,
    score_name="points",
    pace=4,
    demo_settings={"points_to_win": 9, "max_rounds": 18, "dynamite_count": 3},
    short_settings={"points_to_win": 15, "max_rounds": 50, "dynamite_count": 3},
)
