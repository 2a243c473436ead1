import pytest

from arena.play.discovery.networks import addresses_in, describe, networks_to_scan
from games.errors import Refusal

LANS = ["10.1.2.3", "172.31.0.9", "192.168.1.5", "192.168.1.6"]
NOT_LANS = [
    "127.0.0.1",
    "::1",
    "172.32.0.1",
    "169.254.3.4",
    "100.64.0.1",
    "198.18.0.1",
    "192.0.2.1",
    "fd00::1",
]


def test_the_default_is_loopback_and_the_24_around_each_lan_address(monkeypatch):
    monkeypatch.delenv("ARENA_SCAN")
    networks = networks_to_scan(LANS + NOT_LANS)
    assert [describe(network) for network in networks] == [
        "127.0.0.1, ports 6001 to 6010",
        "10.1.2.0/24, port 6001",
        "172.31.0.0/24, port 6001",
        "192.168.1.0/24, port 6001",
    ]
    assert len(addresses_in(networks)) == 10 + 3 * 254


@pytest.mark.parametrize(
    ("typed", "urls"),
    [
        (" OFF ", []),
        ("10.0.0.1/30 , 10.0.0.2;", ["http://10.0.0.1:6001", "http://10.0.0.2:6001"]),
        (
            "fd00::1,127.0.0.1/32",
            [*(f"http://127.0.0.1:{n}" for n in range(6001, 6011)), "http://[fd00::1]:6001"],
        ),
    ],
)
def test_named_networks_take_the_place_of_the_default(monkeypatch, typed, urls):
    monkeypatch.setenv("ARENA_SCAN", typed)
    assert [address.url for address in addresses_in(networks_to_scan(LANS))] == urls


@pytest.mark.parametrize(
    ("typed", "cause"), [("10.0.0/24", "no network"), ("10.0.0.0/8", "65,536"), ("fd00::/64", "65,536")]
)
def test_a_wrong_or_vast_network_is_refused(monkeypatch, typed, cause):
    monkeypatch.setenv("ARENA_SCAN", typed)
    with pytest.raises(Refusal, match=cause):
        networks_to_scan(LANS)
