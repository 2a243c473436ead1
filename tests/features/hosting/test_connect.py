"""A server never runs a file, but `arena connect` can keep files playing in it."""

import sys

from arena.features.kits.catalogue import get_kit
from arena.features.kits.writing import write_kit
from games.registry import get_game
from tests.features.files.samples import PAPER, moves_of
from tests.features.kits.counting import counting
from tests.features.kits.held import assert_counted
from tests.support.connected import Program, enroller, start_match
from tests.support.server import SCRIPTS, wait_for


def online(arena):
    return {bot["name"]: f"bot:{bot['id']}" for bot in arena.get("/api/bots") if bot["online"]}


def test_no_route_runs_a_file_or_a_command(arena, write, tmp_path):
    ran = tmp_path / "ran"
    path = write("field/a.py", f"open({str(ran)!r}, 'w')\n{PAPER}")
    played = arena.run_json("tournament", "rps", path, "house:rock", "--set", "throws=1")
    [bot] = [player["bot"] for player in played["matches"][0]["players"] if player["kind"] == "file"]
    ran.unlink()
    arena.start()
    for player in (
        str(path),
        str(path.parent),
        f"run:{sys.executable} {path}",
        f"file://{path}",
        f"bot:{bot}",
    ):
        # As a URL, bot:ID would be a host to look up.
        url = str(path) if player.startswith("bot:") else player
        players = {"game": "rps", "players": [player, "house:rock"]}
        for route, body in (
            ("/api/matches", players),
            ("/api/tournaments", players),
            ("/api/gauntlets", {"game": "rps", "player": player}),
            ("/api/checks", {"game": "rps", "url": url}),
            ("/api/bots", {"game": "rps", "name": "ada", "url": url}),
            ("/api/bots", {"game": "rps", "name": "ada", "kind": "file"}),
        ):
            response = arena.request("POST", route, body, token=arena.token)
            assert response.status_code == 400, (route, player, response.text)
    assert not ran.exists()
    assert str(path) not in arena.request("GET", f"/api/tournaments/{played['id']}").text
    for page in (
        f"/tournaments/{played['id']}",
        f"/matches/{played['matches'][0]['id']}",
        f"/api/bots/{bot}",
    ):
        assert arena.request("GET", page, token=arena.token).status_code == 200


def test_connect_keeps_a_folder_playing_through_a_restart(arena, write, tmp_path):
    own, game = enroller(arena.start())("dynamite"), get_game("dynamite")
    kit = write_kit(get_kit(game, "javascript"), game, "", arena.url, own.token)
    write("class/whole kit.mjs", counting("javascript")(kit))
    write(
        "class/ada.py",
        f"left = ['DYNAMITE'] * 3\n{PAPER}".replace("return", "return left.pop() if left else"),
    )
    folder = write("class/broken.py", "def").parent

    with Program([SCRIPTS / "arena", "connect", arena.url, folder], tmp_path, **arena.environment) as kept:
        kept.says(r"\[broken\] It is left out.*SyntaxError")
        for connections in (2, 4):
            kept.says("Connected as", times=connections)
            wait_for(lambda: {"ada", own.name} <= set(online(arena)))
            players = [online(arena)["ada"], own.player] * 2
            for path in [
                start_match(arena, "dynamite", it, "house:rock", max_rounds=9, deadline=60) for it in players
            ]:
                assert_counted(arena, path, 9)
            if connections == 2:
                arena.stop()
                arena.start()


def test_connect_takes_up_changed_new_and_removed_files(arena, write, tmp_path):
    arena.start()
    path = write("class/ada.py", PAPER)

    def move_of(name):
        wait_for(lambda: name in online(arena))
        match = start_match(arena, "rps", online(arena)[name], "house:rock", throws=1, deadline=60)
        return moves_of(arena.until_ended(match))

    command = [SCRIPTS / "arena", "connect", arena.url, path.parent, "--game", "rps"]
    with Program(command, tmp_path, **arena.environment) as kept:
        assert move_of("ada") == ["PAPER"]
        path.write_text(PAPER.replace("PAPER", "ROCK"))
        write("class/bob.py", PAPER.replace("PAPER", "SCISSORS"))
        kept.says(r"\[ada\] Its changed code plays")
        assert (move_of("ada"), move_of("bob")) == (["ROCK"], ["SCISSORS"])
        path.write_text("def")
        path.with_name("bob.py").unlink()
        kept.says(r"\[ada\] The change is left out.*SyntaxError")
        wait_for(lambda: "bob" not in online(arena))
        assert move_of("ada") == ["ROCK"]
