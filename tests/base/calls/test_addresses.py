import socket

import pycurl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.base.addresses import _loopback_aliases, bracketed, own_addresses, parse_address, resolve
from games.errors import Refusal


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("192.168.1.20:6001", "http://192.168.1.20:6001"),
        ("  http://ada-laptop:6001/ \n", "http://ada-laptop:6001"),
        ("HTTP://Ada-Laptop.Local:6001", "http://ada-laptop.local:6001"),
        ("localhost:6001/Bots/Ada/", "http://localhost:6001/Bots/Ada"),
        ("localhost:6001/bot/move", "http://localhost:6001/bot"),
        ("localhost:6001//Start/", "http://localhost:6001"),
        ("localhost:6001/ping", "http://localhost:6001"),
        ("localhost:6001/remove", "http://localhost:6001/remove"),
        ("bot.test/move?key=a b", "http://bot.test?key=a%20b"),
        ("https://bot.test:443/ä", "https://bot.test/%C3%A4"),
        ("[0:0::1]:6001", "http://[::1]:6001"),
        ("http://[FD00::A]", "http://[fd00::a]"),
        ("[::ffff:10.0.0.1]:6001", "http://10.0.0.1:6001"),
        ("http://0.0.0.0:6001", "http://127.0.0.1:6001"),
        ("<http://bücher.test:6001>", "http://xn--bcher-kva.test:6001"),
        ("http//localhost: 6001", "http://localhost:6001"),
    ],
)
def test_an_address_is_read_as_people_type_it(typed, url):
    assert parse_address(typed).url == url


def test_the_fragment_is_the_dialect():
    address = parse_address("Host:4567/a/#Form")
    assert (address.url, address.dialect) == ("http://host:4567/a", "form")
    assert (address.host, address.port, address.path) == ("host", 4567, "/a")


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        (" ", "empty"),
        ("ftp://host", "not by ftp"),
        ("file:///etc/passwd", "not by file"),
        ("host:99999", "port"),
        ("host:6OO1", "port"),
        (":6001", "no host"),
        ("6001", "neither a name"),
        ("192.168.1:6001", "neither a name"),
        ("0x7f.1", "neither a name"),
        ("two words:6001", "neither a name"),
        ("[::1", "neither a name"),
        ("::1:6001", "brackets"),
        ("ada:secret@host", "password"),
        ("host\\@other", "backslash"),
        ("host/a\r\nX: y", "invisible"),
        ("host/a/%2E./b", ".."),
        ("host/" + "a" * 400, "longer than 400"),
    ],
)
def test_a_wrong_address_is_refused_with_the_cause(typed, cause):
    with pytest.raises(Refusal, match="is not a bot's address") as refusal:
        parse_address(typed)
    assert cause in str(refusal.value).partition("address:")[2]
    assert str(refusal.value).isprintable()


PIECES = [
    "http",
    "s",
    "://",
    "/",
    ":",
    "[",
    "]",
    "::1",
    "@",
    "#",
    "?",
    "%",
    ".",
    " ",
    "80",
    "a",
    "move",
    "。",
    "'",
]


@settings(max_examples=1000, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES) | st.characters(), max_size=12).map("".join))
def test_any_text_is_refused_or_gives_a_url_that_reads_back_the_same(typed):
    try:
        address = parse_address(typed)
    except Refusal:
        return
    assert address.url.isascii()
    assert " " not in address.url
    assert parse_address(f"{address.url}#").url == parse_address(address.url).url == address.url
    pycurl.Curl().setopt(pycurl.URL, address.url)


def key(typed):
    return resolve(parse_address(typed)).key


def test_all_of_this_machines_addresses_are_one_bot():
    hosts = ["localhost", "ada.localhost", *map(bracketed, own_addresses() - _loopback_aliases())]
    assert {key(f"{host}:6001/a?any#form") for host in hosts} == {key("127.0.0.1:6001/a/")}


def test_another_machine_port_or_path_is_another_bot():
    assert len({key(typed) for typed in ("127.0.0.1:1", "127.0.0.2:1", "127.0.0.1:2", "127.0.0.1:1/a")}) == 4


def test_a_name_is_the_bot_at_its_address_and_still_has_a_key_when_it_has_none(monkeypatch):
    def look_up(host, port, **options):
        if host != "ada.test":
            raise socket.gaierror
        return [(0, 0, 0, "", ("fd00::7", 0, 0, 0)), (0, 0, 0, "", ("127.0.0.7", 0))]

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    assert key("ada.test:6001") == key("127.0.0.7:6001")
    lost = resolve(parse_address("lost.test:6001"))
    assert (lost.ips, lost.key) == ((), "lost.test:6001")
