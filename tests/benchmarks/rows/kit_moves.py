"""The processor time that a kit spends on a Dynamite move, against a scripted arena."""

import tempfile
from pathlib import Path

import psutil

from tests.benchmarks.harness import Figure
from tests.features.kits.scripted import ScriptedArena, ScriptedMatch
from tests.support.connected import run_kit

MOVES = 42_000
ROUNDS = 1400


def microseconds_a_move(arena, process, at_once):
    batches = MOVES // ROUNDS // at_once or 1
    before = sum(process.cpu_times()[:2])
    for _ in range(batches):
        matches = [ScriptedMatch() for _ in range(at_once)]
        arena.send(*(match.start() for match in matches))
        for _ in range(ROUNDS):
            arena.send(*(message for match in matches for message in (match.result("ROCK"), match.turn())))
            for _ in matches:
                assert arena.answer()["type"] == "move"
        arena.send(*(match.end() for match in matches))
    return 1e6 * (sum(process.cpu_times()[:2]) - before) / (batches * at_once * ROUNDS)


def measure():
    for language in ("python", "javascript"):
        with (
            tempfile.TemporaryDirectory() as folder,
            ScriptedArena() as arena,
            run_kit(Path(folder), "dynamite", language, arena=arena) as kit,
        ):
            for at_once in (29, 1):
                value = microseconds_a_move(arena, psutil.Process(kit.process.pid), at_once)
                yield Figure(f"a {language} kit, {at_once} at once", value, "µs a move")
