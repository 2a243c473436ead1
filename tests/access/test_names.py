"""Names are text everywhere. Starter kits, in each language, are run with such a name by `tests/features/kits`."""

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
from tests.access.awkward import CORE, RIGHT_TO_LEFT, shown, typed
from tests.access.routes import ADMIN, PAGES
from tests.access.walking import fill
from tests.support.bots import SocketBot, plays, reply

EVERYTHING_SHOWN = """() => [
    document.title, document.body.textContent,
    ...[...document.querySelectorAll("*")].flatMap(it => ["title", "aria-label", "name", "value", "data-confirm"]
        .map(attribute => it.getAttribute(attribute) ?? "")),
].join("\\n")"""


def is_safe_for_a_terminal(text):
    return "\x1b" not in text and RIGHT_TO_LEFT not in text


@pytest.mark.parametrize(("who", "rows"), [("owner", PAGES), ("organiser", ADMIN)], ids=["site", "admin"])
def test_every_page_shows_names_as_they_were_typed(served, new_page, who, rows):
    arena, world = served
    page = new_page()
    page.context.add_cookies(
        [{"name": k, "value": v, "url": arena.url} for k, v in world.cookies[who].items()]
    )
    wrong, with_names = [], 0
    for row in rows:
        method, path = fill(row.request, world.values).split()
        if (
            method != "GET"
            or who not in row.allowed
            or re.match(r"/results/|/admin/jsi18n|.*\.(js|html)$", path)
        ):
            continue
        assert page.goto(arena.url + path).ok, path
        # Boards draw what their sockets send.
        page.wait_for_function(
            "() => [...document.querySelectorAll('match-board[match]')].every(it => it.textContent)"
        )
        text = page.evaluate(EVERYTHING_SHOWN)
        with_names += CORE in text
        mangled = re.findall(r".{0,20}(?:&amp;|&quot;|&gt;|&#x27;|x-y>49|\[2J\u202e).{0,20}", text)
        if page.locator("x-y").count() or mangled or not is_safe_for_a_terminal(text):
            wrong.append((path, mangled[:2]))
    assert not wrong
    assert with_names >= 10


@pytest.mark.parametrize("sheet", ["standings", "matches", "ratings"])
def test_a_spreadsheet_gets_no_formula(served, sheet):
    arena, _ = served
    text = arena.request("GET", f"/results/{sheet}.csv").content.decode("utf-8-sig")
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
