"""The Battlesnake API, version 1: `GET /`, and `POST` to `/start`, `/move` and `/end`."""

from collections.abc import Iterator, Sequence
from typing import Any

import orjson

from games.builtin.snake.grid import Grid
from games.builtin.snake.moves import EXAMPLE, clean_move, is_color
from games.contract import Call, Message, Move
from games.errors import BadMove
from games.general.protocol import GeneralProtocol


class SnakeProtocol(GeneralProtocol):
    paths = {"/start": "start", "/move": "move", "/end": "end"}
    ports = (8000, 8080)
    about = Call("GET", "/")

    def end(self, farewell: Message, dialect: str) -> Call:
        return Call("POST", "/end", orjson.dumps(farewell))

    def read_move(self, body: bytes) -> Move:
        if (reply := _read_object(body)) is None:
            raise BadMove(f"The reply is not a JSON object: {EXAMPLE}.")
        return clean_move(reply)

    def check_move(self, value: object) -> Move:
        return clean_move(value)

    def read_about(self, body: bytes) -> Message:
        reply = _read_object(body) or {}
        if reply.get("apiversion") not in ("1", 1):
            raise BadMove('A Battlesnake answers GET / with {"apiversion": "1"}.')
        return {"name": reply.get("author"), "color": reply.get("color")}

    def with_about(self, move: Move, about: Message) -> Move:
        return clean_move({"color": about["color"]} | (move if isinstance(move, dict) else {"move": move}))

    def advice(self, replies: Sequence[tuple[Call, bytes]]) -> Iterator[str]:
        abouts = [_read_object(body) or {} for call, body in replies if call == self.about]
        if any(it.get("color") and not is_color(it["color"]) for it in abouts):
            yield 'Its colour is not shown, since it is not written like "#ff8800".'
        for call, body in replies:
            if call.path == "/move" and (mistake := _needless_crash(call, self.read_move(body))):
                yield mistake
                return

    def write_about(self, name: str) -> bytes:
        return orjson.dumps({"apiversion": "1", "author": name})

    def kit_arguments(self, question: Any, mine: list[Move], reports: list[Any], briefing: Message) -> Any:
        return (question,)


def _read_object(body: bytes) -> Message | None:
    try:
        reply = orjson.loads(body.decode("utf-8-sig", "replace"))
    except orjson.JSONDecodeError:
        return None
    return {key.lower(): value for key, value in reply.items()} if isinstance(reply, dict) else None


def _needless_crash(call: Call, move: Move) -> str:
    request, direction = orjson.loads(call.body), move["move"] if isinstance(move, dict) else move
    exits = Grid(request).exits()
    if not exits or direction in exits:
        return ""
    turn = request["turn"]
    crash = f"On turn {turn} it moved {direction}, into a wall or a snake, though it had a free cell."
    upside_down = {"up": "down", "down": "up"}.get(direction) in exits
    return crash + " Mind that (0, 0) is the bottom left, and up is y + 1." * upside_down
