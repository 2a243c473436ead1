"""A Python function or file as a player in `games.play`. It is called as the game's kit would call it."""

import hashlib
import inspect
import random
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any

import orjson

from games.contract import Game, Message, Move
from games.errors import Refusal
from games.general.kits.shapes import adapt
from games.lookahead import Lookahead

KITS_OWN_PART = b"\n# ---- The rest talks"


class FunctionPlayer:
    """The function gets as many of the kit's arguments as it takes, and a `position` if it asks for one."""

    def __init__(self, player: Callable[..., Move] | Path, game: Game, briefing: Message) -> None:
        code = _load(player, game) if isinstance(player, Path) else {}
        function = code.get(game.protocol.kit_function, player)
        self._ended = code.get("match_ended")
        if not callable(function):
            raise Refusal(f"A player is a house bot's name, a file, a function or None, not {player!r:.60}.")
        self._function, self._protocol, self._briefing = function, game.protocol, briefing
        self._moves: list[Move] = []
        self._reports: list[Any] = []
        parameters = dict(inspect.signature(function).parameters)
        # In first place it is the author's name for the question.
        looks_ahead = "position" in list(parameters)[1:] and parameters.pop("position")
        self._ahead = Lookahead(game.for_lookahead, briefing) if looks_ahead else None
        kinds = [parameter.kind for parameter in parameters.values()]
        positional = sum(kind <= inspect.Parameter.POSITIONAL_OR_KEYWORD for kind in kinds)
        self._takes = None if inspect.Parameter.VAR_POSITIONAL in kinds else positional
        _notify(code.get("match_started"), briefing)

    def move(self, question: Any) -> Move:
        arguments = self._protocol.kit_arguments(question, self._moves, self._reports, self._briefing)
        if self._ahead is None:
            return self._function(*arguments[: self._takes])
        position = self._ahead.position(question, self._moves, self._reports)
        return self._function(*arguments[: self._takes], position=position)

    def hear(self, own_move: Move, report: Any) -> None:
        if report is not None:
            self._moves.append(own_move)
            self._reports.append(as_sent(report))

    def end(self, farewell: Message | None) -> None:
        _notify(self._ended, farewell)


def _notify(listener: Callable[[Any], object] | None, message: Message | None) -> None:
    """As in the arena, a failed start or end costs nothing."""
    if listener:
        with suppress(Exception):
            listener(message)


class RandomStates:
    """Gives each seat its own seeded state of the `random` module. Leaving a `with` restores the caller's."""

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._seat: int | None = None
        self._saved: dict[int | None, Any] = {}

    def __enter__(self) -> None:
        pass

    def __exit__(self, *error: object) -> None:
        self.switch_to(None)

    def switch_to(self, seat: int | None) -> None:
        if seat == self._seat:
            return
        self._saved[self._seat], self._seat = random.getstate(), seat
        if seat is None or seat in self._saved:
            random.setstate(self._saved[seat])
        else:
            random.seed(seed_of_seat(self._seed, seat))


def seed_of_seat(seed: int, seat: int) -> int:
    """For a bot's own `random`. It is one-way, so that the bot cannot work out the match's dice."""
    return int.from_bytes(hashlib.sha256(f"{seed}/{seat}/file".encode()).digest()[:4])


def as_sent(value: Any) -> Any:
    """A copy through JSON, so that a function sees just what a remote bot sees, and can change nothing."""
    return value if value is None else orjson.loads(orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY))


def _load(path: Path, game: Game) -> dict[str, Any]:
    """Runs the file afresh, with the modules that it imports from its folder, and gives its global variables."""
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    module, known = ModuleType("your_bot"), set(sys.modules)
    sys.modules[module.__name__], code = module, vars(module)
    code.update(__file__=str(path), random=random, MEMORY={}, MOVES=list(game.for_lookahead.moves))
    exec(compile(path.read_bytes().partition(KITS_OWN_PART)[0], path, "exec"), code)
    for name in sys.modules.keys() - known:
        if Path(getattr(sys.modules[name], "__file__", None) or "").parent == path.parent:
            del sys.modules[name]
    adapt(code, game)
    if game.protocol.kit_function not in code:
        raise Refusal(f"{path.name} has no function named {game.protocol.kit_function}.")
    return code
