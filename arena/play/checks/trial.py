"""Plays a few real rounds against a bot, and keeps each request and reply."""

import shlex
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from itertools import count

from arena.base.addresses import Address
from arena.base.calls.client import Client, excerpt
from arena.base.calls.http import LONGEST_REPLY, NetworkTime, read_move
from arena.base.calls.loop import Loop
from arena.base.names import printable
from games.contract import Call, Game, Move
from games.errors import BadMove, IllegalMove
from games.faults import Failure, Phase
from games.settings import DEADLINE, Settings
from games.table import Table

ROUNDS = 5
PATIENCE_SECONDS = 5  # no round begins after this
OPPONENT = "random"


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

    def is_move(self, body: bytes) -> bool:
        try:
            self.game.protocol.read_move(body)
        except BadMove:
            return False
        return True

    def curl(self, call: Call) -> str:
        """A command for a POSIX shell that repeats the call."""
        url = self.address.url_of(call.path)
        words = ["curl", "-i", "--noproxy", "*", "--max-time", f"{self.deadline:g}"]
        if "[" in url:
            words.append("--globoff")
        if call.method != "GET":
            words += ["-H", f"Content-Type: {call.content_type}", "--data-raw", call.body.decode()]
        return shlex.join([*words, url])


@dataclass(frozen=True)
class Exchange:
    phase: Phase
    call: Call
    status: int  # 0 if no reply came
    body: bytes
    seconds: float
    charged: float  # the part of them that a match would take off its clock
    move: Move
    failure: Failure | None

    @property
    def request(self) -> str:
        return printable(f"{self.call.method} {self.call.path} {excerpt(self.call.body)}")

    @property
    def reply(self) -> str:
        return printable(excerpt(self.body))

    @property
    def milliseconds(self) -> float:
        return round(self.seconds * 1000, 1)


class Trial:
    """Ends at the first fault. The bot takes seat 0, or where the seat matters, each of the first two in turn."""

    def __init__(self, subject: Subject) -> None:
        self.subject = subject
        self.exchanges: list[Exchange] = []
        self._replies: list[tuple[float, bytes, Failure | None]] = []
        self.network = NetworkTime()
        self._loop = Loop()
        self._client = Client(
            self._loop, subject.address, subject.deadline, self._on_reply, pinned_ip=subject.pinned_ip
        )
        with closing(self._loop), closing(self._client):
            seeds = count()
            while self._goes_on():
                self._play_match(next(seeds))
            self.refused, self.peer = self._client.refused, self._client.peer
            self.unroutable = self._client.unroutable
            self.needs_fresh_connections = self._client.fresh_connections

    @property
    def failed(self) -> Exchange | None:
        return self.exchanges[-1] if self.exchanges and self.exchanges[-1].failure else None

    @property
    def moves(self) -> list[Move]:
        return [exchange.move for exchange in self.exchanges if exchange.move is not None]

    def _goes_on(self) -> bool:
        rounds = len(self.moves)
        return not self.failed and rounds < ROUNDS and (not rounds or self._loop.now < PATIENCE_SECONDS)

    def _play_match(self, seed: int) -> None:
        game, dialect = self.subject.game, self.subject.dialect
        seat = seed % 2 if game.seat_matters else 0
        names = ["you" if each == seat else OPPONENT for each in range(min(game.most_seats, 3))]
        house = {each: game.house_bots[OPPONENT] for each in range(len(names)) if each != seat}
        table = Table(game, game.read_settings(self.subject.settings), names, house, seed)
        referee, rules = table.referee, table.referee.rules
        self._call("start", game.protocol.start(rules.briefing(seat, names), dialect))
        # The first match stops early, to leave some moves for the other seat.
        enough = ROUNDS // 2 + 1 if game.seat_matters and not seed else ROUNDS
        while not referee.over and seat in referee.still_in and self._goes_on() and len(self.moves) < enough:
            moves: list[Move] = [None] * len(names)
            if seat in referee.to_move:
                question = game.protocol.ask(rules.question(referee.state, seat), dialect)
                moves[seat] = self._call("move", question, partial(referee.legal, seat))
            if not self.failed:
                table.play_round(moves)
                if (report := dict(referee.reports()).get(seat)) is not None:
                    self._call("report", game.protocol.tell(report, dialect))

    def _call(self, phase: Phase, call: Call | None, legal: Callable[[Move], Move] | None = None) -> Move:
        if call is None:
            return None
        self._client.send(call, LONGEST_REPLY[phase])
        self._loop.run_until(lambda: self._replies)
        seconds, body, failure = self._replies.pop()
        move, charged = None, seconds if failure else self.network.charge_for(self._client, phase, seconds)
        if phase == "move" and not failure:
            move, failure = read_move(self.subject.game.protocol, self._client, body)
        if legal and not failure:
            try:
                move = legal(move)
            except IllegalMove as error:
                move, failure = None, self._client.failure(error.kind, str(error))
        self.exchanges.append(
            Exchange(phase, call, self._client.status, body, seconds, charged, move, failure)
        )
        return move

    def _on_reply(self, seconds: float, body: bytes, failure: Failure | None) -> None:
        self._replies.append((seconds, body, failure))
