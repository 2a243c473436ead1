from pathlib import Path

from games.builtin.dynamite.bots import BOTS
from games.builtin.dynamite.rules import MOVES, SETTINGS, Dynamite
from games.contract import Game, Rung
from games.throwing.bots import rungs
from games.throwing.protocol import ThrowingProtocol

GAME = Game(
    slug="dynamite",
    title="Dynamite",
    tagline="Rock, paper, scissors, a few sticks of dynamite, and a stake that rises with every draw.",
    how_to_win="The first to {points_to_win:,} points wins.",
    folder=Path(__file__).parent,
    rules=Dynamite,
    protocol=ThrowingProtocol(MOVES),
    own_settings=SETTINGS,
    bots=BOTS,
    score_name="points",
    pace=4,
    demo_settings={"points_to_win": 9, "max_rounds": 18, "dynamite_count": 3},
    short_settings={"points_to_win": 15, "max_rounds": 50, "dynamite_count": 3},
    ladder=(
        *rungs("rock", "cycle"),
        Rung("random", "It never throws dynamite, so every stick of yours wins."),
        Rung("short-fuse", "Its dynamite comes first, so open with waterbombs."),
        Rung("sapper", "It throws dynamite after every draw, until it runs out."),
        Rung("banker", "It saves its dynamite for the biggest pots, so contest those."),
        Rung("firefighter", "It learns at which stakes you throw dynamite, so vary them."),
        Rung("champion", "It finds any habit. At high stakes, mix dynamite and waterbombs at random."),
    ),
)
