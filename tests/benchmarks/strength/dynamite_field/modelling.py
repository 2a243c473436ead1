"""The strong bots: they model the opponent at each stake, price their dynamite, and throw waterbombs."""

from collections import defaultdict
from math import exp

from games.builtin.dynamite.rules import DYNAMITE, MOVES, WATERBOMB
from tests.benchmarks.strength.dynamite_field.base import ANSWER, HAND, PAYOFF, Counts, Entrant


class StakeCounter(Entrant):
    memory = 1.0

    def prepare(self):
        self.counts = Counts(self.memory, prior=2)

    def context(self):
        return min(self.stake, 5)

    def learn(self, theirs):
        self.counts.add(self.context(), theirs)

    def valued(self, odds=None):
        return self.gains(odds or self.counts.odds(self.context()), 0.6 * self.price())


class Statistician(StakeCounter):
    """Best reply to all that the opponent has thrown at this stake."""

    name = "statistician"

    def choose(self):
        return self.best(self.valued(), noise=0.05)


class Weathervane(StakeCounter):
    """A noisy best reply to what the opponent has lately thrown at this stake."""

    name = "weathervane"
    memory = 0.9

    def choose(self):
        gains = self.valued()
        return self.dice.choices(list(gains), [exp(6 * gain / self.stake) for gain in gains.values()])[0]


class Sampler(StakeCounter):
    """Best reply to odds drawn from its posterior for this stake."""

    name = "sampler"
    memory = 0.98

    def choose(self):
        seen = self.counts.seen[self.context()]
        return self.best(self.valued({move: self.dice.gammavariate(seen[move] + 0.1, 1) for move in MOVES}))


class Chainer(StakeCounter):
    """Best reply to a Markov chain on the stake and both players' last moves."""

    name = "chainer"
    memory = 0.97

    def context(self):
        return min(self.stake, 4), *self.own[-1:], *self.theirs[-1:]

    def choose(self):
        return self.best(self.valued(), noise=0.2)


class Warden(StakeCounter):
    """Waterbombs in proportion to the dynamite seen at this stake, and holds fire where it is waterbombed."""

    name = "warden"
    memory = 0.95

    def choose(self):
        odds = self.counts.odds(self.context())
        if self.their_sticks and odds[DYNAMITE] > 0.45 and self.chance(odds[DYNAMITE]):
            return WATERBOMB
        if self.chance(self.stake + 1 - self.price(0.7)) and self.chance(0.8 - odds[WATERBOMB]):
            return self.blast()
        return self.plain()


class Grudge(Entrant):
    """Waterbombs when the opponent's last two throws at this stake were dynamite; else prices its own."""

    name = "grudge"

    def prepare(self):
        self.seen_at = defaultdict(list)

    def learn(self, theirs):
        self.seen_at[self.stake].append(theirs)

    def choose(self):
        lately = self.seen_at[self.stake][-2:]
        if lately == [DYNAMITE] * 2 and self.their_sticks:
            return WATERBOMB
        if WATERBOMB not in lately and self.chance(self.stake + 1 - self.price()):
            return self.blast()
        return self.plain()


class Committee(Entrant):
    """Blends Markov models of several orders, each by how well it has lately predicted at this stake."""

    name = "committee"

    def prepare(self):
        self.counts = Counts(0.98, prior=3)
        self.credit = defaultdict(lambda: [1.0] * 6)

    def contexts(self):
        stake, own, theirs = min(self.stake, 5), self.own, self.theirs
        return list(
            enumerate(
                [
                    stake,
                    (stake, *theirs[-1:]),
                    (*theirs[-2:],),
                    (*own[-2:],),
                    (*own[-1:], *theirs[-1:]),
                    (*own[-2:], *theirs[-2:]),
                ]
            )
        )

    def choose(self):
        self.opinions = [self.counts.odds(context) for context in self.contexts()]
        weighed = list(zip(self.credit[min(self.stake, 3)], self.opinions, strict=True))
        odds = {move: sum(credit * opinion[move] for credit, opinion in weighed) for move in MOVES}
        return self.best(self.gains(odds, 0.6 * self.price()), noise=0.15)

    def learn(self, theirs):
        credit = self.credit[min(self.stake, 3)]
        earned = [old**0.95 * (0.01 + odds[theirs]) for old, odds in zip(credit, self.opinions, strict=True)]
        credit[:] = [each / max(earned) for each in earned]
        for context in self.contexts():
            self.counts.add(context, theirs)


