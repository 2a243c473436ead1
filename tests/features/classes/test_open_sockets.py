from contextlib import ExitStack

import pytest
import requests
from websockets.exceptions import ConnectionClosed

from tests.support.connected import SocketClient


def wait_until_closed(socket):
    with pytest.raises(ConnectionClosed):
        while True:
            socket.recv(30)


def test_the_feeds_and_the_bots_of_whoever_loses_their_link_are_closed(arena):
    arena.start().post("/api/class", {"text": "Ada\nAlan\nGrace"})
    arena.request("PUT", "/api/room/door", {}, arena.token)
    arena.post("/api/events", {"game": "rps"})
    with ExitStack() as stack:
        sockets = []
        for student in arena.request("GET", "/api/class", token=arena.token).json()["students"]:
            arena.http.cookies = cookies = requests.cookies.RequestsCookieJar()
            arena.request("GET", f"/class/{student['link'].rpartition('/')[2]}")
            entry, proof = {"name": student["name"], "game": "rps"}, {"X-CSRFToken": cookies["arena_csrf"]}
            token = arena.http.post(f"{arena.url}/api/bots", json=entry, headers=proof).json()["token"]
            signed_in = {"Cookie": "; ".join(map("=".join, cookies.items()))}
            feed = stack.enter_context(arena.socket("/ws/announcement", additional_headers=signed_in))
            bot = stack.enter_context(SocketClient(arena, token))
            feed.recv(30), bot.expect("welcome")
            sockets.append((feed, bot.socket))

        arena.post("/api/class/1/link")
        arena.request("DELETE", "/api/class/2", token=arena.token)
        for socket in (*sockets[0], *sockets[1]):
            wait_until_closed(socket)
        arena.request("PUT", "/api/room/announcement", {"text": "Still here"}, arena.token)
        for socket in sockets[2]:
            while "Still here" not in socket.recv(30):
                pass
