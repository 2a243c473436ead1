"""The one referee, for every game and every kind of player.

It does no I/O and reads no clock: it says whom to ask, and is told the moves, the failures and the time they
took. A seat forfeits only between rounds, so every round that was begun is scored. What it gives for boards
holds none of a game's secrets until `revealed` is set.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest
from math import inf
from typing import Any

import orjson

from games.contract import Game, Message, Move, Rules, State
from games.dice import Dice
from games.errors import BadMove, IllegalMove
from games.faults import EXCERPT_LENGTH, Failure, Fault, Forfeit, Phase
from games.rules import shared_ranks
from games.settings import Settings
from games.transcript import Transcript

FAULTED_MOVES_TO_FORFEIT = 3
SECONDS_ADDED_PER_MOVE = 0.1
OUT_OF_TIME = "its clock ran out"
UNREADABLE_MOVE = "The game could not read that move. Its rules page says what to send."
RECENT_ROUNDS = 12


class Referee:
    def __init__(
        self, game: Game, settings: Settings, seats: int, seed: int = 0, clocks: Sequence[float] | None = None
    ) -> None:
        """`clocks` are the seconds that each seat starts with, if not the setting's. `math.inf` is no limit."""
        self.game = game
        self.seed = seed
        self.rules: Rules[State] = game.new_rules(settings, seats, seed)
        if game.rules.defines("random_move"):
            self.rules.example_dice = self._example_dice
        self.state = self.rules.opening()
        self.to_move = self.state.to_move
        """The seats to ask now. Those that forfeited are left out, so it may be empty before the end."""
        self.over = not self.to_move
        self.revealed = False
        """Set it once the match's end is on record, and frames show its secrets."""
        self.transcript = Transcript()
        self.clocks: list[float] = list(clocks or [settings.get("clock", inf)] * seats)
        """The seconds left. They depend on nothing but the starting clocks and the transcript."""
        self.fault_counts = [0] * seats
        self.last_faults: dict[int, Fault] = {}
        self.forfeits: dict[int, Forfeit] = {}
        self.recent: deque[State] = deque([self.state], maxlen=RECENT_ROUNDS)
        self._missed_in_a_row: dict[int, int] = {}
        self._scheduled: dict[int, str] = {}
        self._asked: tuple[int, ...] = ()
        self._checks_moves = game.rules.defines("legal_moves") or game.rules.defines("check_move")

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

    def fault(self, seat: int, phase: Phase, seconds: float, failure: Failure) -> None:
        """Records a failed call. The caller then gives `None` as the move, if a move was asked for."""
        number = self.rounds_played + (phase == "move")
        self._record(Fault(number, seat, phase, round(seconds, 4), *failure))
        if phase == "start" and self.game.faults_forfeit:
            self.schedule_forfeit(seat, "it failed to start")

    def legal(self, seat: int, move: Move) -> Move:
        """The move as the rules spell it. Raises `IllegalMove` if the seat may not make it now."""
        try:
            return self.rules.check_move(self.state, seat, move)
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            # A malformed move that the game's author did not think of must cost the bot, and not void the match.
            if not self.rules.defines("check_move"):
                raise
            raise IllegalMove(UNREADABLE_MOVE) from error

    def schedule_forfeit(self, seat: int, reason: str) -> None:
        """The seat forfeits at the next `settle`."""
        self._scheduled.setdefault(seat, reason)

    def settle(self) -> None:
        """Carries out the forfeits that are due. `resolve` does so itself; call this after the starts."""
        leaving = sorted(self._scheduled.keys() - self.forfeits.keys())
        due = [Forfeit(self.rounds_played, seat, self._scheduled[seat]) for seat in leaving]
        self._scheduled.clear()
        if due:
            self._forfeit(due)

    def resolve(self, moves: tuple[Move, ...], milliseconds: Sequence[int] | None = None) -> State:
        """Scores a round, and carries out the forfeits that it leads to. Both arguments are by seat.

        `None` from a seat that was asked is a faulted move, and an illegal move is recorded as a fault.
        Give `milliseconds` in every round of a match, or in none.
        """
        self._score(moves, milliseconds)
        if (milliseconds or self._missed_in_a_row) and self.game.faults_forfeit:
            for seat in self._asked:
                if self.clocks[seat] <= 0:
                    self.schedule_forfeit(seat, OUT_OF_TIME)
                elif self._missed_in_a_row.get(seat, 0) >= FAULTED_MOVES_TO_FORFEIT:
                    self.schedule_forfeit(seat, f"{FAULTED_MOVES_TO_FORFEIT} faulted moves in a row")
        if self._scheduled:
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
        """Goes through stored rounds that follow the present one. Each is scored as its state is iterated over.

        Forfeits are taken from the transcript, and not decided again.
        """
        self.transcript.printed += transcript.printed
        for fault in transcript.faults:
            self._record(fault)
        forfeits = {number: list(due) for number, due in groupby(transcript.forfeits, lambda f: f.round)}
        if self.rounds_played in forfeits:
            self._forfeit(forfeits[self.rounds_played])

        def rounds() -> Iterator[State]:
            timed = zip_longest(transcript.moves, transcript.milliseconds[: len(transcript.moves)])
            for number, (moves, milliseconds) in enumerate(timed, self.rounds_played + 1):
                self._score(moves, milliseconds)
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
        if self.game.legend:
            drop_out = self.rules.seats_drop_out and state.to_move
            frame["seats_out"] = [n for n in range(self.rules.seats) if drop_out and n not in state.to_move]
            frame["map_legend"] = [mark.for_board() for mark in self.game.legend]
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

    def _example_dice(self, seat: int) -> Dice:
        """Seeded apart from the match's own dice, of which an example must give nothing away."""
        dice = Dice(~self.seed)
        dice.begin_round(self.rounds_played * self.rules.seats + seat)
        return dice

    def _score(self, moves: tuple[Move, ...], milliseconds: Sequence[int] | None) -> None:
        """All of a round that is the same whether it is played or rebuilt."""
        played, asked = moves, self.to_move
        if self._checks_moves:
            moves, played = self._judge(moves, milliseconds)
        if milliseconds:
            self.rules.milliseconds = taken = tuple(milliseconds)
            self.transcript.milliseconds.append(taken)
            for seat in asked:
                self.clocks[seat] += SECONDS_ADDED_PER_MOVE - taken[seat] / 1000
        missed = self._missed_in_a_row
        for seat in asked:
            if moves[seat] is None:
                missed[seat] = missed.get(seat, 0) + 1
            elif missed:
                missed.pop(seat, None)
        if self.game.chance:
            self.rules.dice.begin_round(self.rounds_played + 1)
        state = self.state = self.rules.play(self.state, played)
        self._asked, self.to_move, self.over = asked, state.to_move, not state.to_move
        self.transcript.moves.append(moves)
        self.recent.append(state)
        if self.forfeits:
            self._pass_over_forfeits()

    def _judge(
        self, submitted: Sequence[Move], milliseconds: Sequence[int] | None
    ) -> tuple[tuple[Move, ...], tuple[Move, ...]]:
        """The moves to record, with `None` for an illegal one, and the moves to play."""
        recorded: list[Move] = [None] * len(submitted)
        played = recorded.copy()
        for seat in self.state.to_move:
            if submitted[seat] is not None:
                try:
                    recorded[seat] = played[seat] = self.legal(seat, submitted[seat])
                    continue
                except BadMove as error:
                    reply = orjson.dumps(submitted[seat], default=str).decode()[:EXCERPT_LENGTH]
                    seconds = milliseconds[seat] / 1000 if milliseconds else 0
                    self.fault(seat, "move", seconds, Failure(error.kind, str(error), reply=reply))
            played[seat] = self.rules.default_move(self.state, seat)
        return tuple(recorded), tuple(played)

    def _record(self, fault: Fault) -> None:
        self.transcript.faults.append(fault)
        self.fault_counts[fault.seat] += 1
        self.last_faults[fault.seat] = fault

    def _forfeit(self, due: Sequence[Forfeit]) -> None:
        self.transcript.forfeits += due
        self.forfeits.update((forfeit.seat, forfeit) for forfeit in due)
        self.recent[-1] = self.state = self.rules.forfeit(self.state, [forfeit.seat for forfeit in due])
        self._pass_over_forfeits()

    def _pass_over_forfeits(self) -> None:
        self.over = not self.state.to_move or self.rules.seats - len(self.forfeits) < 2
        still_in = (seat for seat in self.state.to_move if seat not in self.forfeits)
        self.to_move = () if self.over else tuple(still_in)
