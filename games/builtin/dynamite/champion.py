"""Dynamite's champion.

The shared predictor picks the best of rock, paper and scissors, and the forecast gives the chances of dynamite
and of a waterbomb. From these come the points that each of its three choices can expect. Dynamite has to beat
the other two by its price: what the stick would gain if it were kept for later.
"""

from bisect import bisect_left, insort
from collections import deque
from math import exp

from games.builtin.dynamite.player import OWN, TOP_STAKE, Scorekeeper
from games.builtin.dynamite.rules import DYNAMITE, WATERBOMB
from games.throwing.bots import outcome
from games.throwing.champion import Reader

OFFERS_KEPT = 600
THRIFT = 0.9
"""It plans to spend this share of its sticks, as better offers turn up once the opponent is understood."""

WATERBOMB_CAUTION = 0.07
WAVERING = 0.04
"""Choices within about this share of the stake of each other are settled by dice."""

LAST_ROUNDS = 12
"""Until so few are left it keeps one stick, so that the opponent goes on wasting waterbombs."""


class Market:
    """Prices a stick by the offers of recent rounds: what dynamite would have gained over the next best move."""

    def __init__(self) -> None:
        # To begin with, the offers of a random opponent: each stake comes a third as often as the one below.
        self.offers = deque(0.6 * sum(turn % 3**draws == 0 for draws in range(6)) for turn in range(1, 244))
        self.ranked = sorted(self.offers)

    def note(self, offer: float) -> None:
        self.offers.append(offer)
        insort(self.ranked, offer)
        if len(self.offers) > OFFERS_KEPT:
            del self.ranked[bisect_left(self.ranked, self.offers.popleft())]

    def price(self, sticks: int, rounds_left: float) -> float:
        """The price at which the sticks just last the match."""
        taken = int(len(self.ranked) * THRIFT * sticks / rounds_left)
        return max(0, self.ranked[-1 - taken]) if taken < len(self.ranked) else 0


class Average:
    """A fading average that starts at `value`, as if from `cases` cases."""

    def __init__(self, value: float, cases: float) -> None:
        self.value, self.cases = value, cases

    def add(self, value: float) -> None:
        self.cases = 0.99 * self.cases + 1
        self.value += (value - self.value) / self.cases


class Champion(Scorekeeper):
    """Reads the opponent at every stake, and spends each stick where it gains most."""

    def set_up(self) -> None:
        # Imported here because numpy takes longer to load than a short command takes to run.
        from games.builtin.dynamite.forecast import Forecast

        super().set_up()
        self.reader = Reader(self.beats, self.hand, self.dice)
        self.forecast = Forecast(self.position)
        self.market = Market()
        self.worth_at = [Average(0, 3) for _ in range(TOP_STAKE + 1)]
        # How the predictor's advice fares against rock, paper and scissors: at a stake of 1, and above it.
        self.edges = Average(0, 30), Average(0, 30)
        self.draw_rates = Average(1 / 3, 30), Average(1 / 3, 30)
        self.thrown = self.decide()

    def choose(self) -> str:
        """The move is decided when a report arrives, so being asked twice in a round does no harm."""
        return self.thrown

    def decide(self) -> str:
        stake, sticks, rounds_left = self.position.stake, self.position.dynamite[OWN], self.rounds_left()
        self.advice = self.reader.advise(situation=stake - 1)
        gains = self.expected_gains(*self.forecast.chances(self.position, rounds_left))
        self.market.note(gains[DYNAMITE] - max(gains[self.advice], gains[WATERBOMB]))
        gains[DYNAMITE] -= self.market.price(sticks, rounds_left)
        reserve = 1 if rounds_left > LAST_ROUNDS else 0
        if sticks <= reserve:
            del gains[DYNAMITE]
        best = max(gains.values())
        self.worth_at[min(stake, TOP_STAKE)].add(best)
        leanings = [exp((gain - best) / (WAVERING * stake)) for gain in gains.values()]
        return self.dice.choices(list(gains), leanings)[0]

    def expected_gains(self, blast: float, water: float) -> dict[str, float]:
        stake, plain = self.position.stake, 1 - blast - water
        edge, draw_rate = self.edges[stake > 1].value, self.draw_rates[stake > 1].value
        # A draw raises the stake, which is welcome if it is the better player at the higher one.
        draw = self.worth_at[min(stake + 1, TOP_STAKE)].value - self.worth_at[1].value
        return {
            self.advice: stake * (water - blast + plain * edge) + draw * plain * draw_rate,
            WATERBOMB: stake * (blast - plain - WATERBOMB_CAUTION) + draw * water,
            DYNAMITE: stake * (plain - water) + draw * blast,
        }

    def rounds_left(self) -> int:
        """Goes by the leader's actual pace, since its matches are often one-sided."""
        position, rules = self.position, self.rules
        ahead = max(position.scores)
        pace = max(0.5, (ahead + 25) / (position.rounds + 50))
        to_target = round((rules.target - ahead - position.stake) / pace)
        return max(1, min(to_target, rules.max_rounds - position.rounds))

    def observe(self, report: str) -> None:
        if report in self.hand:
            raised = self.position.stake > 1
            self.edges[raised].add(outcome(self.beats, self.advice, report))
            self.draw_rates[raised].add(self.advice == report)
        self.reader.learn(self.thrown, report)
        self.forecast.learn(self.thrown, report)
        super().observe(report)
        self.thrown = self.decide()