class Sicilian(StakeCounter):
    """Second-guesses history matches for its plain throws, and counts by stake for the rest."""

    name = "sicilian"
    memory = 0.95

    def prepare(self):
        super().prepare()
        self.followed = {}
        self.scores = defaultdict(float)

    def runs(self):
        for length in (1, 2, 4):
            own, theirs = tuple(self.own[-length:]), tuple(self.theirs[-length:])
            yield from ((own, None), (None, theirs), (own, theirs))

    def choose(self):
        self.ideas = {}
        for index, run in enumerate(self.runs()):
            for side, move in enumerate(self.followed.get(run, ())):
                for depth in range(3 * (move in HAND)):
                    move = self.ideas[index, side, depth] = ANSWER[move]
        special = self.best(self.valued(), noise=0.4)
        if special not in HAND or not self.ideas:
            return special
        return self.ideas[max(self.ideas, key=self.scores.__getitem__)]

    def learn(self, theirs):
        super().learn(theirs)
        for idea, move in self.ideas.items():
            self.scores[idea] = 0.97 * self.scores[idea] + PAYOFF[move, theirs]
        for run in self.runs():
            self.followed[run] = self.thrown, theirs


class Penitent(Entrant):
    """Regret matching at each stake, with priced dynamite. It tends to an equilibrium."""

    name = "penitent"

    def prepare(self):
        self.regrets = defaultdict(lambda: dict.fromkeys(HAND, 3.0) | {DYNAMITE: 0.0, WATERBOMB: 0.0})

    def choose(self):
        regrets = self.regrets[min(self.stake, 5)]
        spent = {DYNAMITE: not self.sticks, WATERBOMB: not self.their_sticks}
        weights = [0 if spent.get(move) else max(regrets[move], 0.001) for move in MOVES]
        return self.dice.choices(MOVES, weights)[0]

    def learn(self, theirs):
        regrets = self.regrets[min(self.stake, 5)]
        gains = self.gains({theirs: 1}, 0.5 * self.price())
        for move, gain in gains.items():
            regrets[move] = max(0, regrets[move] + gain - gains[self.thrown])


class Bluffer(StakeCounter):
    """Also counts its own throws at each stake, and plays on the opponent's reply to them when that pays."""

    name = "bluffer"
    memory = 0.95

    def prepare(self):
        super().prepare()
        self.shown = Counts(self.memory, prior=2)
        self.scores = defaultdict(lambda: [0.5, 0.0])

    def choose(self):
        shown = self.shown.odds(self.context())
        replies = {
            reply: exp(5 * sum(odd * PAYOFF[reply, move] for move, odd in shown.items())) for reply in MOVES
        }
        replies[DYNAMITE] *= min(1, (self.stake / self.price()) ** 4) / 4
        self.plans = self.best(self.valued(), noise=0.2), self.best(self.valued(replies), noise=0.2)
        direct, bluff = self.scores[self.context()]
        return self.plans[bluff > direct]

    def learn(self, theirs):
        super().learn(theirs)
        self.shown.add(self.context(), self.thrown)
        gains, scores = self.valued({theirs: 1}), self.scores[self.context()]
        scores[:] = [0.95 * score + gains[plan] for score, plan in zip(scores, self.plans, strict=True)]


BOTS = (Statistician, Weathervane, Sampler, Chainer, Warden, Grudge, Committee, Sicilian, Penitent, Bluffer)
