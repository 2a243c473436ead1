"""These only register. No bot is called, and host names are answered by the test."""

import socket

import pytest

from arena.core.bots.models import Bot
from arena.features.joining import guard
from tests.support.roster import enlist

NAMES = {
    "ada.test": ["198.51.100.10"],
    "both.test": ["198.51.100.1", "198.51.100.10"],
    "inside.test": ["127.0.0.1"],
    "127.0.0.1": ["127.0.0.1"],
}


@pytest.fixture(autouse=True)
def names(monkeypatch):
    def look_up(host, port, *arguments, **options):
        return [(socket.AF_INET, socket.SOCK_STREAM, 0, "", (ip, port or 0)) for ip in NAMES.get(host, ())]

    monkeypatch.setattr(socket, "getaddrinfo", look_up)


@pytest.mark.parametrize(
    "url",
    [
        "198.51.100.11:6001",
        "localhost:6001",
        "127.0.0.1",
        "0.0.0.0:6001",
        "[::1]:6001",
        "[::ffff:127.0.0.1]:6001",
        "2130706433",
        "inside.test:6001",
        "nowhere.test:6001",
        "198.51.100.10@198.51.100.11",
        "198.51.100.11#@198.51.100.10",
        "198.51.100.11\\@198.51.100.10",
        "gopher://198.51.100.10:6001",
        "file:///bot",
    ],
)
def test_a_guest_can_neither_register_nor_move_to_another_target(ada, url):
    assert ada.join(url=url).status_code in (400, 403)
    bot = ada.joined()
    assert ada.send(f"/api/bots/{bot['id']}/move", url=url).status_code in (400, 403)
    assert not Bot.objects.filter(kind="http").exists()


@pytest.mark.parametrize(
    "ip", ["127.0.0.1", "127.0.0.9", "::1", "::ffff:127.0.0.1", "169.254.7.7", "fe80::7"]
)
def test_a_guest_on_loopback_or_a_link_local_address_can_only_connect_out(visitor, ip):
    guest = visitor(ip)
    assert "loopback or link-local" in guest.join(url=f"[{ip}]:6001" if ":" in ip else ip).json()["detail"]
    guest.joined()


def test_a_host_name_is_kept_but_only_the_visitors_address_is_called(ada):
    bot = Bot.objects.get(pk=ada.joined(url="Both.test:6001")["id"])
    assert (bot.url, bot.pinned_ip, bot.key) == (
        "http://both.test:6001",
        "198.51.100.10",
        "198.51.100.10:6001",
    )


def test_an_ipv6_visitor_gets_their_own_address_filled_in(visitor):
    guest = visitor("2001:db8::7")
    assert 'value="http://[2001:db8::7]:6001"' in guest.get("/join").text
    guest.joined(url="[2001:DB8:0::7]:6001")


def test_a_guest_on_the_arenas_machine_cannot_aim_it_at_itself(ada, monkeypatch):
    monkeypatch.setattr(guard, "own_addresses", lambda: {"198.51.100.10"})
    monkeypatch.setattr(guard, "local_url", lambda: "http://localhost:3100")
    assert "the arena itself" in ada.join(url="ada.test:3100/api").json()["detail"]
    ada.joined(url="ada.test:6001")


def test_whoever_inherits_an_address_does_not_inherit_its_bot(ada, visitor):
    bot = ada.joined(url="198.51.100.10:6001")
    enlist("added by the organiser", "198.51.100.10:6002")
    heir = visitor("198.51.100.10")
    own = heir.joined("heir")
    for url in ("ada.test:6001/", "198.51.100.10:6002"):
        assert heir.join("other", url=url).status_code == 409
        assert heir.send(f"/api/bots/{own['id']}/move", url=url).status_code == 409
    assert not heir.owns(bot)


def test_a_forwarded_header_does_not_change_the_visitors_address(server):
    body = {"name": "forwarded", "game": "rps", "url": "127.0.0.1:1"}
    headers = {"X-Forwarded-For": "198.51.100.10", "X-Real-IP": "198.51.100.10"}
    response = server.http.post(f"{server.url}/api/bots", json=body, headers=headers)
    assert "You browse from 127.0.0.1" in response.json()["detail"]
