"""Names are text everywhere. `test_every_page.py` looks at the pages, and `tests/features/kits` at the kits."""

import csv
import io
import re
import shutil
import subprocess

import pytest

from arena.base.addresses import parse_address
from arena.play.checks.trial import Subject
from games.contract import Call
from games.registry import get_game
from tests.access.awkward import is_safe_for_a_terminal, shown, typed
from tests.support.bots import SocketBot, plays, reply


def test_a_spreadsheet_gets_no_formula(world, client):
    for sheet in ("standings", "matches", "ratings"):
        text = client.get(f"/results/{sheet}.csv").getvalue().decode("utf-8-sig")
        cells = [cell for row in csv.reader(io.StringIO(text)) for cell in row]
        assert f"'{shown('a', markup=True)}" in cells
        assert not [cell for cell in cells if re.match(r"[=@+]|-\D", cell)]


@pytest.mark.parametrize("command", ["match", "tournament", "gauntlet"])
def test_commands_print_names_as_plain_text(arena, command):
    players = [f"{typed('a')}=house:rock", f"{typed('b')}=house:random"][: 1 if command == "gauntlet" else 2]
    result = arena.run(command, "rps", *players, "--set", "throws=3")
    assert shown("a") in result.stdout, result.stderr
    assert is_safe_for_a_terminal(result.stdout + result.stderr)


def test_what_a_bot_says_cannot_drive_the_terminal(arena):
    with SocketBot(lambda request: reply(typed("a").encode(), 500)) as bot:
        for words in (["check", "dynamite", bot.url], ["match", "dynamite", bot.url, "house:rock"]):
            result = arena.run(*words)
            assert "500" in result.stdout and is_safe_for_a_terminal(result.stdout + result.stderr)


@pytest.mark.skipif(not shutil.which("curl"), reason="There is no curl on PATH")
def test_a_curl_line_sends_a_name_unchanged():
    body = f"{shown('a')} $HOME `false` \\ ; !!".encode()
    with SocketBot(plays("dynamite", "ROCK")) as bot:
        subject = Subject(get_game("dynamite"), parse_address(bot.url), "json")
        line = subject.curl(Call("POST", "/anywhere", body, "text/plain"))
        subprocess.run(["sh", "-c", line], check=True, capture_output=True)
    assert [request.body for request in bot.requests] == [body]
