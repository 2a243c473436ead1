from pathlib import Path

from games.builtin.rpsls.bots import BOTS
from games.builtin.rpsls.rules import MOVES, SETTINGS, Rpsls
from games.contract import Game
from games.throwing.protocol import ThrowingProtocol

GAME = Game(
    slug="rpsls",
    title="RSPLS",
    tagline="Rock, scissors, paper, lizard, Spock: ten rules, and the best of five.",
    folder=Path(__file__).parent,
    rules=Rpsls,
    protocol=ThrowingProtocol(MOVES),
    own_settings=SETTINGS,
    bots=BOTS,
    score_name="games",
    round_name="game",
    pace=0.5,
    draw_worth=0,
    recalls_meetings=True,
    extra_tie_breaks=False,
)
