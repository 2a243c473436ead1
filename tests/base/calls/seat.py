"""One line on a loop of its own, called step by step."""

from typing import NamedTuple

from arena.base.addresses import parse_address
from arena.base.calls.http import HttpLine
from arena.base.calls.loop import Loop
from games.registry import get_game

BRIEFING = {"opponentName": "ada", "pointsToWin": 3, "maxRounds": 5, "dynamiteCount": 1}
QUESTION = {"armies": [20, 10], "soldiers": 50, "seats": [20, 50, 0, 10]}


class Answer(NamedTuple):
    phase: str
    seconds: float
    move: object
    failure: object

    @property
    def fault(self):
        return self.failure and self.failure.kind


class Seat:
    def __init__(self, url, game="dynamite", deadline=20, loop=None, **options):
        self.loop = loop or Loop()
        self.answers = []
        self._question = QUESTION if game == "attrition" else None
        address = parse_address(url)
        self.line = HttpLine(
            self.loop, get_game(game).protocol, address, address.dialect, deadline, self._hear, **options
        )

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.line.close()
        self.loop.close()

    @property
    def faults(self):
        return [answer.fault for answer in self.answers if answer.fault]

    def start(self):
        return self._await(self.line.start(BRIEFING))

    def ask(self):
        return self._await(self.line.ask(self._question))

    def tell(self, move="PAPER"):
        return self._await(self.line.tell(move))

    def play(self, rounds):
        """Starts, plays some rounds and returns the bot's moves."""
        self.start()
        return [(self.ask().move, self.tell())[0] for _ in range(rounds)]

    def _hear(self, *answer):
        self.answers.append(Answer(*answer))

    def _await(self, answer_follows):
        if not answer_follows:
            return None
        heard = len(self.answers)
        self.loop.run_until(lambda: len(self.answers) > heard)
        return self.answers[-1]
