"""Dynamite's house bots."""

from collections import Counter, defaultdict

from games.builtin.dynamite.champion import Champion
from games.builtin.dynamite.player import OWN, THEIRS, Scorekeeper
from games.builtin.dynamite.rules import BEATS, DYNAMITE, PAPER, ROCK, SCISSORS, WATERBOMB
from games.throwing.bots import AtRandom, Cycle, Detective, Hindsight, Rock, Tally, adopt

HAND = (ROCK, PAPER, SCISSORS)


class ShortFuse(Scorekeeper):
    """Throws all its dynamite at once, then plays at random."""

    def choose(self) -> str:
        return DYNAMITE if self.position.dynamite[OWN] else self.any_of(self.hand)


class Sapper(Scorekeeper):
    """Throws dynamite after every draw, while it lasts."""

    def choose(self) -> str:
        return DYNAMITE if self.position.stake > 1 and self.position.dynamite[OWN] else self.any_of(self.hand)


class Banker(Scorekeeper):
    """Saves its dynamite for the biggest pots, and paces it to last the match."""

    def choose(self) -> str:
        # A third of all rounds are drawn, so each stake comes up a third as often as the one below.
        chances = self.rounds_left() * (1 / 3) ** (self.position.stake - 1)
        sticks = self.position.dynamite[OWN]
        spare = sticks - chances / 6
        if sticks and self.dice.random() < 0.5 and self.dice.random() * chances / 3 < spare:
            return DYNAMITE
        return self.any_of(self.hand)


class Firefighter(Scorekeeper):
    """Learns the stakes at which the opponent throws dynamite, and has a waterbomb waiting."""

    def set_up(self) -> None:
        super().set_up()
        self.seen_at: defaultdict[int, Counter[str]] = defaultdict(Counter)

    def choose(self) -> str:
        stake, dynamite = self.position.stake, self.position.dynamite
        seen = self.seen_at[stake]
        if dynamite[THEIRS] and 2 * seen[DYNAMITE] > seen.total():
            return WATERBOMB
        if dynamite[OWN] and stake > 2 and 3 * seen[WATERBOMB] <= seen.total():
            return DYNAMITE
        return self.any_of(self.hand)

    def observe(self, report: str) -> None:
        self.seen_at[self.position.stake][report] += 1
        super().observe(report)


BOTS = adopt(
    *(Rock, AtRandom, Cycle, Hindsight, Tally, Detective),
    *(ShortFuse, Sapper, Banker, Firefighter, Champion),
    beats=BEATS,
    hand=HAND,
)
