"""Kills the server, a worker or both at random moments while tournaments run, and checks what is left.

python -m tests.crashes.harness [KILLS] [SEED]
"""

import random
import sys
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil

from tests.support.server import Arena
from tests.support.tournaments import ScriptedBot, results, round_robin, scripted_kits
from tests.support.waiting import is_gone, wait_for

BOTS = 6
KITS = 4
# Each comes before a kit's usual move. Two faults in a row are one short of a forfeit.
THINKS = "time.sleep(0.15 * (len(mine) % 8 == 1)) or "
FAULTS = "len(mine) % 5 < 2 and 1 / 0 or "


def survive_kills(arena, victims, dice):
    """Returns how often matches started again, and how many were lost so often that they were void."""
    voided = []
    with ExitStack() as stack:
        bots = [stack.enter_context(ScriptedBot(number)) for number in range(BOTS)]
        kits = scripted_kits(arena, stack, KITS - 2, THINKS, FAULTS)
        players = [*(bot.player for bot in bots + kits), "house:rock"]
        expected = results(arena.until_ended(round_robin(arena, players)))
        paths, seen = [round_robin(arena, players)], {}
        for victim in victims:
            wait_for(arena.workers)
            time.sleep(dice.uniform(0, 1.2))
            tournament = look_in(arena, paths[-1], voided)
            seen |= {match["id"]: match for match in tournament["matches"] if match["status"] == "finished"}
            if tournament["status"] == "finished":
                paths.append(round_robin(arena, players))
                time.sleep(dice.uniform(0, 0.2))
            kill(arena, victim, dice)
        wait_for(lambda: look_in(arena, paths[-1], voided)["status"] == "finished")
        tournaments = [arena.get(path) for path in paths]

    assert all(results(tournament) == expected for tournament in tournaments)
    stored = {match["id"]: match for tournament in tournaments for match in tournament["matches"]}
    assert all(stored[number] == match for number, match in seen.items())
    assert not any(bot.breaches for bot in bots)
    assert not arena.get("/api/matches?status=running") and not arena.get("/api/matches?status=queued")
    return sum(match["attempt"] for match in stored.values()), len(voided)


def look_in(arena, path, voided):
    """As an organiser would, who replays a match that the rules make void at its fourth loss."""
    tournament = arena.get(path)
    if void := [match for match in tournament["matches"] if match["status"] == "void"]:
        assert all(match["attempt"] >= 3 and "lost a worker 4 times" in match["note"] for match in void)
        voided += void
        arena.post(f"{path}/replay", {})
    return tournament


def kill(arena, victim, dice):
    server, workers = psutil.Process(arena.process.pid), wait_for(arena.workers)
    targets = {"server": [server], "worker": [dice.choice(workers)], "both": [server, *workers]}[victim]
    family = server.children()
    for target in dice.sample(targets, len(targets)):
        with suppress(psutil.NoSuchProcess):
            target.kill()
    if server in targets:
        arena.process.wait()
        wait_for(lambda: all(map(is_gone, family)))
        arena.start()


def main(kills=100, seed=1):
    dice = random.Random(seed)
    with tempfile.TemporaryDirectory() as folder, Arena(Path(folder, "home")).start() as arena:
        restarts, void = survive_kills(arena, dice.choices(["server", "worker", "both"], k=kills), dice)
    print(f"{kills} kills: {restarts} restarts of matches, and {void} void at a fourth loss and replayed.")
    print("Every result equals an undisturbed run's.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
