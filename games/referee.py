"""The one referee, for every game and every kind of player.

It does no I/O and reads no clock: it says whom to ask, and is told the moves, the failures and the time they
took. A seat forfeits only between rounds, so every round that was begun is scored.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import groupby

from games.contract import Game, Message, Move, Rules, State
from games.faults import Failure, Fault, Forfeit, Phase
from games.ranking import shared_ranks
from games.settings import Settings
from games.transcript import Transcript

FAULTED_MOVES_TO_FORFEIT = 3
SECONDS_ADDED_PER_CALL = 0.1
RECENT_ROUNDS = 12


class Referee:
    def __init__(self, game: Game, settings: Settings, seats: int) -> None:
        self.game = game
        self.rules: Rules[State] = game.rules(settings, seats)
        self.state = self.rules.opening()
        self.transcript = Transcript()
        self.clocks: list[float] = [settings["clock"]] * seats
        self.fault_counts = [0] * seats
        self.last_faults: dict[int, Fault] = {}
        self.forfeits: dict[int, Forfeit] = {}
        self._recent: deque[State] = deque([self.state], maxlen=RECENT_ROUNDS)
        self._faulted_rounds: list[deque[int]] = [
            deque(maxlen=FAULTED_MOVES_TO_FORFEIT) for _ in range(seats)
        ]
        self._doomed: dict[int, str] = {}

    @property
    def rounds_played(self) -> int:
        return len(self.transcript.moves)

    @property
    def over(self) -> bool:
        return not self.state.to_move

    @property
    def previous(self) -> State:
        """The state in which the last round was asked."""
        return self._recent[-2]

    def charge(self, seat: int, seconds: float) -> None:
        """Takes the time of one call off a seat's clock."""
        left = self.clocks[seat] = self.clocks[seat] + SECONDS_ADDED_PER_CALL - seconds
        if left <= 0:
            self._doomed.setdefault(seat, "its clock ran out")

    def fault(self, seat: int, phase: Phase, seconds: float, failure: Failure) -> None:
        """Records a failed call. The caller then gives `None` as the move, if a move was asked for."""
        number = self.rounds_played + (phase == "move")
        self._record(Fault(number, seat, phase, round(seconds, 4), *failure))

    def settle(self) -> None:
        """Carries out the forfeits that are due. `resolve` does so itself; call this after the starts."""
        doomed, self._doomed = self._doomed, {}
        due = [
            Forfeit(self.rounds_played, seat, reason)
            for seat, reason in sorted(doomed.items())
            if seat not in self.forfeits
        ]
        if due:
            self._forfeit(due)

    def resolve(self, moves: tuple[Move, ...]) -> State:
        """Scores a round."""
        self.state = self.rules.play(self.state, moves)
        self.transcript.moves.append(moves)
        self._recent.append(self.state)
        if self._doomed:
            self.settle()
        return self.state

    def rebuild(self, transcript: Transcript) -> Iterator[State]:
        """Goes through stored rounds that follow the present one. Each is scored as its state is iterated over."""
        self.transcript.milliseconds += transcript.milliseconds
        for seat, taken in enumerate(zip(*transcript.milliseconds, strict=True)):
            self.clocks[seat] += SECONDS_ADDED_PER_CALL * len(taken) - sum(taken) / 1000
        for fault in transcript.faults:
            self._record(fault)
        # The transcript already lists the forfeits that these faults led to.
        self._doomed.clear()
        forfeits = {number: list(due) for number, due in groupby(transcript.forfeits, lambda f: f.round)}
        if self.rounds_played in forfeits:
            self._forfeit(forfeits[self.rounds_played])

        def rounds() -> Iterator[State]:
            for number, moves in enumerate(transcript.moves, self.rounds_played + 1):
                self.resolve(moves)
                if number in forfeits:
                    self._forfeit(forfeits[number])
                yield self.state

        return rounds()

    def ranks(self) -> list[int]:
        """By seat. Nobody who forfeited is first, so when all forfeit, all lose."""
        ranks = shared_ranks(self.rules.merits(self.state))
        return [max(rank, 2) if seat in self.forfeits else rank for seat, rank in enumerate(ranks)]

    def frame(self, number: int, state: State) -> Message:
        """A round as the board draws it. Round 0 is the opening position."""
        return {"round": number, "moves": state.moves, "scores": state.scores, **self.rules.details(state)}

    def recent_frames(self) -> list[Message]:
        first = self.rounds_played - len(self._recent) + 1
        return [self.frame(number, state) for number, state in enumerate(self._recent, first)]

    def _record(self, fault: Fault) -> None:
        self.transcript.faults.append(fault)
        self.fault_counts[fault.seat] += 1
        self.last_faults[fault.seat] = fault
        if fault.phase == "start":
            self._doomed.setdefault(fault.seat, "it failed to start")
        elif fault.phase == "move":
            rounds = self._faulted_rounds[fault.seat]
            rounds.append(fault.round)
            if len(rounds) == FAULTED_MOVES_TO_FORFEIT == rounds[-1] - rounds[0] + 1:
                self._doomed.setdefault(fault.seat, f"{FAULTED_MOVES_TO_FORFEIT} faulted moves in a row")

    def _forfeit(self, due: Sequence[Forfeit]) -> None:
        self.transcript.forfeits += due
        self.forfeits.update((forfeit.seat, forfeit) for forfeit in due)
        self._recent[-1] = self.state = self.rules.forfeit(self.state, [forfeit.seat for forfeit in due])
