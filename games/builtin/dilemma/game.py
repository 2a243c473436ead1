from pathlib import Path

from games.builtin.dilemma.bots import BOTS
from games.builtin.dilemma.rules import SETTINGS, Dilemma
from games.contract import Game, Rung

GAME = Game(
    slug="dilemma",
    title="Prisoner's Dilemma",
    tagline="Cooperate or defect, again and again. Mistakes happen, and only your total counts.",
    how_to_win="The highest total of points over all matches wins, whoever scores more in any one.",
    folder=Path(__file__).parent,
    rules=Dilemma,
    own_settings=SETTINGS,
    bots=BOTS,
    pace=3,
    short_settings={"rounds": 10},
    chance=True,
    ranked_by_score=True,
    ladder=(
        Rung("generous", "It forgives, so simply cooperating earns well.", 2.7),
        Rung("always-defect", "Notice that it never cooperates, and stop cooperating too.", 1.0),
        Rung("tit-for-tat", "Noise starts feuds with it. Forgive a defection to end them.", 2.6),
        Rung("prober", "It tests you early. Answer its defection at once, and then forgive.", 2.2),
        Rung("random", "Nothing that you do changes its moves, so defect once you see that.", 2.6),
        Rung("always-cooperate", "It never strikes back. Test for that with a defection.", 4.2),
        Rung("champion", "It exploits a bot that never strikes back. Strike back, and then forgive.", 2.7),
    ),
)
