from pathlib import Path

from games.builtin.rpsls.bots import BOTS
from games.builtin.rpsls.rules import MOVES, SETTINGS, Rpsls
from games.contract import Game, Rung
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
        Rung("rock", "It always throws rock."),
        Rung("trekkie", "It picks Spock more than half the time."),
        Rung("cycle", "It goes round the moves in order, so its last move gives away its next."),
        Rung("copycat", "It repeats your last move, so throw what beats that."),
        Rung("hindsight", "It throws what beats your last move, so throw what beats that."),
        Rung("tally", "It answers your commonest move. Count your own moves to see what is coming."),
        Rung(
            "detective",
            "It expects the move that usually follows your last one. Keep the same count, and stay a step ahead.",
        ),
        Rung("champion", "It finds any habit, so change your plan as soon as it stops winning."),
    ),
)
