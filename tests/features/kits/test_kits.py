import re
import sys
from dataclasses import replace

import psutil
import pytest
import requests

from arena.features.kits.catalogue import KITS, get_kit, kits_for
from arena.features.kits.writing import write_kit
from games.contract import Protocol
from games.errors import Refusal
from games.registry import all_games, get_game
from tests.features.kits.scripted import ScriptedArena, ScriptedMatch
from tests.support.connected import QUIET_DOTNET, Program, enroller, run_kit, start_match
from tests.support.waiting import wait_for

STARTERS = [kit.slug for kit in KITS]
HOSTILE_NAME = "\"';\\u0022\\ #{1}${1}`{{x}}*/é😀"


@pytest.fixture(scope="module")
def new_bot(server):
    return enroller(server)


def moves_against(server, game, player, house, **settings):
    record = server.until_ended(start_match(server, game, player, house, deadline=60, **settings))
    assert record["status"] == "finished" and record["players"][0]["faults"] == 0
    return [played["moves"][0] for played in record["rounds"]]


@pytest.mark.parametrize("game", ["attrition", "four", "snake"])
@pytest.mark.parametrize("slug", STARTERS)
def test_a_kit_plays_as_it_comes_and_names_stay_text(server, tmp_path, slug, game):
    with run_kit(tmp_path, game, slug, HOSTILE_NAME) as kit:
        port = kit.says(r"Listening on port (\d+)\s")
        ping = requests.get(f"http://127.0.0.1:{port}/ping", proxies={"http": ""}, timeout=60).json()
        assert (ping["name"], ping["games"]) == (HOSTILE_NAME, {game: ""})
        opponent = f"{HOSTILE_NAME.replace('/', '')}=house:random"
        assert moves_against(server, game, f"http://127.0.0.1:{port}", opponent)
        if game == "four":
            # Go and C# have built a program by now, and need not do so again.
            built = psutil.Process(kit.process.pid).children()
            command = built[0].cmdline() if built else kit.process.args
            with Program(command, tmp_path, BIND="127.0.0.1", PORT=port, **QUIET_DOTNET) as second:
                second.says("Is your last copy still running")
                assert second.process.wait(60) != 0


def test_one_line_makes_a_kit_play_one_match_at_a_time(tmp_path):
    def edit(source):
        return source.replace("MATCHES_AT_ONCE = 100", "MATCHES_AT_ONCE = 1")

    with ScriptedArena() as arena, run_kit(tmp_path, "rps", "python", arena=arena, edit=edit):
        assert arena.greeted.wait(60) and arena.hello["capacity"] == 1


MODEL = """
def run(): return "ROCK"
class Model:
    def move(self): return run()
if "model" not in MEMORY:
    print("loading")
    MEMORY["model"] = Model()
def choose_move(*_): return MEMORY["model"].move()
# ---- The rest"""


def test_a_python_kit_loads_a_model_once_and_keeps_its_own_names_apart_from_the_authors(tmp_path):
    def edit(source):
        return source.replace("\n# ---- The rest", MODEL, 1)

    with ScriptedArena() as arena, run_kit(tmp_path, "rps", "python", arena=arena, edit=edit) as kit:
        for match in ScriptedMatch(), ScriptedMatch():
            arena.send(match.start(), match.turn(), match.end())
            assert arena.answer()["move"] == "ROCK"
        assert kit.output.count("loading") == 1


def test_a_python_kit_looks_ahead_with_nothing_installed(server, new_bot, tmp_path):
    bot, game = new_bot("four"), get_game("four")
    source = write_kit(KITS[0], game, "", server.url, bot.token).replace(
        "briefing):", "briefing, position):", 1
    )
    wins_or_first = "max(position.moves(), key=lambda move: position.play(move).over)"
    (tmp_path / "bot.py").write_text(source.replace('random.choice(turn["legal_moves"])', wins_or_first))
    with Program([sys.executable, "-I", "-S", "bot.py"], tmp_path) as kit:
        kit.says("Connected as")
        assert moves_against(server, "four", bot.player, "house:random")[0] == 0


def test_a_saved_edit_makes_a_new_version(server, new_bot, tmp_path):
    bot = new_bot("rps")
    with run_kit(tmp_path, "rps", "python", arena=server, token=bot.token) as kit:
        kit.says("Connected as")
        moves_against(server, "rps", bot.player, "house:rock", throws=1)
        assert bot.listing()["version"] == 1
        source = (tmp_path / "bot.py").read_text()
        (tmp_path / "bot.py").write_text(source.replace("random.choice(MOVES)", '"PAPER"'))
        wait_for(lambda: bot.listing()["version"] == 2)
        assert moves_against(server, "rps", bot.player, "house:rock", throws=2) == ["PAPER"] * 2


def test_the_listening_python_kit_starts_without_dns(tmp_path):
    def edit(source):
        return source.replace(
            "import random", "import random, socket; socket.getfqdn = socket.gethostbyaddr = None"
        )

    with run_kit(tmp_path, "rps", "python", edit=edit) as kit:
        kit.says("Listening on port")


@pytest.mark.parametrize(
    ("error", "advice"),
    [
        ('OSError(errno.EHOSTUNREACH, "No route to host")', "No route to host.*Local Network"),
        (
            'ssl.SSLCertVerificationError(1, "[SSL: CERTIFICATE_VERIFY_FAILED] unable to get local issuer")',
            "CERTIFICATE.*Install Certificates.command",
        ),
    ],
)
def test_what_keeps_a_mac_from_the_arena_is_named_with_its_cure(server, tmp_path, error, advice):
    as_on_a_mac = f"""import random, errno, http.client, socket, ssl, sys
def refuse(*_): raise {error}
sys.platform, socket.create_connection = "darwin", refuse"""

    def edit(source):
        return source.replace("import random", as_on_a_mac, 1)

    with run_kit(tmp_path, "rps", "python", arena=server, edit=edit) as kit:
        kit.says(f"(?s){advice}")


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
        ("Python 3", "python"),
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
