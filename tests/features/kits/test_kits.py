import re
import socket
import sys
from contextlib import ExitStack
from dataclasses import replace

import pytest
import requests

from arena.features.kits.catalogue import KITS, get_kit, kits_for
from arena.features.kits.writing import write_kit
from games.contract import Protocol
from games.errors import Refusal
from games.registry import all_games, get_game
from tests.support.connected import Program, enroller, run_kit, start_match
from tests.support.server import Arena

STARTERS = [kit.slug for kit in KITS]
HOSTILE_NAME = "\"';\\u0022\\ #{1}${1}`{{x}}*/é😀"

# What an author would write: open with the move that the briefing picks, then copy the opponent's last.
EDITS = {
    "python": ("random.choice(MOVES)", "theirs[-1] if mine else MOVES[briefing['dynamiteCount']]"),
    "javascript": (
        "MOVES[Math.floor(Math.random() * MOVES.length)]",
        "mine.length ? theirs.at(-1) : MOVES[briefing.dynamiteCount]",
    ),
    "ruby": ("MOVES.sample", 'mine.empty? ? MOVES[briefing["dynamiteCount"]] : theirs.last'),
    "go": (
        "return moves[dice.Intn(len(moves))]",
        "if len(mine) > 0 { return theirs[len(theirs)-1] }\n"
        'return moves[int(briefing["dynamiteCount"].(float64))]',
    ),
    "java": (
        "MOVES.get(DICE.nextInt(MOVES.size()))",
        'mine.isEmpty() ? MOVES.get(Integer.parseInt(field(briefing, "dynamiteCount")))'
        " : theirs.get(mine.size() - 1)",
    ),
    "csharp": (
        "moves[Random.Shared.Next(moves.Length)]",
        'mine.Count > 0 ? theirs[^1] : moves[(int)briefing["dynamiteCount"]!]',
    ),
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Arena(tmp_path_factory.mktemp("kits") / "home") as arena:
        yield arena.start()


@pytest.fixture(scope="module")
def new_bot(server):
    return enroller(server)


def edit_for(game, slug):
    old, new = EDITS[slug]

    def edit(source):
        assert source.count(old) == 1
        return source.replace(old, new)

    return edit if game == "dynamite" else str


def moves_against(server, game, player, house, **settings):
    record = server.until_ended(start_match(server, game, player, house, deadline=60, **settings))
    assert record["status"] == "finished" and record["players"][0]["faults"] == 0
    return [played["moves"][0] for played in record["rounds"]]


def assert_plays(server, game, player):
    if game == "four":
        assert len(moves_against(server, game, player, "house:random")) >= 7
        return
    if game == "attrition":
        assert max(moves_against(server, game, player, "house:one-soldier", soldiers=100)) > 1
        return
    # Twice, since the second match must not remember the first. The opponent's name must stay text too.
    for opening, count in (("PAPER", 1), ("SCISSORS", 2)):
        rock = f"{HOSTILE_NAME.replace('/', '')}=house:rock"
        moves = moves_against(server, game, player, rock, max_rounds=4, dynamite_count=count)
        assert moves == [opening, "ROCK", "ROCK", "ROCK"]


@pytest.mark.parametrize("game", ["dynamite", "attrition", "four"])
@pytest.mark.parametrize("slug", STARTERS)
def test_a_kit_listens_and_plays(server, tmp_path, slug, game):
    with run_kit(tmp_path, game, slug, HOSTILE_NAME, edit=edit_for(game, slug)) as kit:
        url = "http://127.0.0.1:" + kit.says(r"Listening on port (\d+)\s")
        ping = requests.get(f"{url}/ping", proxies={"http": ""}, timeout=60).json()
        assert (ping["name"], ping["games"]) == (HOSTILE_NAME, {game: ""})
        assert_plays(server, game, url)


@pytest.mark.parametrize("game", ["dynamite", "attrition", "four"])
@pytest.mark.parametrize("slug", STARTERS)
def test_a_kit_connects_out_and_plays(server, new_bot, tmp_path, slug, game):
    bot = new_bot(game)
    with run_kit(tmp_path, game, slug, arena=server, token=bot.token, edit=edit_for(game, slug)) as kit:
        kit.says(f"Connected as {bot.name}")
        assert_plays(server, game, bot.player)
        kit.says(r"Match \d+: you")


def test_every_kit_outlasts_a_restart_of_the_arena_and_stops_when_its_token_is_revoked(arena, tmp_path):
    new_bot = enroller(arena.start())
    with ExitStack() as running:
        bots = {slug: new_bot("rps") for slug in STARTERS}
        kits = [
            running.enter_context(run_kit(tmp_path / slug, "rps", slug, arena=arena, token=bot.token))
            for slug, bot in bots.items()
        ]
        for kit in kits:
            kit.says("Connected as")
        arena.stop()
        for kit in kits:
            kit.says("Trying again")
        arena.start()
        for bot in bots.values():
            assert len(moves_against(arena, "rps", bot.player, "house:random", throws=5)) == 5
        arena.python("from arena.core.accounts.models import Token\nToken.objects.exclude(bot=None).delete()")
        for kit in kits:
            kit.says("Reached the arena again")
            kit.says("(?s)revoked.*get the kit again")
            assert kit.process.wait(60) != 0


def test_a_mistake_in_a_kits_function_is_one_fault_and_a_traceback(server, new_bot, tmp_path):
    bot = new_bot("dynamite")

    def edit(source):
        return source.replace("random.choice(MOVES)", "theirs[-1] and 'PAPER'")

    with run_kit(tmp_path, "dynamite", "python", arena=server, token=bot.token, edit=edit) as kit:
        path = start_match(server, "dynamite", bot.player, "house:rock", points_to_win=3, deadline=60)
        kit.says("you won")
    assert server.until_ended(path)["players"][0]["faults"] == 1 and "IndexError" in kit.output


@pytest.mark.parametrize("value", ["{'ROCK'}", "float('nan')", "{(1, 2): 3}"])
def test_a_value_that_json_cannot_hold_is_one_fault(server, new_bot, tmp_path, value):
    def edit(source):
        return source.replace("random.choice(MOVES)", f"'PAPER' if mine else {value}")

    bot = new_bot("dynamite")
    with run_kit(tmp_path, "dynamite", "python", arena=server, token=bot.token, edit=edit) as kit:
        path = start_match(server, "dynamite", bot.player, "house:rock", points_to_win=3, deadline=60)
        kit.says("you won")
    assert server.until_ended(path)["players"][0]["faults"] == 1


@pytest.mark.parametrize("slug", STARTERS)
def test_a_second_listening_kit_says_that_the_port_is_taken(tmp_path, slug):
    with socket.create_server(("127.0.0.1", 0)) as first:
        port = str(first.getsockname()[1])
        with run_kit(
            tmp_path, "rps", slug, edit=lambda source: source.replace("PORT", "UNSET").replace("6001", port)
        ) as kit:
            kit.says("Is your last copy still running")
            assert kit.process.wait(60) != 0


def test_the_listening_python_kit_starts_without_dns(tmp_path):
    def edit(source):
        return source.replace(
            "import random", "import random, socket; socket.getfqdn = socket.gethostbyaddr = None"
        )

    with run_kit(tmp_path, "rps", "python", edit=edit) as kit:
        kit.says("Listening on port")


def test_on_a_mac_an_unreachable_arena_is_put_down_to_the_local_network_permission(server, tmp_path):
    as_on_a_mac = """import random, errno, http.client, socket, sys
def refuse(*_): raise OSError(errno.EHOSTUNREACH, "No route to host")
sys.platform, socket.create_connection = "darwin", refuse"""
    with run_kit(
        tmp_path,
        "rps",
        "python",
        arena=server,
        edit=lambda source: source.replace("import random", as_on_a_mac),
    ) as kit:
        kit.says("(?s)No route to host.*Local Network")


class OwnProtocol(Protocol):
    ask = read_move = check_move = read_call = write_move = None


def test_a_protocol_with_no_kits_gets_general_ones_that_connect_out(tmp_path):
    game = replace(get_game("attrition"), protocol=OwnProtocol(), folder=tmp_path)
    assert kits_for(game) == list(KITS)
    for kit in KITS:
        assert re.search(
            r"(?i)choose_?move\(.*turn", write_kit(kit, game, "ada", "http://127.0.0.1:9", "token")
        )
        with pytest.raises(Refusal, match="only connects out"):
            write_kit(kit, game, "ada")
    bot = {}
    exec(write_kit(KITS[0], game, "ada", "http://127.0.0.1:9", "token").partition("# ----")[0], bot)
    assert 1 <= bot["choose_move"]({"soldiers": 100}, [], {}) <= 100


SOFTWIRE_BOT = """
let calls = 0;
class Bot {
  makeMove({ rounds }) {
    if (calls++ !== rounds.length) return "stale";
    const last = rounds.pop();
    return !last ? "D" : last.p1 === "D" && last.p2 === "R" ? "W" : "P";
  }
}
"""


@pytest.mark.parametrize(
    ("export", "package", "connects"),
    [
        ("module.exports = new Bot();", "commonjs", False),
        ("exports.default = new Bot();", "commonjs", True),
        ("export default new Bot();", "module", True),
    ],
)
def test_a_softwire_bot_is_hosted_and_loaded_afresh_for_each_match(
    server, new_bot, tmp_path, export, package, connects
):
    (tmp_path / "your-bot.js").write_text(SOFTWIRE_BOT + export)
    (tmp_path / "package.json").write_text(f'{{"type": "{package}"}}')
    bot = new_bot("dynamite")
    with run_kit(tmp_path, "dynamite", "softwire", arena=connects and server, token=bot.token) as kit:
        player = bot.player if connects else "127.0.0.1:" + kit.says(r"port (\d+)\s")
        for _ in range(2):
            moves = moves_against(server, "dynamite", player, "house:rock", max_rounds=3)
            assert moves == ["DYNAMITE", "WATERBOMB", "PAPER"]


def test_every_game_has_every_language_and_only_dynamite_the_softwire_host():
    for game in all_games().values():
        extra = ["softwire"] if game.slug == "dynamite" else []
        assert [kit.slug for kit in kits_for(game)] == STARTERS + extra


@pytest.mark.parametrize(
    ("typed", "slug"),
    [
        (" C# ", "csharp"),
        ("Node.js", "javascript"),
        ("GoLang", "go"),
        ("python websocket", "python"),
    ],
)
def test_a_language_is_read_as_people_type_it(typed, slug):
    assert get_kit(get_game("rpsls"), typed).slug == slug


def test_an_unknown_language_is_refused_with_the_choices():
    with pytest.raises(Refusal, match=r"Did you mean python\?.*csharp"):
        get_kit(get_game("rpsls"), "pyhton")


def test_new_writes_a_kit_and_never_overwrites_one(arena, tmp_path):
    written = arena.run("new", "RSPLS", "--language", "Ruby", "--name", "Ada", "--output", tmp_path / "ada")
    source = (tmp_path / "ada" / "bot.rb").read_text()
    assert "ruby bot.rb" in written.stdout and 'NAME = "Ada"' in source and '"SPOCK"' in source
    again = arena.run("new", "rps", "--language", "ruby", "--output", tmp_path / "ada")
    assert again.returncode == 2 and "exists already" in again.stderr
    assert (tmp_path / "ada" / "bot.rb").read_text() == source


def test_new_registers_a_bot_that_connects_out(server, tmp_path):
    written = server.run("new", "rps", "--connect", server.url, "--name", "Newcomer", "--output", tmp_path)
    assert written.returncode == 0, written.stderr
    with Program([sys.executable, "bot.py"], tmp_path) as kit:
        kit.says("Connected as Newcomer")


def test_new_fills_in_the_arenas_address_and_the_token(arena):
    source = arena.run("new", "rps", "--connect", "10.0.0.5/join", "--token", ' a"b ', "--output", "-").stdout
    assert re.findall(r"(?m)^(?:ARENA|TOKEN) = (.*)", source) == [
        '"http://10.0.0.5:3100"',
        r'"a\u0022b"',
    ]
    assert "--connect" in arena.run("new", "rps", "--token", "abc").stderr
