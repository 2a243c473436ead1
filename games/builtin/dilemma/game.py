from pathlib import Path

from games.builtin.dilemma.bots import BOTS
from games.builtin.dilemma.rules import SETTINGS, Dilemma
from games.contract import Game

GAME = Game(
    slug="dilemma",
    title="Prisoner's Dilemma",
    tagline="Cooperate or defect, again and again. Mistakes happen, and only your total counts.",
    folder=Path(__file__).parent,
    rules=Dilemma,
    own_settings=SETTINGS,
    bots=BOTS,
    pace=3,
    short_settings={"rounds": 10},
    chance=True,
    ranked_by_score=True,
)
