from pathlib import Path

from games.builtin.rps.rules import BEATS, MOVES, SETTINGS, Rps
from games.contract import Game, Rung
from games.throwing.bots import CLASSICS, adopt
from games.throwing.champion import Champion
from games.throwing.protocol import ThrowingProtocol

GAME = Game(
    slug="rps",
    title="Rock, Paper, Scissors",
    tagline="The classic, a thousand times over: luck evens out, and habits get found out.",
    how_to_win="The most points after {throws:,} throws wins.",
    folder=Path(__file__).parent,
    rules=Rps,
    protocol=ThrowingProtocol(MOVES),
    own_settings=SETTINGS,
    bots=adopt(*CLASSICS, Champion, beats=BEATS),
    short_settings={"throws": 15},
    score_name="points",
    round_name="throw",
    pace=4,
    ladder=(
        Rung("rock", "It always throws rock."),
        Rung("cycle", "It goes round the moves in order, so its last move gives away its next."),
        Rung("copycat", "It repeats your last move, so throw what beats that."),
        Rung("hindsight", "It throws what beats your last move, so throw what beats that."),
        Rung("gambler", "It repeats a move that won, and never one that did not."),
        Rung("tally", "It answers your commonest move. Count your own moves to see what is coming."),
        Rung(
            "detective",
            "It expects the move that usually follows your last one. Keep the same count, and stay a step ahead.",
        ),
        Rung("champion", "It finds any habit. Hide yours in random throws, and set a false one as bait."),
    ),
)
