from pathlib import Path

from games.builtin.attrition.bots import BOTS
from games.builtin.attrition.protocol import AttritionProtocol
from games.builtin.attrition.rules import SETTINGS, Attrition
from games.contract import Game

GAME = Game(
    slug="attrition",
    title="Attrition",
    tagline="Wager soldiers in secret. The largest wager wins the battle, the last army the war.",
    folder=Path(__file__).parent,
    rules=Attrition,
    protocol=AttritionProtocol(),
    own_settings=SETTINGS,
    bots=BOTS,
    score_name="soldiers",
    round_name="battle",
    most_seats=200,
    pace=1,
    assumed_by_ping=True,
    table_regulars=("all-in", "one-soldier"),
)
