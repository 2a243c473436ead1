import socket

import pytest

from arena.core.events import address
from arena.features.organiser import room_check

WIFI, VPN = "192.168.1.5", "10.8.0.2"
PHONE = "127.0.0.1"


@pytest.fixture
def addresses(monkeypatch):
    found = [WIFI, VPN]
    monkeypatch.setattr(address, "lan_addresses", lambda: found)
    return found


@pytest.fixture
def phone(monkeypatch):
    """Its port is taken and does not listen, so it refuses as a phone does."""
    with socket.socket() as port:
        port.bind((PHONE, 0))
        monkeypatch.setattr(room_check, "PROBED_PORT", port.getsockname()[1])
        monkeypatch.setattr(room_check, "own_addresses", lambda: {WIFI, VPN})
        yield port


def shown(client, host="localhost:3100"):
    return client.get("/api/room", HTTP_HOST=host).json()["url"]


def check(client, code, ip=PHONE):
    body = {"code": code, "socket_works": True}
    return client.post("/api/room/checks", body, "application/json", REMOTE_ADDR=ip, HTTP_HOST=f"{WIFI}:3100")


def warning(organiser):
    return organiser.get("/api/room/checks", HTTP_HOST="localhost").json()["warning"]


def test_the_room_is_given_an_address_that_others_can_use(client, database, addresses):
    assert shown(client) == shown(client, "[::1]:3100") == f"http://{WIFI}:3100"
    assert shown(client, "laptop.local") == "http://laptop.local"
    assert f"{WIFI}:3100/join" in client.get("/projector", HTTP_HOST="localhost:3100").text


@pytest.mark.parametrize("typed", [VPN, f" HTTP://{VPN}:3100/ "])
def test_the_organisers_pick_holds_until_the_machine_loses_it(call, client, organiser, addresses, typed):
    call("PATCH", "/room", {"advertised_host": typed})
    assert (shown(client), warning(organiser)) == (f"http://{VPN}:3100", "")
    addresses.remove(VPN)
    assert shown(client) == f"http://{WIFI}:3100"
    assert f"no longer {VPN}" in warning(organiser)


def test_an_address_that_is_not_the_machines_cannot_be_picked(call, addresses):
    assert WIFI in call("PATCH", "/room", {"advertised_host": "example.org"}, 400)["detail"]


def test_a_machine_on_no_network_says_so(organiser, addresses):
    addresses.clear()
    assert "no network" in warning(organiser)


def test_a_phone_confirms_both_ways_and_a_later_change_of_address_is_noticed(
    call, client, organiser, addresses, phone
):
    code = call("GET", "/room/checks")["link"].rpartition("/")[2]
    assert client.get(f"/room/{code.upper()}").status_code == 200
    assert check(client, code).json()["reached_back"]
    assert "The arena reaches it" in organiser.get("/admin/room/").text
    addresses[0] = "192.168.1.77"
    assert f"no longer {WIFI}" in warning(organiser)


def test_a_device_that_stays_silent_is_reported(client, database, phone, monkeypatch):
    def time_out(*_):
        raise TimeoutError

    monkeypatch.setattr(socket, "create_connection", time_out)
    assert not check(client, room_check.check_code()).json()["reached_back"]


def test_the_arena_knocks_only_with_the_code_and_never_at_itself(client, database, phone, monkeypatch):
    knocks = []
    monkeypatch.setattr(room_check, "_answers", knocks.append)
    assert check(client, "guess").status_code == client.get("/room/guess").status_code == 404
    assert check(client, room_check.check_code(), WIFI).status_code == 409
    assert knocks == []
