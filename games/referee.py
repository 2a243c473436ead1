"""The one referee, for every game and every kind of player.

It does no I/O and reads no clock: it says whom to ask, and is told the moves, the failures and the time they
took. A seat forfeits only between rounds, so every round that was begun is scored. What it gives for boards
holds none of a game's secrets until `revealed` is set.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import orjson

from games.contract import Game, Message, Move, Rules, State
from games.errors import IllegalMove
from games.faults import EXCERPT_LENGTH, Failure, Fault, Forfeit, Phase
from games.ranking import shared_ranks
from games.rules import find_move
from games.settings import Settings
from games.transcript import Transcript

FAULTED_MOVES_TO_FORFEIT = 3
SECONDS_ADDED_PER_CALL = 0.1
OUT_OF_TIME = "its clock ran out"
RECENT_ROUNDS = 12
LEGAL_MOVES_NAMED = 12


class Referee:
    def __init__(self, game: Game, settings: Settings, seats: int, seed: int = 0) -> None:
        self.game = game
        self.seed = seed
        self.rules: Rules[State] = game.new_rules(settings, seats, seed)
        self.state = self.rules.opening()
        self.to_move = self.state.to_move
        """The seats to ask now. Those that forfeited are left out, so it may be empty before the end."""
        self.over = not self.to_move
        self.revealed = False
        """Set it once the match's end is on record, and frames show its secrets."""
        self.transcript = Transcript()
        self.clocks: list[float] = [settings["clock"]] * seats
        self.fault_counts = [0] * seats
        self.last_faults: dict[int, Fault] = {}
        self.forfeits: dict[int, Forfeit] = {}
        self.recent: deque[State] = deque([self.state], maxlen=RECENT_ROUNDS)
        self._faulted_rounds: list[deque[int]] = [
            deque(maxlen=FAULTED_MOVES_TO_FORFEIT) for _ in range(seats)
        ]
        self._doomed: dict[int, str] = {}
        self._asked: tuple[int, ...] = ()
        self._lists_moves = game.rules.defines("legal_moves")

    @property
    def rounds_played(self) -> int:
        return len(self.transcript.moves)

    @property
    def still_in(self) -> list[int]:
        """The seats that may yet be asked, whether or not it is their turn."""
        seats = self.to_move if self.rules.seats_drop_out else range(self.rules.seats)
        return [seat for seat in seats if seat not in self.forfeits]

    @property
    def previous(self) -> State:
        """The state in which the last round was asked."""
        return self.recent[-2]

    def charge(self, seat: int, seconds: float) -> None:
        """Takes the time of one call off a seat's clock."""
        left = self.clocks[seat] = self.clocks[seat] + SECONDS_ADDED_PER_CALL - seconds
        if left <= 0:
            self._doomed.setdefault(seat, OUT_OF_TIME)

    def fault(self, seat: int, phase: Phase, seconds: float, failure: Failure) -> None:
        """Records a failed call. The caller then gives `None` as the move, if a move was asked for."""
        number = self.rounds_played + (phase == "move")
        self._record(Fault(number, seat, phase, round(seconds, 4), *failure))
        if phase == "start":
            self._doomed.setdefault(seat, "it failed to start")
        elif phase == "move" and len(rounds := self._faulted_rounds[seat]) == FAULTED_MOVES_TO_FORFEIT:
            # The rounds in between may be other seats' turns, in which it has no move either.
            since = (self.transcript.moves[index][seat] for index in range(rounds[0], self.rounds_played))
            if all(move is None for move in since):
                self._doomed.setdefault(seat, f"{FAULTED_MOVES_TO_FORFEIT} faulted moves in a row")

    def legal(self, seat: int, move: Move) -> Move:
        """The move as the rules spell it. Raises `IllegalMove` if the seat may not make it now."""
        allowed = self.rules.legal_moves(self.state, seat)
        if allowed is None:
            return move
        if (found := find_move(move, allowed)) is not None:
            return found
        # The message is public, and a list of moves would give away a hand of cards.
        named = not self.game.has_secrets and len(allowed) <= LEGAL_MOVES_NAMED
        choices = ", ".join(orjson.dumps(each).decode() for each in allowed) if named else "the legal moves"
        raise IllegalMove(f"That move is not legal now: send one of {choices}.")

    def doom(self, seat: int, reason: str) -> None:
        """The seat forfeits at the next `settle`."""
        self._doomed.setdefault(seat, reason)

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
        """Scores a round. `moves` are by seat, and an illegal one is charged as a fault."""
        played = moves
        if self._lists_moves:
            moves, played = self._judge(moves)
        if self.game.chance:
            self.rules.dice.begin_round(self.rounds_played + 1)
        state = self.state = self.rules.play(self.state, played)
        self._asked, self.to_move, self.over = self.to_move, state.to_move, not state.to_move
        self.transcript.moves.append(moves)
        self.recent.append(state)
        if self.forfeits:
            self._pass_over_forfeits()
        if self._doomed:
            self.settle()
        return self.state

    def reports(self) -> list[tuple[int, Any]]:
        """Whom to tell of the round just played, and what: all who were asked, and any other with a report."""
        report, state, asked = self.rules.report, self.state, self._asked
        told = [(seat, report(state, seat)) for seat in asked]
        if len(asked) < self.rules.seats and not self.rules.seats_drop_out:
            waited = [(seat, report(state, seat)) for seat in self.still_in if seat not in asked]
            told += [(seat, heard) for seat, heard in waited if heard is not None]
        return told

    def rebuild(self, transcript: Transcript) -> Iterator[State]:
        """Goes through stored rounds that follow the present one. Each is scored as its state is iterated over."""
        self.transcript.milliseconds += transcript.milliseconds
        for seat, taken in enumerate(zip(*transcript.milliseconds, strict=True)):
            self.clocks[seat] += SECONDS_ADDED_PER_CALL * len(taken) - sum(taken) / 1000
        for fault in transcript.faults:
            self._record(fault)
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
        # Merits may depend on what is still hidden, but scores are public.
        hidden = self.game.has_secrets and not self.over
        merits = self.state.scores if hidden else self.rules.merits(self.state)
        if self.forfeits and not self.rules.seats_drop_out:
            merits = [(0,) if seat in self.forfeits else (1, merit) for seat, merit in enumerate(merits)]
        ranks = shared_ranks(merits)
        return [max(rank, 2) if seat in self.forfeits else rank for seat, rank in enumerate(ranks)]

    def frame(self, number: int, state: State) -> Message:
        """A round as the board draws it. Round 0 is the opening position."""
        frame = {"round": number, "moves": self.shown_moves(state), "scores": state.scores}
        if self.game.seat_matters:
            frame["to_move"] = state.to_move
        if self.revealed and self.game.has_secrets:
            frame["private"] = [self.rules.private(state, seat) for seat in range(self.rules.seats)]
        return frame | self.rules.details(state)

    def shown_moves(self, state: State) -> Sequence[Move]:
        return state.moves if self.revealed else self.rules.public_moves(state)

    def moments(self) -> Sequence[tuple[str, str, float]]:
        """Those of the round just played. Their captions may tell secrets, so those wait for the end too."""
        hidden = self.game.has_secrets and not self.revealed
        return () if hidden or not self.rounds_played else self.rules.moments(self.previous, self.state)

    def recent_frames(self) -> list[Message]:
        first = self.rounds_played - len(self.recent) + 1
        return [self.frame(number, state) for number, state in enumerate(self.recent, first)]

    def _judge(self, submitted: Sequence[Move]) -> tuple[tuple[Move, ...], tuple[Move, ...]]:
        """The moves to record, with `None` for an illegal one, and the moves to play."""
        recorded: list[Move] = [None] * len(submitted)
        played = recorded.copy()
        for seat in self.state.to_move:
            if submitted[seat] is not None:
                try:
                    recorded[seat] = played[seat] = self.legal(seat, submitted[seat])
                    continue
                except IllegalMove as error:
                    reply = orjson.dumps(submitted[seat], default=str).decode()[:EXCERPT_LENGTH]
                    timed = self.transcript.milliseconds[self.rounds_played :]
                    seconds = timed[0][seat] / 1000 if timed else 0
                    self.fault(seat, "move", seconds, Failure(error.kind, str(error), reply=reply))
            allowed = self.rules.legal_moves(self.state, seat)
            played[seat] = allowed[0] if allowed else None
        return tuple(recorded), tuple(played)

    def _record(self, fault: Fault) -> None:
        self.transcript.faults.append(fault)
        self.fault_counts[fault.seat] += 1
        self.last_faults[fault.seat] = fault
        if fault.phase == "move":
            self._faulted_rounds[fault.seat].append(fault.round)

    def _forfeit(self, due: Sequence[Forfeit]) -> None:
        self.transcript.forfeits += due
        self.forfeits.update((forfeit.seat, forfeit) for forfeit in due)
        self.recent[-1] = self.state = self.rules.forfeit(self.state, [forfeit.seat for forfeit in due])
        self._pass_over_forfeits()

    def _pass_over_forfeits(self) -> None:
        self.over = not self.state.to_move or self.rules.seats - len(self.forfeits) < 2
        still_in = (seat for seat in self.state.to_move if seat not in self.forfeits)
        self.to_move = () if self.over else tuple(still_in)
