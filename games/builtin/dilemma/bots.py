"""The house bots of the prisoner's dilemma: the classic strategies, and a champion made for noise."""

from abc import abstractmethod

from games.builtin.dilemma.rules import COOPERATE, DEFECT
from games.contract import HouseBot, Message
from games.general.bots import AnyLegalMove


class Prisoner(HouseBot):
    """Remembers both players' moves as they were scored, after the noise."""

    def set_up(self) -> None:
        self.own: list[str] = []
        self.theirs: list[str] = []

    @abstractmethod
    def cooperates(self) -> bool: ...

    def move(self, question: Message) -> str:
        return COOPERATE if self.cooperates() else DEFECT

    def observe(self, report: Message) -> None:
        seat = self.briefing["seat"]
        self.own.append(report["moves"][seat])
        self.theirs.append(report["moves"][1 - seat])


class AlwaysCooperate(Prisoner):
    """Cooperates, whatever you do."""

    def cooperates(self) -> bool:
        return True


class AlwaysDefect(Prisoner):
    """Defects, whatever you do."""

    def cooperates(self) -> bool:
        return False


class TitForTat(Prisoner):
    """Cooperates first, then does what you did last."""

    def cooperates(self) -> bool:
        return self.theirs[-1:] != [DEFECT]


class TitForTwoTats(Prisoner):
    """Defects only after you have defected twice in a row."""

    def cooperates(self) -> bool:
        return self.theirs[-2:] != [DEFECT, DEFECT]


class Suspicious(Prisoner):
    """Defects first, then does what you did last."""

    def cooperates(self) -> bool:
        return self.theirs[-1:] == [COOPERATE]


class Generous(Prisoner):
    """Does what you did last, but lets one defection in three pass."""

    def cooperates(self) -> bool:
        return self.theirs[-1:] != [DEFECT] or self.dice.random() < 1 / 3


class Grudger(Prisoner):
    """Cooperates until you defect once, and then never again."""

    wronged = False

    def cooperates(self) -> bool:
        self.wronged = self.wronged or self.theirs[-1:] == [DEFECT]
        return not self.wronged


class Pavlov(Prisoner):
    """Repeats a move that earned 3 or 5, and changes one that did not."""

    def cooperates(self) -> bool:
        return self.own[-1:] == self.theirs[-1:]


class Prober(Prisoner):
    """Tests you with an early defection. If you let it pass it defects for good, and if not it plays tit for tat."""

    def cooperates(self) -> bool:
        if len(self.theirs) < 3:
            return bool(self.theirs)
        return self.theirs[1:3] != [COOPERATE, COOPERATE] and self.theirs[-1] == COOPERATE


class Champion(Prisoner):
    """Learns how you answer each outcome, and plays what earns most in the long run: kindly, if kindness pays."""

    OUTCOMES = ((COOPERATE, COOPERATE), (COOPERATE, DEFECT), (DEFECT, COOPERATE), (DEFECT, DEFECT))
    POINTS = (3, 0, 5, 1)
    EXPECTED = (0.95, 0.85, 0.15, 0.5)
    """After each outcome, the chance that a stranger cooperates: a forgiving tit for tat."""
    BELIEF = 1.5
    """How many rounds of evidence that expectation is worth."""
    MEMORY = 0.95
    PATIENCE = 0.9
    GOODWILL = 0.3
    """Points by which defecting must be the better plan."""

    def set_up(self) -> None:
        super().set_up()
        self.seen, self.cooperated = [0.0] * 4, [0.0] * 4
        self.worth = [point + 3 * self.PATIENCE / (1 - self.PATIENCE) for point in self.POINTS]
        """Of each outcome, with all that is likely to follow it."""
        self.last = 0

    def observe(self, report: Message) -> None:
        super().observe(report)
        last = self.last
        self.seen[last] = self.MEMORY * self.seen[last] + 1
        self.cooperated[last] = self.MEMORY * self.cooperated[last] + (self.theirs[-1] == COOPERATE)
        self.last = self.OUTCOMES.index((self.own[-1], self.theirs[-1]))
        # One step of value iteration a round keeps up with what it learns.
        self.worth = [
            points + self.PATIENCE * max(self._prospects(outcome))
            for outcome, points in enumerate(self.POINTS)
        ]

    def cooperates(self) -> bool:
        kind, unkind = self._prospects(self.last)
        return kind + self.GOODWILL >= unkind

    def _prospects(self, outcome: int) -> tuple[float, float]:
        """Of cooperating and of defecting, after this outcome."""
        evidence = self.cooperated[outcome] + self.BELIEF * self.EXPECTED[outcome]
        chance, worth = evidence / (self.seen[outcome] + self.BELIEF), self.worth
        return chance * worth[0] + (1 - chance) * worth[1], chance * worth[2] + (1 - chance) * worth[3]


BOTS = (
    *(AnyLegalMove, AlwaysCooperate, AlwaysDefect, TitForTat, TitForTwoTats, Suspicious),
    *(Generous, Grudger, Pavlov, Prober, Champion),
)
