"""The champion of the throwing games. It needs to know only what beats what."""

from collections.abc import Sequence
from random import Random

from games.contract import Message
from games.throwing.bots import Beats, Thrower

ROUNDS_RECALLED = 300


class Reader:
    """The predictor, in terms of a game's own moves, and guarded against being read in turn."""

    def __init__(self, beats: Beats, hand: Sequence[str], dice: Random) -> None:
        # Imported here because numpy takes longer to load than a short command takes to run.
        from games.throwing.predictor import Predictor

        self.beats = beats
        self.dice = dice
        self.circle = _circle(beats, hand)
        symbols = self.circle + [move for move in beats if move not in hand]
        self.numbers = {move: number for number, move in enumerate(symbols)}
        self.predictor = Predictor(len(hand), len(symbols))
        self.rounds = self.lead = 0

    def advise(self, situation: int = 0) -> str:
        """A move from the hand. Call it once before each `learn`."""
        best = self.circle[self.predictor.best_move(situation)]
        # Anyone can run a copy of the predictor, but nobody can beat dice. So once it is further behind than
        # luck explains, it throws at random, and no opponent can expect to gain more than that.
        outguessed = self.lead < -2 * self.rounds**0.5
        return self.dice.choice(self.circle) if outguessed or not self.rounds else best

    def learn(self, own: str, theirs: str) -> None:
        self.predictor.learn(self.numbers[own], self.numbers[theirs])
        self.rounds += 1
        if own in self.circle and theirs in self.circle:
            self.lead += (theirs in self.beats[own]) - (own in self.beats[theirs])


class Champion(Thrower):
    """Weighs hundreds of theories about the opponent, and second-guesses every one."""

    name = "champion"

    def __init__(self, briefing: Message, dice: Random) -> None:
        super().__init__(briefing, dice)
        self.reader = Reader(self.beats, self.hand, dice)

    def move(self, question: None) -> str:
        self.thrown = self.reader.advise()
        return self.thrown

    def observe(self, report: str) -> None:
        self.reader.learn(self.thrown, report)

    def recall(self, rounds: Sequence[tuple[str, str]]) -> None:
        for own, theirs in rounds[-ROUNDS_RECALLED:]:
            self.reader.advise()
            self.reader.learn(own, theirs)


def _circle(beats: Beats, hand: Sequence[str]) -> list[str]:
    """The hand in the order in which each move beats the half of the circle behind it."""
    circle = [hand[0]]
    while len(circle) < len(hand):
        last = circle[-1]
        winners = [move for move in hand if last in beats[move]]
        circle.append(max(winners, key=lambda move: len({*beats[move]} & {*beats[last]})))
    return circle
