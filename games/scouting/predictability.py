"""How well a bot's earlier moves foretell its later ones."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, product

from games.scouting.habits import Footing, Situation, Turn
from games.scouting.patterns import FALSE_CLAIM_RISK, evidence

FEWEST_GUESSES = 20
PARTS = 6

Clue = tuple[Footing | None, Situation | None]
"""A footing and a situation, either of which may be left open."""


@dataclass(frozen=True)
class Predictability:
    guessed: float
    """The share of its later moves that were guessed right."""
    by_chance: float
    guesses: int
    predictable: bool
    sentence: str


def measure_predictability(turns: Sequence[Turn], by_chance: float) -> Predictability | None:
    """Guesses each part of the turns from the parts before it. `None` if the turns are too few."""
    first, *parts = (
        Counter(turns[len(turns) * part // PARTS : len(turns) * (part + 1) // PARTS]) for part in range(PARTS)
    )
    guesses = len(turns) - first.total()
    if guesses < FEWEST_GUESSES:
        return None
    seen: defaultdict[Clue, Counter[str]] = defaultdict(Counter)
    right = 0
    for studied, part in pairwise([first, *parts]):
        for turn, count in studied.items():
            for clue in _clues(turn):
                seen[clue][turn.choice] += count
        best = {clue: _best_guess(choices) for clue, choices in seen.items()}
        for turn, count in part.items():
            _, guess = max(best[clue] for clue in _clues(turn) if clue in best)
            right += count * (guess == turn.choice)
    predictable = evidence(right, guesses, by_chance) > -math.log(FALSE_CLAIM_RISK / 10)
    sentence = f"Guessed from its earlier play, {right / guesses:.0%} of {guesses:,} moves were called right."
    if predictable:
        sentence += f" It can be read: luck alone would get {by_chance:.0%}."
    else:
        sentence += f" That is too near the {by_chance:.0%} that luck can give to call it predictable."
    return Predictability(right / guesses, by_chance, guesses, predictable, sentence)


def _clues(turn: Turn) -> list[Clue]:
    return list(product((None, turn.footing), (None, *turn.situations)))


def _best_guess(choices: Counter[str]) -> tuple[float, str]:
    """The commonest choice, led by its share less a penalty for a small sample."""
    [(choice, times)] = choices.most_common(1)
    return times / choices.total() - 1 / math.sqrt(choices.total()), choice
