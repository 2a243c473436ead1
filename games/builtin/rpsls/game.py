from pathlib import Path

from games.builtin.rpsls.bots import BOTS
from games.builtin.rpsls.rules import MOVES, SETTINGS, Rpsls
from games.contract import Game, Rung
from games.throwing.bots import rungs
from games.throwing.protocol import ThrowingProtocol

GAME = Game(
    slug="rpsls",
    title="RSPLS",
    tagline="Rock, scissors, paper, lizard, Spock: ten rules, and the best of five.",
    how_to_win="The best of {best_of:,} games wins, and a tied game is played again.",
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
    ladder=(
        *rungs("rock"),
        Rung("trekkie", "It picks Spock more than half the time."),
        *rungs("cycle", "copycat", "hindsight", "tally", "detective"),
        Rung("champion", "It finds any habit, so change your plan as soon as it stops winning."),
    ),
)
