"""Tournaments whose results are known in advance, to tell whether a disturbance changed any."""

import random
from contextlib import ExitStack

from games.builtin.dynamite.rules import MOVES
from tests.support.bots import SocketBot, reply
from tests.support.connected import enrol, run_kit

SETTINGS = {"points_to_win": 15, "max_rounds": 40, "dynamite_count": 3}


class ScriptedBot(SocketBot):
    """Throws the same Dynamite moves after each start, and notes any call that comes out of turn."""

    def __init__(self, number, delay=0.003):
        self.breaches = []
        self._number, self._delay, self._expected = number, delay, None
        super().__init__(self._behave, f"127.0.0.{10 + number}")
        self.player = f"bot {number}={self.url}"

    def _behave(self, request):
        call = f"{request.method} {request.path}"
        if call == "GET /ping":
            return reply(b"", 404)
        if call == "POST /start":
            self._dice = random.Random(self._number)
        elif call != self._expected:
            self.breaches.append(call)
        self._expected = "POST /move" if call == "GET /move" else "GET /move"
        move = self._dice.choice(MOVES) if call == "GET /move" else b""
        request.pause(self._delay)
        return reply(move)


class ScriptedKit:
    """The downloaded Python kit, whose move follows from the match so far. It plays all its matches at once."""

    MOVE = "time.sleep(0.002) or random.Random(f'{TOKEN} {mine} {theirs}').choice(MOVES)"

    def __init__(self, arena, bot, quirk=""):
        self.player, self._quirk = bot.player, quirk
        self._arena, self._bot, self._running = arena, bot, ExitStack()

    def start(self):
        folder = self._arena.home.parent / self._bot.name
        kit = run_kit(folder, "dynamite", "python", arena=self._arena, token=self._bot.token, edit=self._edit)
        self._running.enter_context(kit).says("Connected as")

    def stop(self):
        self._running.close()

    def _edit(self, source):
        assert "random.choice(MOVES)" in source
        return source.replace("import random", "import random, time").replace(
            "random.choice(MOVES)", self._quirk + self.MOVE
        )


def scripted_kits(arena, stack, count, *quirks):
    """So many plain ones, and one for each quirk. They run until the stack is closed."""
    quirks = [*[""] * count, *quirks]
    bots = enrol(arena, "dynamite", *(f"kit {n}" for n in range(len(quirks))))
    kits = [ScriptedKit(arena, bot, quirk) for bot, quirk in zip(bots, quirks, strict=True)]
    for kit in kits:
        stack.callback(kit.stop)
        kit.start()
    return kits


def round_robin(arena, players, **settings):
    """Starts one, and returns the path of its record."""
    body = {"game": "dynamite", "players": players, "settings": SETTINGS | settings}
    return f"/api/tournaments/{arena.post('/api/tournaments', body)['id']}"


def results(tournament):
    """All that must be the same in two runs."""
    matches = sorted(
        (sorted((p["name"], p["rank"], p["score"], p["faults"]) for p in match["players"]), match["status"])
        for match in tournament["matches"]
    )
    columns = ("name", "rank", "wins", "draws", "losses", "score")
    return (
        tournament["status"],
        sorted([row[key] for key in columns] for row in tournament["standings"]),
        matches,
    )
