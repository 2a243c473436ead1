"""The limits that keep one address from using up the server."""

import asyncio
import contextlib
import itertools
import sys
import time
from types import SimpleNamespace
from unittest.mock import MagicMock

import psutil
import pytest
from django.test import Client

from arena.base import limits, rates
from arena.base.calls.loop import allow_many_sockets
from arena.base.web.fair_queue import FairQueue
from arena.base.web.gate import Gate
from arena.core.accounts import middleware
from tests.support.sockets import narrow_connection
from tests.support.visitors import Visitor
from tests.support.waiting import wait_for

REQUEST = b"GET /api/games HTTP/1.1\r\nHost: localhost\r\n\r\n"
HOUSE_MATCH = {"game": "rps", "players": ["house:random"] * 2}


@pytest.fixture
def connect():
    allow_many_sockets()
    with contextlib.ExitStack() as opened:
        yield lambda arena, source: opened.enter_context(narrow_connection(arena.port, source))


@pytest.fixture
def stopped_clock(monkeypatch):
    clock = SimpleNamespace(now=time.monotonic())
    monkeypatch.setattr(rates, "time", SimpleNamespace(monotonic=lambda: clock.now))
    return clock


def is_served(connection):
    with contextlib.suppress(ConnectionError):
        connection.sendall(REQUEST)
        return connection.recv(100).startswith(b"HTTP/1.1 200")
    return False


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such limit")
def test_idle_connections_shut_out_only_their_own_address_even_under_a_low_file_limit(arena, connect):
    import resource

    # A fork would not inherit the limit.
    arena.fork = False
    usual = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, usual[1]))
    try:
        arena.start()
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, usual)
    idle = [connect(arena, "127.0.0.5") for _ in range(limits.CONNECTIONS_PER_ADDRESS)]
    assert is_served(idle[-1])
    assert not is_served(connect(arena, "127.0.0.5"))
    assert is_served(connect(arena, "127.0.0.6"))
    idle[0].close()
    wait_for(lambda: is_served(connect(arena, "127.0.0.5")))


def test_an_address_has_only_so_many_websockets_and_so_has_the_server(monkeypatch):
    monkeypatch.setattr(limits, "SOCKETS", limits.SOCKETS_PER_ADDRESS + 1)

    async def crowd():
        gate, viewers = Gate(lambda scope, receive, send: asyncio.Event().wait()), []

        async def admits(ip):
            scope = {"type": "websocket", "client": (ip, 1), "headers": [(b"host", b"localhost")]}
            viewers.append(asyncio.create_task(gate(scope, connecting, ignore)))
            await asyncio.sleep(0)
            return not viewers[-1].done()

        assert all([await admits("127.0.0.15") for _ in range(limits.SOCKETS_PER_ADDRESS)])
        assert [await admits(f"127.0.0.{number}") for number in (15, 16, 17)] == [False, True, False]
        viewers[0].cancel()
        assert [await admits("127.0.0.15") for _ in range(2)] == [True, False]

    async def connecting():
        return {"type": "websocket.connect"}

    async def ignore(message):
        pass

    asyncio.run(crowd())


@pytest.mark.parametrize("hoard", ["half-sent requests", "unread replies"])
def test_an_address_cannot_leave_much_in_the_servers_memory(arena, connect, hoard):
    arena.start()
    if hoard == "unread replies":
        path = "/static/ninja/swagger-ui-bundle.js"
        size = len(arena.request("GET", path).content)
        request = f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode()
    else:
        size = limits.REQUEST_BYTES - 1
        request = f"POST /api/scan HTTP/1.1\r\nHost: localhost\r\nContent-Length: {size + 1}\r\n\r\n".encode()
        request += bytes(size)
    allowed = limits.BYTES_HELD_PER_ADDRESS // size + 1
    for _ in range(2 * allowed):
        connect(arena, "127.0.0.5").sendall(request)

    def still_open():
        connections = psutil.Process(arena.process.pid).net_connections()
        return sum(bool(it.raddr) and it.raddr.ip == "127.0.0.5" for it in connections)

    assert is_served(connect(arena, "127.0.0.6"))
    wait_for(lambda: allowed <= still_open() < 1.5 * allowed)


