"""What the rows about tournaments share."""

import json


def watched_round_robin(arena, game, players, settings, options=None, allow_faults=False):
    """Its record, whose `seconds` run from before the first match is queued until the last is counted."""
    body = {"game": game, "players": players, "settings": settings, "options": options, "start": False}
    path = f"/tournaments/{arena.post('/api/tournaments', body)['id']}"
    with arena.socket(f"/ws{path}") as viewer:
        arena.post(f"/api{path}/start")
        while json.loads(viewer.recv(600))["status"] != "finished":
            pass
    record = arena.get(f"/api{path}")
    assert allow_faults or not any(seat["faults"] for match in record["matches"] for seat in match["players"])
    return record
