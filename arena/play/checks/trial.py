"""Tries a bot that listens, and keeps each request and reply."""

import shlex
from contextlib import closing
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from arena.base.addresses import Address
from arena.base.calls.http import HttpLine
from arena.base.calls.line import CallKind, OnAnswer
from arena.base.calls.loop import Loop
from arena.play.checks.trial_match import OPPONENT, Answered, TrialMatch
from games.contract import Call, Game, Move
from games.faults import Failure
from games.referee import Referee
from games.settings import DEADLINE, Settings

ROUNDS = 5
PATIENCE_SECONDS = 5  # no round begins after this


@dataclass(frozen=True)
class Subject:
    """The bot that is being checked."""

    game: Game
    address: Address
    dialect: str
    pinned_ip: str = ""
    deadline: float = DEADLINE.default
    settings: Settings = field(default_factory=dict)
    """Where they differ from the game's defaults."""

    @property
    def other_dialects(self) -> list[str]:
        return [dialect for dialect in self.game.protocol.dialects if dialect != self.dialect]

    def curl(self, call: Call) -> str:
        """A command for a POSIX shell that repeats the call."""
        url = self.address.url_of(call.path)
        words = ["curl", "-i", "--noproxy", "*", "--max-time", f"{self.deadline:g}"]
        if "[" in url:
            words.append("--globoff")
        if call.method != "GET":
            words += ["-H", f"Content-Type: {call.content_type}", "--data-raw", call.body.decode()]
        return shlex.join([*words, url])


class Exchange(NamedTuple):
    phase: CallKind
    call: Call
    status: int  # 0 if no reply came
    body: bytes
    seconds: float
    charged: float  # the part of them that a match would take off its clock
    move: Move
    failure: Failure | None


class Trial:
    """Ends at the first fault. The bot takes seat 0, or where the seat matters, each of the first two in turn."""

    def __init__(self, subject: Subject) -> None:
        self.subject = subject
        self.exchanges: list[Exchange] = []
        self.needs_fresh_connections = False
        with closing(Loop()) as self._loop:
            seeds = count()
            while len(self.moves) < ROUNDS and self._has_time() and not self.failed:
                self._play_match(next(seeds))

    @property
    def failed(self) -> Exchange | None:
        """Nothing depends on the last call of a match, nor on its start in a game where faults never forfeit."""
        harmless = ("end",) if self.subject.game.faults_forfeit else ("start", "end")
        return next((it for it in self.exchanges if it.failure and it.phase not in harmless), None)

    @property
    def moves(self) -> list[Move]:
        return [exchange.move for exchange in self.exchanges if exchange.move is not None]

    def _has_time(self) -> bool:
        return not self.moves or self._loop.now < PATIENCE_SECONDS

    def _play_match(self, seed: int) -> None:
        game = self.subject.game
        seat = seed % 2 if game.seat_matters else 0
        names = ["you" if each == seat else OPPONENT for each in range(min(game.most_seats, 3))]
        # The first match stops early, to leave some moves for the other seat.
        moves = ROUNDS // 2 + 1 if game.seat_matters and not seed else ROUNDS - len(self.moves)
        settings = game.read_settings(self.subject.settings)
        match = TrialMatch(game, settings, names, seat, seed, moves, self._open_line, self._note)
        self._loop.run_until(lambda: match.over)

    def _open_line(self, referee: Referee, on_answer: OnAnswer) -> HttpLine:
        subject = self.subject
        self._line = HttpLine(
            self._loop,
            subject.game.protocol,
            subject.address,
            subject.dialect,
            subject.deadline,
            on_answer,
            pinned_ip=subject.pinned_ip,
            fresh_connections=self.needs_fresh_connections,
        )
        return self._line

    def _note(self, answer: Answered) -> bool:
        line, client = self._line, self._line.client
        seconds, line.allowance = line.last_seconds, line.round_trip
        charged = max(seconds - line.allowance, 0)
        call = client.call, client.status, client.body
        self.exchanges.append(Exchange(answer.kind, *call, seconds, charged, answer.move, answer.failure))
        self.refused, self.peer, self.unroutable = client.refused, client.peer, client.unroutable
        self.needs_fresh_connections = client.fresh_connections
        return not self.failed and (answer.kind == "move" or self._has_time())
