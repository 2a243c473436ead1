"""The address that the room is given, the networks that are scanned, and tunnels."""

import platform
import re
import socket
from types import SimpleNamespace

import psutil
import pytest
import requests

from arena.base.adapters import is_behind_wsl_nat, live_addresses
from tests.support.own_network import add_adapter, own_network
from tests.support.server import Arena

WIFI = "10.20.30.40"


def test_the_room_is_sent_to_the_wifi_and_no_dead_adapter_is_scanned(tmp_path):
    with own_network(), Arena(tmp_path / "home", ARENA_SCAN="") as arena:
        add_adapter("vboxnet0", "192.168.56.1", up=False)
        add_adapter("eth0", "192.168.1.9", up=False)
        add_adapter("docker0", "172.17.0.1")
        add_adapter("wlan0", WIFI)
        arena.start(host="0.0.0.0")
        assert re.findall(r"http://(\d[\d.]+)", arena.output) == [WIFI, "172.17.0.1"]
        assert arena.get("/api/room")["url"] == f"http://{WIFI}:{arena.port}"
        bot = arena.post("/api/bots", {"name": "ada", "game": "rps", "kind": "socket"})
        kit = arena.request("GET", f"/api/bots/{bot['id']}/kits/python", token=bot["token"])
        assert f"//{WIFI}:{arena.port}" in kit.text
        scanned = [network.partition(",")[0] for network in arena.get("/api/scan")["networks"]]
        assert scanned == ["127.0.0.1", "10.20.30.0/24", "172.17.0.0/24"]


REAL = "3c:22:fb:01:02:03"


def entries(ip, hardware):
    pairs = [(socket.AF_INET, ip), (socket.AF_INET6, "fe80::1%en0"), (psutil.AF_LINK, hardware)]
    return [SimpleNamespace(family=family, address=address) for family, address in pairs if address]


def pretend(monkeypatch, found):
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: found)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: dict.fromkeys(found, SimpleNamespace(isup=True)))


@pytest.mark.parametrize(
    ("kernel", "hardware", "behind_nat"),
    [
        ("6.6.87.2-microsoft-standard-WSL2", "00:15:5d:01:02:03", True),
        ("6.6.87.2-microsoft-standard-WSL2", REAL, False),
        ("6.8.0-azure", "00:15:5d:01:02:03", False),
    ],
)
def test_wsls_loopback_alias_is_never_offered_and_its_nat_is_noticed(
    monkeypatch, kernel, hardware, behind_nat
):
    loopback = entries("127.0.0.1", "00:00:00:00:00:00") + entries("10.255.255.254", None)
    pretend(monkeypatch, {"lo": loopback, "eth0": entries("172.22.8.5", hardware)})
    monkeypatch.setattr(platform, "release", lambda: kernel)
    assert (live_addresses(), is_behind_wsl_nat()) == (["172.22.8.5"], behind_nat)


@pytest.mark.parametrize(
    ("wifi", "other", "ip", "hardware"),
    [
        ("Wi-Fi", "Ethernet 2", "192.168.56.1", "0A-00-27-00-00-0C"),
        ("Wi-Fi", "vEthernet (WSL)", "10.0.0.7", "00-15-5D-01-02-03"),
        ("WLAN", "VMware Network Adapter VMnet8", "10.0.0.7", "00-50-56-C0-00-08"),
        ("Wi-Fi", "Local Area Connection* 2", "10.0.0.1", REAL),
        ("Wi-Fi", "Tailscale", "10.0.0.7", None),
        ("en0", "utun4", "10.8.0.2", None),
        ("en0", "bridge100", "10.0.0.7", REAL),
        ("wlp3s0", "br-5f2c0a", "10.0.0.7", REAL),
        ("wlp3s0", "office", "10.8.0.2", None),
        ("wlp3s0", "enp2s0", "8.0.0.7", REAL),
    ],
)
def test_an_adapter_that_leads_elsewhere_comes_after_the_wifi(monkeypatch, wifi, other, ip, hardware):
    pretend(
        monkeypatch,
        {other: entries(ip, hardware), wifi: entries(WIFI, REAL), "lo0": entries("127.0.0.1", None)},
    )
    assert live_addresses() == [WIFI, ip]


def join_through_a_tunnel(arena, host="dojo.example.test", origin="https://dojo.example.test"):
    """Sends what a tunnel on this machine passes on from a browser that came by HTTPS."""
    headers = {"Host": host, "X-Forwarded-For": "198.51.100.7", "X-Forwarded-Proto": "https"}
    headers |= {"X-Forwarded-Host": "dojo.example.test"}
    with requests.Session() as tunnel:
        tunnel.trust_env = False
        page = tunnel.get(f"{arena.url}/join", headers=headers)
        if not page.ok:
            return page
        token = re.search(r"arena_csrf=(\w+)", page.headers["Set-Cookie"])[1]
        headers |= {"Origin": origin, "X-CSRFToken": token, "Cookie": f"arena_csrf={token}; arena_visitor=1"}
        return tunnel.post(f"{arena.url}/api/bots", json={"name": "ada", "game": "rps"}, headers=headers)


def test_behind_a_tunnel_each_refusal_names_the_settings_with_which_joining_works(server, tmp_path):
    needed = "ARENA_TRUSTED_PROXIES=127.0.0.1 and ARENA_HOSTS=dojo.example.test"
    assert needed in join_through_a_tunnel(server).text
    assert needed in join_through_a_tunnel(server, host=f"localhost:{server.port}").text
    with Arena(tmp_path / "named", ARENA_HOSTS="dojo.example.test").start() as arena:
        assert needed in join_through_a_tunnel(arena).text
        elsewhere = join_through_a_tunnel(arena, origin="https://other.example.test")
        assert elsewhere.status_code == 403 and "another site" in elsewhere.text
    with Arena(tmp_path / "trusted", **dict(re.findall(r"(\w+)=(\S+)", needed))).start() as arena:
        assert join_through_a_tunnel(arena).ok
