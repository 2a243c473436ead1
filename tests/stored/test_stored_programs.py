"""The kits that people downloaded from a release, and the game that they wrote by its guide, still work."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.stored.make_programs import ARENA, TOKEN
from tests.support.bots import SocketBot, reply
from tests.support.connected import QUICK_JAVA, QUIET_DOTNET, Program, enroller, start_match
from tests.support.server import Arena

RELEASES = sorted(Path(__file__).parent.glob("*/programs.zip"))
KITS = [
    pytest.param(release, kit.name, id=f"{release.parent.name} {kit.name}")
    for release in RELEASES
    for kit in zipfile.Path(release, "kits/").iterdir()
]
SETTINGS = {
    "dynamite": {"max_rounds": 12},
    "attrition": {"soldiers": 30},
    "four": {},
    "dilemma": {"rounds": 12},
}


@pytest.fixture(scope="module")
def new_bot(server):
    return enroller(server)


@pytest.mark.parametrize(("release", "kit"), KITS)
def test_a_released_kit_plays_two_matches_without_a_fault(server, new_bot, tmp_path, release, kit):
    shutil.unpack_archive(release, tmp_path)
    folder = tmp_path / "kits" / kit
    game, language, way = kit.split()
    command = [sys.executable if it == "python3" else it for it in (folder / "command").read_text().split()]
    bot = new_bot(game)
    for path in folder.iterdir():
        text = path.read_text(encoding="utf-8").replace(ARENA, f"127.0.0.1:{server.port}")
        path.write_text(text.replace(TOKEN, bot.token), encoding="utf-8")
    if language == "softwire":
        (folder / "your-bot.js").write_text('module.exports = { makeMove: () => "P" };')
    # Node 20 has its WebSocket behind a flag.
    options = {"NODE_OPTIONS": "--experimental-websocket"} if "websocket" in language else {}

    with Program(
        command, folder, BIND="127.0.0.1", PORT="0", **QUIET_DOTNET, **QUICK_JAVA, **options
    ) as program:
        if way == "listens":
            player = "127.0.0.1:" + program.says(r"port (\d+)\s")
        else:
            program.says(f"Connected as {bot.name}")
            player = bot.player
        for _ in range(2):
            path = start_match(server, game, player, "house:random", deadline=60, **SETTINGS[game])
            match = server.until_ended(path)
            assert match["status"] == "finished" and match["rounds_played"], program.output
            assert (match["players"][0]["faults"], match["players"][0]["forfeited"]) == (0, False)


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.parent.name)
def test_a_released_guides_game_installs_plays_and_is_shown(release, tmp_path):
    uv = os.environ.get("UV") or shutil.which("uv") or pytest.skip("There is no uv on PATH")
    shutil.unpack_archive(release, tmp_path)
    options = ["--offline", "--no-index", "--python", sys.executable, "--target", tmp_path / "installed"]
    subprocess.run([uv, "pip", "install", "-q", *options, "."], cwd=tmp_path / "game", check=True)

    with Arena(tmp_path / "home", PYTHONPATH=str(tmp_path / "installed")).start() as arena:
        with SocketBot(lambda request: reply(b'"FIVE"')) as bot:
            match = arena.play("undercut", "house:champion", bot.url, rounds=3)
        assert [(player["rank"], player["score"]) for player in match["players"]] == [(1, 27), (2, 0)]
        bot_id = match["players"][0]["bot"]
        for page in (f"/matches/{match['id']}", "/docs/undercut", f"/api/bots/{bot_id}/scouting"):
            assert arena.request("GET", page).ok, page
        assert arena.run("new", "undercut", "--output", "-").stdout.count('"FIVE"') == 1
