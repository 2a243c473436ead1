"""A file in a language other than Python as a player in `games.play`. It runs in a process of its own."""

import sys
import weakref
from pathlib import Path
from subprocess import PIPE, Popen
from typing import Any

import orjson

from games.contract import Game, Message, Move
from games.errors import Refusal


class ProgramPlayer:
    """It is sent the messages that `arena match` sends to a file, with no deadline."""

    def __init__(self, path: Path, game: Game, briefing: Message, seed: int) -> None:
        command = [sys.executable, "-m", "arena.features.kits.running", game.slug, str(path)]
        self._process = Popen(command, stdin=PIPE, stdout=PIPE)
        self._name, self._sent = path.name, 0
        self._close = weakref.finalize(self, self._process.communicate)
        self._send("start", briefing=briefing, seed=seed)

    def move(self, question: Any) -> Move:
        return self._send("turn", question=question).get("move")

    def hear(self, own_move: Move, report: Any) -> None:
        self._send("result", move=own_move, report=report)

    def end(self, farewell: Message | None) -> None:
        self._close()

    def _send(self, kind: str, **keys: Any) -> Message:
        assert self._process.stdin and self._process.stdout
        self._sent += 1
        message = {"type": kind, "id": str(self._sent), "match": 1, **keys}
        self._process.stdin.write(orjson.dumps(message) + b"\n")
        if kind == "result":  # It needs no answer, so it travels with the next turn.
            return {}
        self._process.stdin.flush()
        reply: Message = orjson.loads(self._process.stdout.readline() or b"{}")
        if reply.get("type") not in ("ready", "move"):
            raise Refusal(reply.get("message") or f"{self._name} has stopped. Its own output says why.")
        return reply
