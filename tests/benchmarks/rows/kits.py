"""Each language's kit in ten matches at once, over its websocket and by long-polling."""

import time

from arena.features.kits.catalogue import KITS
from tests.benchmarks.harness import Figure, fresh_arena
from tests.support.blocking_link import Link
from tests.support.connected import enrol, run_kit, start_match

MATCHES, ROUNDS = 10, 1000


def rounds_a_second(arena, language, websockets):
    name = f"{language} {websockets}"
    [bot] = enrol(arena, "rps", name)
    with (
        Link(arena, websockets=websockets) as link,
        run_kit(arena.home / name, "rps", language, arena=link, token=bot.token) as kit,
    ):
        kit.says("Connected as")
        began = time.perf_counter()
        for _ in range(MATCHES):
            start_match(arena, "rps", bot.player, "house:random", throws=ROUNDS)
        kit.says(r"Match \d+: you", times=MATCHES)
        return MATCHES * ROUNDS / (time.perf_counter() - began)


def measure():
    with fresh_arena() as arena:
        for kit in KITS:
            websocket, polling = (rounds_a_second(arena, kit.slug, allowed) for allowed in (True, False))
            yield Figure(kit.title, websocket, "rounds/s", ("long-polling", polling), at_least=1)
