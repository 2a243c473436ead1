import http.client
import json
import socket

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from arena.base import limits
from tests.support.server import Arena
from tests.support.sockets import narrow_connection
from tests.support.waiting import wait_for


def ask(server, method="GET", path="/api/bots", source="127.0.0.1", body=None, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=30, source_address=(source, 0))
    connection.request(method, path, body, {name.replace("_", "-"): value for name, value in headers.items()})
    response = connection.getresponse()
    response.text = response.read().decode()
    connection.close()
    return response


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST", "127.0.0.1", "[::1]", socket.gethostname()])
def test_the_site_answers_to_the_machines_own_names(server, host):
    assert ask(server, Host=f"{host}:{server.port}").status == 200


@pytest.mark.parametrize(
    "host",
    ["example.test", "localhost.example.test", f"{socket.gethostname()}.example.test", "203.0.113.9", ""],
)
def test_another_host_header_is_refused(server, host):
    assert ask(server, Host=host).status == 400


def test_a_socket_opens_only_from_the_sites_own_pages_or_from_no_page(server):
    for origin in (None, server.url):
        with server.socket("/ws/matches", origin=origin) as opened:
            assert opened.recv(30)
    for origin in ("http://127.0.0.1:6001", "null", "http://example.test"):
        with pytest.raises(InvalidStatus):
            server.socket("/ws/matches", origin=origin)
    with pytest.raises(InvalidStatus):
        server.socket("/ws/nothing")


def test_pages_carry_a_strict_content_policy(server):
    policy = ask(server, path="/admin/login/").getheader("Content-Security-Policy")
    assert "default-src 'self'" in policy and "unsafe" not in policy


def test_a_client_cannot_move_the_sites_root(server):
    assert (
        ask(server, path="/admin/", Daphne_Root_Path="/admin")
        .getheader("Location")
        .startswith("/admin/login/")
    )


@pytest.mark.parametrize(
    "framing", [b"Content-Length: 99999999999\r\n\r\n", b"Transfer-Encoding: chunked\r\n\r\n200000\r\n"]
)
def test_a_huge_body_is_refused_before_it_has_all_come(server, framing):
    with socket.create_connection(("127.0.0.1", server.port), 30) as client:
        client.sendall(b"POST /api/matches HTTP/1.1\r\nHost: localhost\r\n" + framing)
        if b"chunked" in framing:
            client.sendall(b"x" * (limits.REQUEST_BYTES + 1))
        assert client.recv(100).startswith(b"HTTP/1.1 413")


def test_a_viewer_that_talks_is_shown_out(server):
    with server.socket("/ws/matches") as viewer, pytest.raises(ConnectionClosed):
        viewer.send("hello")
        for _ in range(100):
            viewer.recv(30)


def test_forwarded_headers_count_only_from_a_trusted_proxy(tmp_path):
    def exhausts_the_limit_of(source, forwarded):
        """Tries to sign in too often, each time under the address that `forwarded` gives."""
        tries = range(2 * limits.SIGN_INS.per_minute)
        return any(
            ask(arena, "POST", "/admin/login/", source, X_Forwarded_For=forwarded(n)).status == 429
            for n in tries
        )

    with Arena(
        tmp_path / "home", ARENA_TRUSTED_PROXIES="127.0.0.2", ARENA_HOSTS="Arena.Test"
    ).start() as arena:
        assert exhausts_the_limit_of("127.0.0.3", lambda n: f"127.1.0.{n}")
        assert not exhausts_the_limit_of("127.0.0.2", lambda n: f"127.1.0.{n}")
        assert exhausts_the_limit_of("127.0.0.2", lambda n: f"127.1.0.{n}, 127.2.0.1")
        behind_tls = ask(
            arena, path="/admin/login/", source="127.0.0.2", Host="arena.test", X_Forwarded_Proto="https"
        )
        assert behind_tls.status == 200 and "Secure" in behind_tls.getheader("Set-Cookie")


def test_a_viewer_that_stops_reading_is_sent_no_backlog_and_still_gets_the_final_state(arena):
    arena.start()
    # Each snapshot of so large a war is some 80 KB.
    war = {
        "game": "attrition",
        "players": ["house:one-soldier"] * 200,
        "settings": {"soldiers": 10_000},
        "pace": 20,
    }
    path = f"/matches/{arena.post('/api/matches', war)['id']}"
    stalled = narrow_connection(arena.port)
    stalled.settimeout(None)
    with (
        arena.socket(f"/ws{path}", sock=stalled, max_queue=1, compression=None) as slow,
        arena.socket(f"/ws{path}") as quick,
    ):
        sent = sum(len(quick.recv(30)) for _ in range(80))
        arena.post(f"/api{path}/stop")
        wait_for(lambda: json.loads(quick.recv(30))["status"] == "void")
        backlog = 0
        while json.loads(frame := slow.recv(30))["status"] != "void":
            backlog += len(frame)
    assert backlog < sent / 2
