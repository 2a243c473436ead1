"""Nothing that a guest can read may change while sealed matches are played.

The routes are read from the site's own tables, so a new one is walked without being named here.
"""

import itertools
import json
import re
import threading
from contextlib import ExitStack, suppress

import pytest
from django.urls import URLResolver, get_resolver
from websockets.exceptions import ConnectionClosed, InvalidStatus

from arena.base.errors import Conflict
from arena.base.layout import modules_named
from arena.core.matches.operations import start_match
from arena.core.matches.records import public_match
from arena.play.connected import presence
from tests.access.routes import FOR_BOTS
from tests.support.bots import SocketBot, plays
from tests.support.records import new_bot
from tests.support.roster import enlist, guest, owner_of
from tests.support.waiting import wait_for

MOVES = {"ada": "PAPER", "bob": "ROCK", "cy": "SCISSORS", "di": "ROCK"}
DOWNLOADS = [
    f"/results/{subject}.{extension}"
    for subject in ("standings", "matches", "ratings", "tournaments/2/standings", "tournaments/2/matches")
    for extension in ("csv", "json")
]
# What goes by the clock, or is drawn afresh for each page.
PASSING = re.compile(
    r'\w{64}|"(seconds|latency_ms|last_seen|changed|ends_in|elapsed|watched)": ?[^,}]*'
    r"|[\d.]+\s?ms\b|\bnow\b|(an?|\d+)\s\w+ ago"
)


def routes(patterns, prefix="/"):
    for each in patterns:
        if isinstance(each, URLResolver):
            yield from routes(each.url_patterns, prefix + str(each.pattern))
        else:
            yield prefix + str(each.pattern)


def filled(route, ids):
    """The route with every id that its parameters could take."""
    parts = re.split(r"<(?:\w+:)?(\w+)>", route)
    choices = [ids.get(part, [0, 1]) if odd else [part] for part, odd in zip(parts, itertools.cycle([0, 1]))]
    return ["".join(map(str, chosen)) for chosen in itertools.product(*choices)]


def everything_public(arena, bots):
    ids = {
        "match_id": range(1, 6),
        "tournament_id": [1, 2],
        "bot_id": bots,
        "rival_id": bots[:2],
        "version": [1],
    }
    pages = [
        it
        for it in routes(get_resolver().url_patterns)
        if not re.search(r"^/(admin|docs|api/docs|api/open)|\^", it)
    ]
    paths = [path for route in pages for path in filled(route, ids)]
    paths += [f"{page}?bot={bot}" for page in ("/matches", "/api/matches") for bot in bots]
    paths += [f"/ratings/head-to-head?bot={bots[0]}.1&against={bot}.1" for bot in bots[1:]]
    seen = {}
    for path in [*paths, "/projector?tournament=2"]:
        response = arena.request("GET", path)
        assert response.status_code < 500, path
        seen[path] = "" if "zip" in response.headers["Content-Type"] else response.text
    # The organiser gets no more from these than a guest, whom their rate limit would stop.
    seen |= {path: arena.request("GET", path, token=arena.token).text for path in DOWNLOADS}
    feeds = [it for module in modules_named("sockets") for it in module.urlpatterns]
    for route in routes(it for it in feeds if f"/{it.pattern}" not in FOR_BOTS):
        for path in filled(route, ids):
            seen[path] = ""
            with suppress(ConnectionClosed, InvalidStatus), arena.socket(path) as socket:
                seen[path] = socket.recv(30)
    return {path: PASSING.sub("", text).splitlines() for path, text in seen.items()}


def changes(before, after):
    return {path: set(lines) ^ set(after[path]) for path, lines in before.items() if lines != after[path]}


def test_frozen_results_leak_through_no_page_socket_export_or_route(arena):
    turns = threading.Semaphore(0)

    def waits_to_throw(move):
        return lambda _: turns.acquire(timeout=170) and move

    def secretly(script):
        return arena.python(f"from arena.core.tournaments.models import *\nprint({script})")

    with ExitStack() as stack:
        arena.start()
        stack.callback(turns.release, 100)
        arena.post("/api/events", {"game": "rps", "scouting_open": True})
        bots = []
        for name, move in MOVES.items():
            url = stack.enter_context(SocketBot(plays("rps", waits_to_throw(move)))).url
            bots.append(arena.post("/api/bots/by-url", {"url": url, "game": "rps", "name": name})[0]["id"])
        plan = {"game": "rps", "settings": {"throws": 1, "deadline": 600, "clock": 600}}
        turns.release(2)
        arena.post("/api/tournaments", plan | {"players": [f"bot:{bot}" for bot in bots[:2]]})
        arena.until_ended("/api/tournaments/1")
        arena.post(
            "/api/tournaments",
            plan | {"players": [f"bot:{bot}" for bot in bots], "format": "single-elimination"},
        )
        wait_for(lambda: len(arena.get("/api/tournaments/2")["playing"]) == 2)
        watcher = stack.enter_context(arena.socket("/ws/matches/2"))

        arena.post("/api/events/1/freeze")
        at_the_freeze = everything_public(arena, bots)
        turns.release(4)
        wait_for(lambda: secretly("Match.unfiltered.filter(pk=4, status='running').exists()") == "True")
        assert changes(at_the_freeze, everything_public(arena, bots)) == {}, "during the final"
        turns.release(2)
        wait_for(lambda: secretly("Tournament.objects.get(pk=2).status") == "finished")
        assert changes(at_the_freeze, everything_public(arena, bots)) == {}, "after the final"
        with suppress(ConnectionClosed):
            for frame in watcher:
                assert json.loads(frame)["rounds_played"] == 0

        arena.post("/api/events/1/reveal")
        assert arena.until_ended("/api/tournaments/2")["standings"][0]["name"] == "ada"
        revealed = changes(at_the_freeze, everything_public(arena, bots))
        expected = {
            "/projector",
            "/ratings",
            "/matches/4",
            "/tournaments/2",
            "/api/matches",
            "/ws/tournaments/2",
        }
        assert expected | set(DOWNLOADS) <= set(revealed)


def test_nobody_learns_from_a_bots_latency_or_waiting_that_it_is_still_playing(call, client, play):
    event = call("POST", "/events", {"game": "attrition"})["id"]
    with SocketBot(plays("attrition", 1, delay=0.01)) as server:
        ada, bob = (
            enlist("ada", server.url, "attrition", event_id=event),
            new_bot("bob", "attrition", event_id=event),
        )
        players = [ada.player, "house:all-in"]
        table = start_match(guest(), "attrition", players, stepped=True)
        call("POST", f"/events/{event}/freeze")
        call("POST", "/tournaments", {"game": "attrition", "players": players})
        play()
        presence.record("web process", {bob.pk: 0.25}, [])
        assert server.requests and not any(bot["latency_ms"] for bot in client.get("/api/bots").json())
    assert public_match(table.pk).status == "void"
    assert client.get("/api/table?game=attrition").json()["players"] == ["house:all-in", "house:one-soldier"]
    with pytest.raises(Conflict, match="ada is out of reach while the standings are frozen"):
        start_match(guest(), "attrition", players)
    assert start_match(owner_of(ada), "attrition", players).status == "queued"
