"""The protocol of any game that brings none: `POST /start`, `POST /move` and `POST /result`, all in JSON."""

from typing import Any, ClassVar

import orjson

from games.errors import BadMove
from games.protocol import Call, CallKind, Protocol
from games.rules import Message, Move

LONGEST_MOVE = 60_000
"""Bytes of compact JSON."""
DEEPEST_MOVE = 6
EXAMPLE = 'send {"move": MOVE}, with one of the legal moves'


class GeneralProtocol(Protocol):
    paths: ClassVar[dict[str, CallKind]] = {"/start": "start", "/move": "move", "/result": "report"}

    def start(self, briefing: Message, dialect: str) -> Call:
        return Call("POST", "/start", orjson.dumps(briefing))

    def ask(self, question: Message | None, dialect: str) -> Call:
        return Call("POST", "/move", orjson.dumps(question))

    def tell(self, report: Any, dialect: str) -> Call:
        return Call("POST", "/result", orjson.dumps(report))

    def read_move(self, body: bytes) -> Move:
        text = body.decode("utf-8-sig", "replace").strip()
        try:
            reply = orjson.loads(text)
        except orjson.JSONDecodeError:
            if text.startswith(("{", "[", "<", '"')):
                raise BadMove(f"The reply is not JSON: {EXAMPLE}.") from None
            reply = text  # A word without its quotes.
        move = reply["move"] if isinstance(reply, dict) and "move" in reply else reply
        if move is None or move == "":
            raise BadMove(f"The reply holds no move: {EXAMPLE}.")
        return self.check_move(move)

    def check_move(self, value: object) -> Move:
        if value is None or value == "":
            raise BadMove("The bot sent no move. To send one, its function must return it.")
        if not _is_shallow(value, DEEPEST_MOVE):
            raise BadMove(f"Send a move with at most {DEEPEST_MOVE} levels of lists and objects.")
        try:
            size = len(orjson.dumps(value, default=str, option=orjson.OPT_NON_STR_KEYS))
        except orjson.JSONEncodeError:
            raise BadMove("Send a move whose whole numbers fit in 64 bits and whose text is valid.") from None
        if size > LONGEST_MOVE:
            raise BadMove(f"Send a move of at most {LONGEST_MOVE:,} bytes of JSON, not {size:,}.")
        return value

    def read_call(self, call: Call) -> tuple[CallKind, Any] | None:
        if call.method != "POST" or call.path not in self.paths:
            return None
        return self.paths[call.path], orjson.loads(call.body)

    def write_move(self, move: Move) -> bytes:
        return orjson.dumps({"move": move})


def _is_shallow(value: object, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return True
    inside = value.values() if isinstance(value, dict) else value
    return levels > 0 and all(_is_shallow(part, levels - 1) for part in inside)
