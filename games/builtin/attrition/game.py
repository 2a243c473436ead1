from pathlib import Path

from games.builtin.attrition.bots import BOTS
from games.builtin.attrition.protocol import AttritionProtocol
from games.builtin.attrition.rules import SETTINGS, Attrition
from games.contract import Game, Rung

GAME = Game(
    slug="attrition",
    title="Attrition",
    tagline="Wager soldiers in secret. The largest wager wins the battle, the last army the war.",
    how_to_win="The last army with soldiers left wins.",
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
    table_company=("random", "skirmisher", "gambler", "one-up", "sniper", "random"),
    ladder=(
        Rung("one-soldier", "It loses one soldier a battle to any larger wager."),
        Rung("bully", "It hides while it is not ahead, so get ahead early."),
        Rung("gambler", "It sends a twentieth and doubles after a defeat, so you can work out each wager."),
        Rung("skirmisher", "It never sends more than a third of its army."),
        Rung("one-up", "It outbids your last wager by one, so follow a small wager with a large one."),
        Rung("sniper", "It lies low until it can double your recent wagers. Keep one of them large."),
        Rung("random", "It sends half its army on average, so send most of yours."),
    ),
)
