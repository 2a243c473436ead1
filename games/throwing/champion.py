"""The champion of the throwing games. It needs to know only what beats what."""

from collections.abc import Sequence
from random import Random

from games.throwing.bots import Beats, Thrower, outcome

OPENING_ROUNDS = 12
ROUNDS_RECALLED = 300


class Reader:
    """Advises a move from the predictor, and falls back on dice when the opponent outguesses it."""

    def __init__(self, beats: Beats, hand: Sequence[str], dice: Random) -> None:
        # Imported here because numpy takes longer to load than a short command takes to run.
        from games.throwing.predictor import Predictor

        self.beats = beats
        self.dice = dice
        self.circle = _circle(beats, hand, first=dice.choice(hand))
        symbols = self.circle + [move for move in beats if move not in hand]
        self.numbers = {move: number for number, move in enumerate(symbols)}
        self.predictor = Predictor(len(hand), len(symbols))
        self.rounds = 0
        self.lead = 0
        """Wins less losses with the hand, as played."""
        self.record = 0
        """The same, had the predictor always been followed."""

    def advise(self, situation: int = 0) -> str:
        """A move from the hand. Call it once before each `learn`."""
        self.best = self.circle[self.predictor.best_move(situation)]
        # Its first guesses are naive, and a short match may be over before it knows better.
        unproven = self.rounds < OPENING_ROUNDS and self.record <= 0
        # Anyone can run a copy of the predictor, but nobody can beat dice. So once it is further behind than
        # luck explains, it throws at random, and no opponent can expect to gain more than that.
        outguessed = self.lead < -2 * self.rounds**0.5
        return self.dice.choice(self.circle) if unproven or outguessed else self.best

    def learn(self, own: str, theirs: str) -> None:
        self.predictor.learn(self.numbers[own], self.numbers[theirs])
        if self.rounds and theirs in self.circle:
            self.record += outcome(self.beats, self.best, theirs)
        self.rounds += 1
        if own in self.circle and theirs in self.circle:
            self.lead += outcome(self.beats, own, theirs)


class Champion(Thrower):
    """Weighs hundreds of theories about the opponent, and second-guesses every one."""

    def set_up(self) -> None:
        self.reader = Reader(self.beats, self.hand, self.dice)
        self.next_move = self.reader.advise()

    def move(self, question: None) -> str:
        return self.next_move

    def observe(self, report: str) -> None:
        self.recall([(self.next_move, report)])

    def recall(self, rounds: Sequence[tuple[str, str]]) -> None:
        for own, theirs in rounds[-ROUNDS_RECALLED:]:
            self.reader.learn(own, theirs)
            self.next_move = self.reader.advise()


def _circle(beats: Beats, hand: Sequence[str], first: str) -> list[str]:
    """The hand in the order in which each move beats the half of the circle behind it."""
    circle = [first]
    while len(circle) < len(hand):
        last = circle[-1]
        winners = [move for move in hand if last in beats[move]]
        circle.append(max(winners, key=lambda move: len({*beats[move]} & {*beats[last]})))
    return circle