def test_a_flood_of_requests_waits_its_turn_and_lets_others_by():
    async def flood():
        running, statuses, release = [], [], asyncio.Event()

        async def application(scope, receive, send):
            running.append(scope["client"][0])
            await release.wait()

        async def send(message):
            statuses.append(message.get("status"))

        turns = FairQueue(application)
        senders = ["flooder"] * (limits.OPEN_REQUESTS_PER_ADDRESS + 1) + [f"phone {n}" for n in range(100)]
        tasks = [
            asyncio.create_task(turns({"type": "http", "client": (ip, 1)}, None, send)) for ip in senders
        ]
        await asyncio.sleep(0)
        assert running.count("flooder") == limits.REQUESTS_AT_ONCE_PER_ADDRESS
        assert len(running) == limits.REQUESTS_AT_ONCE and statuses.count(429) == 1
        release.set()
        await asyncio.gather(*tasks)
        assert len(running) == len(senders) - 1

    asyncio.run(flood())


def test_slow_reads_use_up_an_addresss_share_of_the_processor(organiser, client, stopped_clock, monkeypatch):
    seconds = itertools.count(step=limits.SLOW_READ_SECONDS + limits.SLOW_READING.per_minute / 2.5)
    monkeypatch.setattr(middleware, "time", SimpleNamespace(thread_time=lambda: next(seconds)))
    assert [client.get("/api/games").status_code for _ in range(4)] == [200, 200, 200, 429]
    assert organiser.get("/api/games").status_code == 200
    assert Client(REMOTE_ADDR="127.0.0.2").get("/api/games").status_code == 200
    stopped_clock.now += 30
    assert client.get("/api/games").status_code == 200


def test_only_those_who_keep_reading_slow_things_wait_for_each_other(
    database, client, stopped_clock, monkeypatch
):
    lock = MagicMock()
    monkeypatch.setattr(middleware, "_heavy_reader_lock", lock)
    monkeypatch.setattr(middleware, "time", SimpleNamespace(thread_time=itertools.count().__next__))
    for reader in (client, Client(REMOTE_ADDR="127.0.0.2"), client):
        assert not lock.__enter__.called
        reader.get("/api/games")
    assert lock.__enter__.called


@pytest.mark.parametrize(
    ("path", "body", "most"),
    [
        ("/api/matches", HOUSE_MATCH, limits.MATCHES.per_minute),
        ("/api/parties", {"name": "Ada", "game": "rps", "friends": 1}, limits.MATCHES.per_minute),
        ("/api/sign-in", {"code": "AAA-AAA"}, limits.SIGN_INS.per_minute),
        ("/api/bots", {"name": "", "game": "rps"}, 120),
        ("/api/scan", {}, 60),
        ("/api/room/checks", {"code": "wrong", "socket_works": True}, 10),
        ("/api/sign-out", {}, limits.WRITES.per_minute),
    ],
)
def test_a_rate_allows_a_minutes_worth_and_then_names_itself(database, stopped_clock, path, body, most):
    guest = Visitor("127.0.0.7")
    assert 429 not in {guest.send(path, **body).status_code for _ in range(most - 1)}
    # Rounding decides the last that is due.
    guest.send(path, **body)
    assert f"at most {most} " in guest.send(path, **body).json()["detail"]
    stopped_clock.now += 60
    assert guest.send(path, **body).status_code != 429


def test_the_queue_has_an_end(database, monkeypatch):
    monkeypatch.setattr(limits, "QUEUED_CASUAL_MATCHES", 2)
    answers = [Visitor(f"127.0.0.{n}").send("/api/matches", **HOUSE_MATCH).status_code for n in (7, 8, 9)]
    assert answers == [200, 200, 429]
