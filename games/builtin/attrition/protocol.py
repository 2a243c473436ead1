"""Attrition's one call, `POST /move`."""

import json
import math
from typing import Any

import pyjson5

from games.contract import Call, Message, Move, Protocol
from games.errors import BadMove
from games.faults import Phase

# Above any army, and small enough to store. The rules clamp a wager to the army itself.
LARGEST_WAGER = 10**9
EXAMPLE = 'send {"soldiers": 10}'


class AttritionProtocol(Protocol):
    dialects = ("json", "classic")
    stateless = True
    kit_function = "choose_wager"

    def ask(self, question: Message | None, dialect: str) -> Call:
        assert question is not None
        armies = question["seats" if dialect == "classic" else "armies"]
        body = {"armies": armies, "soldiers": question["soldiers"]}
        return Call("POST", "/move", json.dumps(body).encode())

    def read_move(self, body: bytes) -> int:
        try:
            reply = pyjson5.decode(body.decode("utf-8-sig", "replace"))
        except pyjson5.Json5Exception:
            raise BadMove(f"The reply is not JSON: {EXAMPLE}.") from None
        if not isinstance(reply, dict) or "soldiers" not in reply:
            raise BadMove(f'The reply has no "soldiers": {EXAMPLE}.')
        try:
            return self.check_move(reply["soldiers"])
        except BadMove:
            raise BadMove(f"The wager is not a number: {EXAMPLE}.") from None

    def check_move(self, value: object) -> int:
        if isinstance(value, str):
            try:
                value = float(value)
            except ValueError:
                value = None
        if isinstance(value, bool) or not isinstance(value, int | float) or value != value:
            raise BadMove("The wager is not a number: send a count of soldiers, such as 10.")
        return math.floor(max(0, min(value, LARGEST_WAGER)))

    def read_call(self, call: Call) -> tuple[Phase, Any] | None:
        if (call.method, call.path) != ("POST", "/move"):
            return None
        body = json.loads(call.body)
        return "move", {"armies": [int(army) for army in body["armies"]], "soldiers": int(body["soldiers"])}

    def write_move(self, move: int) -> bytes:
        return json.dumps({"status": "success", "soldiers": move}).encode()

    def kit_arguments(self, question: Any, mine: list[Move], reports: list[Any], briefing: Message) -> Any:
        return question["soldiers"], question["armies"]
