"""The guide's own example, built and installed as its reader would."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.bots import SocketBot, reply
from tests.support.server import Arena

GUIDE = Path(__file__).parents[2] / "docs" / "new-game.md"


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    uv = os.environ.get("UV") or shutil.which("uv")
    if not uv:
        pytest.skip("There is no uv on PATH")
    source, target = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("installed")
    files = re.findall(r"^`(\S+)`:\n\n```\w+\n(.*?)^```", GUIDE.read_text(encoding="utf-8"), re.M | re.S)
    for name, text in [*files, ("undercut/__init__.py", "")]:
        (source / name).parent.mkdir(exist_ok=True)
        (source / name).write_text(text, encoding="utf-8")
    install = [
        uv,
        "pip",
        "install",
        "--offline",
        "--no-index",
        "--python",
        sys.executable,
        "--target",
        target,
        source,
    ]
    result = subprocess.run(install, capture_output=True, text=True, cwd=source)
    assert result.returncode == 0, result.stderr
    return target


@pytest.fixture
def arena(installed, tmp_path):
    with Arena(tmp_path / "home", PYTHONPATH=str(installed)) as arena:
        yield arena


def test_a_game_from_another_package_is_played_over_http_by_the_match_command(arena):
    with SocketBot(lambda request: reply(b'"FIVE"')) as bot:
        match = arena.run_json("match", "undercut", "house:champion", bot.url, "--set", "rounds=3")
    assert match["rounds"][0] == {"moves": ["FOUR", "FIVE"], "scores": [9, 0]}
    assert [(player["rank"], player["score"]) for player in match["players"]] == [(1, 27), (2, 0)]


def test_it_is_served_with_a_scouting_report_though_it_brings_no_habits(arena):
    match = arena.start().play("undercut", "house:champion", "house:random", rounds=500)
    report = arena.get(f"/api/bots/{match['players'][0]['bot']}/scouting")
    assert "After the opponent's five it plays four every time." in [
        p["sentence"] for p in report["patterns"]
    ]
    assert arena.request("GET", f"/matches/{match['id']}").ok
