"""The pace at which a match is worth watching: about a minute, however many rounds it has.

It hurries through quiet stretches, and lingers on the game's moments and on the finish.
"""

from games.referee import Referee

QUIET_SECONDS = 38
"""For all the rounds in which nothing happens."""
MOMENT_SECONDS = 1.3
MOMENTS_A_MATCH = 12
BIG_SHARE = 0.75
"""A moment is worth a pause if it weighs this share of the weightiest of its kind so far."""
LAST_ROUNDS = 8
SECONDS_A_LAST_ROUND = 0.7


class Tempo:
    def __init__(self, referee: Referee) -> None:
        self._referee = referee
        self._weightiest: dict[str, float] = {}
        self._pauses = 0
        self._last_rounds = 0
        self._decided = 0, 0.0

    def seconds_on_this_round(self, pace: float) -> float:
        """How long to show the round just played. `pace` is the rounds a second that a person can follow."""
        number = self._referee.rounds_played
        if number != self._decided[0]:
            self._decided = number, self._decide(1 / pace)
        return self._decided[1] if number else 1 / pace

    def _decide(self, usual: float) -> float:
        referee = self._referee
        progress = referee.rules.progress(referee.state)
        if not progress:
            return usual
        step = progress / referee.rounds_played
        quiet = QUIET_SECONDS * step
        if quiet >= usual:
            return usual
        # The rounds left are a guess, so the slow finish has a limit of its own.
        if 1 - progress <= LAST_ROUNDS * step and self._last_rounds < 2 * LAST_ROUNDS:
            self._last_rounds += 1
            return max(usual, SECONDS_A_LAST_ROUND)
        if self._is_a_big_moment() and self._pauses < 1 + MOMENTS_A_MATCH * progress:
            self._pauses += 1
            return max(usual, MOMENT_SECONDS)
        return quiet

    def _is_a_big_moment(self) -> bool:
        is_big = False
        for kind, _, weight in self._referee.moments():
            self._weightiest[kind] = max(self._weightiest.get(kind, 0), weight)
            # Early on the lead changes all the time, and it means little.
            is_early_lead = kind == "lead" and self._referee.rules.progress(self._referee.state) < 0.5
            is_big |= weight >= BIG_SHARE * self._weightiest[kind] and not is_early_lead
        return is_big
