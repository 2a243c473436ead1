"""Stores a small arena as a release writes it, for every later version to keep opening.

    cd BUILT_CHECKOUT_OF_THE_RELEASE && PYTHONPATH=. .venv/bin/python PATH/TO/THIS/make.py NAME

Add one whenever a release changes what is stored. Never make an existing one again.
"""

import gzip
import json
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from tests.support.bots import SocketBot, plays, unused_url
from tests.support.server import Arena
from tests.support.waiting import wait_for


def populate(arena):
    """Returns what a later version must still find."""
    event = arena.post("/api/events", {"name": "Stored cup", "game": "dynamite"})
    owned = arena.post("/api/bots", {"name": "Zoë", "game": "dynamite", "kind": "socket"})
    with SocketBot(plays("dynamite", ["DYNAMITE", "Rock", "PAPER"])) as sloppy:
        players = [f"sloppy={sloppy.url}", "house:random", "house:rock", f"absent={unused_url()}"]
        settings = {"points_to_win": 12, "dynamite_count": 2}
        paths = [f"/api/events/{event['id']}"]
        for format in ("round-robin", "swiss", "double-elimination"):
            body = {"game": "dynamite", "players": players, "format": format, "settings": settings}
            paths.append(f"/api/tournaments/{arena.post('/api/tournaments', body)['id']}")
            arena.until_ended(paths[-1])
    arena.play("rpsls", "house:random", "house:rock")
    arena.play("rps", "house:random", "house:rock", throws=20)
    arena.play("attrition", "house:random", "house:random", "house:one-soldier", unused_url(), soldiers=20)
    war = arena.post(
        "/api/matches", {"game": "attrition", "players": ["house:one-soldier"] * 2, "stepped": True}
    )
    arena.post(f"/api/matches/{war['id']}/step", {"after": 0, "rounds": 3})
    wait_for(lambda: arena.get(f"/api/matches/{war['id']}")["rounds_played"] == 3)
    paths += of_a_class(arena)
    paths += [f"/api/matches/{match['id']}?rounds=true" for match in arena.get("/api/matches?per_page=1000")]
    return {
        "records": {path: arena.get(path) for path in paths},
        "organisers_records": {
            path: arena.request("GET", path, token=arena.token).json()
            for path in ("/api/class", "/api/webhooks", "/api/room/door")
        },
        "organiser_token": arena.token,
        "owned_bot": {"id": owned["id"], "token": owned["token"]},
        "paused_war": war["id"],
    }


def of_a_class(arena):
    """A class list, the other games and formats, and the organiser's corrections. Returns the paths of the records."""
    arena.post(
        "/api/class", {"text": "name,id,email,team\nAda Lovelace,1,ada@example.org,Red\nZoë Ng,2,,Red"}
    )
    house = ["house:random", "house:champion", "again=house:random"]
    plans = [
        {"game": "four", "format": "single-elimination"},
        {"game": "dilemma", "settings": {"rounds": 10}},
        {"game": "attrition", "format": "tables", "settings": {"soldiers": 20}, "options": {"rounds": 2}},
    ]
    paths = []
    for plan in plans:
        players = house if plan["game"] != "four" else ["house:random", "again=house:random"]
        paths.append(f"/api/tournaments/{arena.post('/api/tournaments', plan | {'players': players})['id']}")
        arena.until_ended(paths[-1])
    arena.post(f"{paths[1]}/replay", {"since": "2020-01-01T00:00Z"})
    arena.until_ended(paths[1])
    body = {"game": "rps", "player": "house:random", "matches": 1, "settings": {"throws": 10}}
    paths.append(f"/api/gauntlets/{arena.post('/api/gauntlets', body)['id']}")
    arena.until_ended(paths[-1])
    arena.post("/api/webhooks", {"url": unused_url()})
    return paths


def main(name):
    target = Path(__file__).with_name(name)
    target.mkdir()
    with tempfile.TemporaryDirectory() as folder, Arena(Path(folder, "home"), DATABASE_URL="") as arena:
        (target / "expected.json").write_text(json.dumps(populate(arena.start())))
        arena.stop()
        arena.run("export", target / "export.arena").check_returncode()
        with closing(sqlite3.connect(arena.home / "arena.sqlite3")) as database:
            database.execute("VACUUM")
        (target / "arena.sqlite3.gz").write_bytes(gzip.compress((arena.home / "arena.sqlite3").read_bytes()))


if __name__ == "__main__":
    main(*sys.argv[1:])
