"""Joining and playing in Firefox and WebKit, over plain HTTP from a LAN address.

Browsers treat localhost as secure, and keep several APIs from any other address.
"""

import re
import subprocess
import sys

import pytest

from tests.support.connected import Program
from tests.support.own_network import add_adapter, own_network
from tests.support.server import Arena
from tests.support.webdriver import BROWSERS, open_window

WIFI = "192.168.77.40"
SETTINGS = {"points_to_win": 20, "deadline": 30}
MISTAKEN = {
    "python": "def choose_move():\n    missing()",
    "javascript": "function chooseMove() {\n  missing();\n}",
}
CHOOSE_LANGUAGE = """const list = document.getElementById("language");
list.value = arguments[0];
list.dispatchEvent(new Event("change"));"""


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    with own_network(), Arena(tmp_path_factory.mktemp("room") / "home") as arena:
        add_adapter("wlan0", WIFI)
        arena.start(host=WIFI).post("/api/events", {"game": "dynamite", "settings": SETTINGS})
        yield arena


@pytest.fixture(scope="module", params=BROWSERS)
def window(request, room, tmp_path_factory):
    with open_window(request.param, tmp_path_factory.mktemp("b")) as window:
        window.name = request.param
        yield window


def join(window, room, way):
    window.go(f"{room.url}/join")
    assert window.run("return isSecureContext") is False
    window.type("#join [name=name]", f"{window.name} {way}")
    window.click(f"#join label:has([name=way][value={way}])")
    window.click("#join button.primary")


def assert_played_cleanly(room, match_id, name):
    match = room.until_ended(f"/api/matches/{match_id}")
    assert (match["status"], match["players"][0]["name"]) == ("finished", name)
    assert match["rounds_played"] >= 20 and not any(player["faults"] for player in match["players"])


def test_from_the_join_page_by_the_pasted_line_to_a_match_watched_to_its_end(window, room, tmp_path):
    join(window, room, "socket")
    line = window.text("pre", "curl")
    assert f"{room.url}/" in line
    window.click("copy-block:not([hidden]) button", "Copy")
    window.find("body", "Copied")
    subprocess.run(line, shell=True, cwd=tmp_path, check=True)

    with Program([sys.executable, "bot.py"], tmp_path):
        window.find("#connected", "Connected")
        window.click("button", "Play a match")
        window.find("match-board[data-status=finished]")
    match_id = re.search(r"/matches/(\d+)", window.run("return location.pathname"))[1]
    assert_played_cleanly(room, match_id, f"{window.name} socket")
    window.go(f"{room.url}/matches/{match_id}")
    window.find("match-board", f"{window.name} socket")
    window.save_screenshot(tmp_path / "match.png")


def test_a_bot_in_the_editor_plays(window, room):
    """In each language: the starter plays, and then an error is marked at its line."""
    join(window, room, "editor")
    window.find("#link", "Connected")
    bot = window.run("return location.pathname").split("/")[2]
    body = {"game": "dynamite", "players": [f"bot:{bot}", "house:random"], "settings": SETTINGS}
    for language, mistaken in MISTAKEN.items():
        window.run(CHOOSE_LANGUAGE, language)
        save(window)
        match = room.post("/api/matches", body)
        assert_played_cleanly(room, match["id"], f"{window.name} editor")
        window.find("#console", f"Match {match['id']}")
        window.run("ace.edit('code').setValue(arguments[0])", mistaken)
        save(window)
        room.until_ended(f"/api/matches/{room.post('/api/matches', body)['id']}")
        window.find("#mistake", "Line 2: ")


def save(window):
    window.click("#save")
    window.find("#code-state", "Saved as version")
    window.find("#save-form:not([aria-busy=true])")
