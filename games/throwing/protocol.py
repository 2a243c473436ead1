"""The three calls of the throwing games: `POST /start`, `GET /move`, `POST /move`."""

import json
from collections.abc import Sequence
from typing import Any
from urllib.parse import parse_qsl, urlencode

from games.contract import Call, Message, Move, Protocol
from games.errors import BadMove
from games.faults import Phase

FORM = "application/x-www-form-urlencoded"
ASK = Call("GET", "/move")


class ThrowingProtocol(Protocol):
    dialects = ("json", "form", "raw")

    def __init__(self, moves: Sequence[str]) -> None:
        self.moves = tuple(moves)
        # Looked up, not built or parsed, since each is needed thousands of times a second.
        self._usual_replies = {reply.encode(): move for move in moves for reply in (move, f'"{move}"')}
        self._reports = {
            "json": {move: Call("POST", "/move", _json({"opponentLastMove": move})) for move in moves},
            "form": {
                move: Call("POST", "/move", f"lastOpponentMove={move}".encode(), FORM) for move in moves
            },
            "raw": {move: Call("POST", "/move", move.encode(), "text/plain") for move in moves},
        }

    def start(self, briefing: Message, dialect: str) -> Call:
        if dialect == "json":
            return Call("POST", "/start", _json(briefing))
        return Call("POST", "/start", urlencode(briefing).encode(), FORM)

    def ask(self, question: Message | None, dialect: str) -> Call:
        return ASK

    def tell(self, report: str, dialect: str) -> Call:
        return self._reports[dialect][report]

    def read_move(self, body: bytes) -> str:
        if move := self._usual_replies.get(body):
            return move
        text = body.decode("utf-8-sig", "replace").strip()
        if len(text) >= 2 and text[0] == text[-1] and text[0] in "\"'":
            text = text[1:-1].strip()
        return self.check_move(text)

    def check_move(self, value: object) -> str:
        if isinstance(value, str):
            if value in self.moves:
                return value
            if value.upper() in self.moves:
                raise BadMove(f"Moves are case sensitive: send {value.upper()}.")
        found = "The reply is empty" if value in ("", None) else "The reply is no move"
        raise BadMove(f"{found}: send one of {', '.join(self.moves)}.")

    def read_call(self, call: Call) -> tuple[Phase, Any] | None:
        match call.method, call.path:
            case "POST", "/start":
                return "start", json.loads(call.body) if call.content_type != FORM else _form(call.body)
            case "GET", "/move":
                return "move", None
            case "POST", "/move":
                return "report", self._read_report(call)
        return None

    def write_move(self, move: str) -> bytes:
        return _json(move)

    def kit_arguments(self, question: Any, mine: list[Move], reports: list[Any], briefing: Message) -> Any:
        return mine, reports, briefing

    def _read_report(self, call: Call) -> str:
        if call.content_type == FORM:
            move = _form(call.body)["lastOpponentMove"]
        elif call.content_type == "application/json":
            move = json.loads(call.body)["opponentLastMove"]
        else:
            move = call.body.decode()
        if move not in self.moves:
            raise ValueError(f"{move!r} is not one of {', '.join(self.moves)}")
        return str(move)


def _json(value: object) -> bytes:
    return json.dumps(value).encode()


def _form(body: bytes) -> Message:
    return {key: int(text) if text.isdecimal() else text for key, text in parse_qsl(body.decode())}
