from pathlib import Path

from games.builtin.rps.rules import BEATS, MOVES, SETTINGS, Rps
from games.contract import Game, Rung
from games.throwing.bots import CLASSICS, adopt, rungs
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
        *rungs("rock", "cycle", "copycat", "hindsight", "gambler", "tally", "detective"),
        Rung("champion", "It finds any habit. Hide yours in random throws, and set a false one as bait."),
    ),
)
