"""What holds for an author's function however it plays: as a kit in any language, a file, in the editor or relayed."""

import re
from contextlib import ExitStack
from hashlib import sha256

import psutil
import pytest
import requests

from tests.features.kits.held import assert_counted, held_match, throw_rock
from tests.features.kits.players import Players
from tests.features.kits.probes import ORDERS, PROBES, line_of
from tests.features.kits.scripted import ScriptedArena, ScriptedMatch
from tests.support.connected import start_match
from tests.support.server import Arena

SCRIPTED = ("python", "javascript", "ruby")
TRANSPORTS = ("websocket", "polling")
KITS = [(language, way) for language in PROBES for way in (*TRANSPORTS, "listening", "file")]
EDITORS = [pytest.param((language, "editor"), marks=pytest.mark.browser) for language in SCRIPTED[:2]]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Arena(tmp_path_factory.mktemp("conformance") / "home") as arena:
        yield arena.start()


@pytest.fixture(scope="module")
def players(server, tmp_path_factory):
    players = Players(server, tmp_path_factory.mktemp("players"))
    with players.running:
        yield players


@pytest.fixture(scope="class", params=[*KITS, ("python", "relay"), *EDITORS], ids="-".join)
def bot(request, players):
    language, way = request.param
    with ExitStack() as stack:
        if way in TRANSPORTS:
            yield players.connecting(language, way)
        elif way == "listening":
            yield players.listening(language)
        elif way == "editor":
            yield players.editor(language, stack, request.getfixturevalue("browser"))
        else:
            yield getattr(players, way)(language, stack)


def holds_many(bot):
    """A file that uses its memory plays one match at a time."""
    return bot.way in (*TRANSPORTS, "editor")


def can_outlast_an_exit(bot):
    """Go cannot, a Java file leaves it to the arena, and a browser has no exit."""
    return bot.language != "go" and (bot.language, bot.way) not in [
        ("java", "file"),
        ("javascript", "editor"),
    ]


def one_round(server, bot, order, deadline=60):
    """Returns the path of a match in which the bot obeyed this order."""
    settings = {"max_rounds": 1, "dynamite_count": ORDERS[order], "deadline": deadline}
    path = start_match(server, "dynamite", bot.player, "house:rock", **settings)
    server.until_ended(path)
    return path.partition("?")[0]


def owners_view(server, path):
    return server.request("GET", path, token=server.token).json()


@pytest.fixture
def bystander(server, players, bot):
    """Another match of the same bot, which must not notice the test: open meanwhile if it can be, or else after."""
    with ExitStack() as stack:
        if holds_many(bot):
            path, rock = held_match(server, players.new_bot, bot, stack)
            yield
            for _ in range(5):
                throw_rock(rock)
        else:
            yield
            path = start_match(server, "dynamite", bot.player, "house:rock", max_rounds=6, deadline=60)
        assert_counted(server, path, 6)


class TestEveryPlayer:
    def test_matches_share_only_the_memory(self, server, bot):
        def begun():
            return [int(number) for number in re.findall(r"begun (\d+)", bot.program.output)]

        before = max(begun(), default=0)
        paths = [
            start_match(server, "dynamite", bot.player, "house:rock", max_rounds=6, deadline=60)
            for _ in range(2)
        ]
        for path in paths:
            assert_counted(server, path, 6)
        bot.program.says(rf"begun {before + 2}\b")

    def test_an_error_an_exit_a_long_move_or_an_endless_loop_is_one_fault(self, server, bot, bystander):
        for order in ["raise", "exit"] if can_outlast_an_exit(bot) else ["raise"]:
            [fault] = owners_view(server, one_round(server, bot, order) + "/faults")
            assert f", line {line_of(bot.source, bot.language, order)}: " in fault["reply"]
        assert len(owners_view(server, one_round(server, bot, "long") + "/faults")) == 1
        [fault] = owners_view(server, one_round(server, bot, "loop", deadline=1) + "/faults")
        assert fault["round"] == 1
        if bot.way != "file":
            bot.program.says(rf"(?:line |:){line_of(bot.source, bot.language, 'loop')}\b")

    def test_what_it_prints_is_kept_with_the_round(self, server, bot):
        printed = owners_view(server, one_round(server, bot, "print") + "/printed")
        if bot.way in ("listening", "relay"):
            assert printed == []
        else:
            [kept] = printed
            assert kept["round"] == 1 and re.fullmatch(r"é+( the end)?\nbegun \d+\n", kept["text"])
        if bot.way != "file":  # `arena connect` shows only its first lines.
            bot.program.says("[é?]{500}")


@pytest.mark.parametrize(
    "bot", [*((language, "websocket") for language in SCRIPTED), EDITORS[0]], ids="-".join, indirect=True
)
def test_a_seed_belongs_to_one_match(server, players, bot):
    with ExitStack() as stack:
        held = [
            held_match(server, players.new_bot, bot, stack, dynamite_count=ORDERS["seed"]) for _ in range(2)
        ]
        for _, rock in held * 5:
            throw_rock(rock)
        first, second = (
            [each["moves"][0] for each in server.until_ended(path)["rounds"]] for path, _ in held
        )
    assert first == second and len(set(first)) > 1 and "WATERBOMB" not in first


@pytest.fixture(scope="class", params=[way for way in KITS if way[1] in TRANSPORTS], ids="-".join)
def wire(request, players):
    with ScriptedArena() as arena:
        arena.bot = players.connecting(*request.param, arena)
        yield arena


def move_of(wire, *messages):
    wire.send(*messages)
    return wire.answer()["move"]


class TestEveryKitThatConnects:
    def test_it_names_itself_and_masks_its_frames(self, wire):
        match = ScriptedMatch()
        assert move_of(wire, match.start(), match.turn()) == "DYNAMITE"
        assert wire.agents == {"ArenaKit/1"}
        assert len(wire.masks) > 1 or wire.bot.way == "polling"

    def test_while_it_thinks_it_shows_life_and_sends_earlier_answers(self, wire, players):
        go = players.file_of(wire.bot.language, "connecting").with_name("go")
        go.unlink(missing_ok=True)
        quick, slow = ScriptedMatch(), ScriptedMatch(ORDERS["wait"])
        assert move_of(wire, quick.start(), slow.start(), quick.turn(), slow.turn()) == "DYNAMITE"
        wire.signs_of_life.queue.clear()
        wire.ping()
        assert wire.signs_of_life.get(timeout=30)
        go.touch()
        assert wire.answer()["type"] == "move"

    def test_it_abandons_an_overdue_move_and_answers_in_order(self, wire):
        stuck, other = ScriptedMatch(ORDERS["loop"]), ScriptedMatch()
        messages = [stuck.start(), other.start(), stuck.turn(deadline=0.3), other.turn()]
        wire.send(*messages)
        failed, moved = wire.answer(), wire.answer()
        assert [failed["id"], moved["id"]] == [message["id"] for message in messages[2:]]
        assert f", line {line_of(wire.bot.source, wire.bot.language, 'loop')}: " in failed["message"]
        assert "endless loop" in failed["printed"] and moved["move"] == "DYNAMITE"

    def test_it_sends_the_end_of_what_was_printed_and_keeps_frames_small(self, wire):
        matches = [ScriptedMatch(ORDERS["print"]) for _ in range(20)]
        wire.send(*(message for match in matches for message in (match.start(), match.turn())))
        for _ in matches:
            printed = wire.answer()["printed"]
            assert len(printed) == 2000 and re.fullmatch(r"é+ the end\nbegun \d+\n", printed)

    def test_it_takes_up_a_match_with_its_variables_and_repeats_an_answer(self, wire):
        match = ScriptedMatch()
        messages = [match.start(), *(match.result("DYNAMITE") for _ in range(3)), match.turn()]
        assert move_of(wire, *messages) == move_of(wire, *messages) == "PAPER"
        wire.send(match.result("PAPER"), turn := match.turn())
        assert wire.answer() == {"type": "move", "id": turn["id"], "move": "PAPER"}


@pytest.fixture(scope="class", params=SCRIPTED)
def script(request, players):
    with ScriptedArena() as arena:
        arena.bot = players.connecting(request.param, "websocket", arena)
        arena.file = players.file_of(request.param, "connecting")
        yield arena


class TestEveryKitThatLoadsItsCodeAfresh:
    def test_a_helper_that_the_function_imports_belongs_to_one_match(self, script):
        matches = [ScriptedMatch(ORDERS["helper"]) for _ in range(2)]
        script.send(*(match.start() for match in matches))
        assert [move_of(script, match.turn()) for match in matches * 3] == [1, 1, 2, 2, 3, 3]

    def test_a_saved_edit_counts_from_the_next_match_unless_it_is_broken(self, script):
        old, new, later = ScriptedMatch(), ScriptedMatch(), ScriptedMatch()
        assert move_of(script, old.start(), old.turn()) == "DYNAMITE"
        try:
            script.file.write_text(re.sub(r'(\?|else) "DYNAMITE"', r'\1 "ROCK"', script.bot.source))
            assert move_of(script, new.start(), new.turn()) == "ROCK"
            assert move_of(script, old.result("DYNAMITE"), old.turn()) == "DYNAMITE"
            script.file.write_text(")" + script.bot.source)
            assert move_of(script, later.start(), later.turn()) == "ROCK"
            script.bot.program.says("Your edit does not load")
        finally:
            script.file.write_text(script.bot.source)

    def test_it_reports_the_hash_of_a_saved_edit(self, script):
        try:
            script.file.write_text(f"\n{script.bot.source}")
            saved = sha256(script.file.read_bytes()).hexdigest()
            assert saved in (script.code_hashes.get(timeout=30) for _ in range(5))
        finally:
            script.file.write_text(script.bot.source)

    def test_finished_matches_are_freed(self, script):
        table = {
            "python": 'table = b"x" * 30_000_000',
            "javascript": "const table = Buffer.alloc(30e6, 1); globalThis.last = () => table;",
            "ruby": 'TABLE = "x" * 30_000_000',
        }[script.bot.language]
        process = psutil.Process(script.bot.program.process.pid)
        before = process.memory_info().rss
        script.file.write_text(f"{table}\n{script.bot.source}")
        try:
            for match in [ScriptedMatch() for _ in range(20)]:
                assert move_of(script, match.start(), match.turn(), match.end()) == "DYNAMITE"
        finally:
            script.file.write_text(script.bot.source)
        assert process.memory_info().rss - before < 400_000_000


def test_every_kit_notices_a_dead_link_and_resumes_its_matches_with_their_variables(server, players):
    bots = [players.connecting(language, "websocket") for language in PROBES]
    with ExitStack() as stack:
        held = [held_match(server, players.new_bot, bot, stack) for bot in bots]
        printed = [len(bot.program.output) for bot in bots]
        for language in PROBES:
            players.link(language).go_dead()
        for _ in range(5):
            for _, rock in held:
                throw_rock(rock)
        for path, _ in held:
            assert_counted(server, path, 6)
    for bot, before in zip(bots, printed, strict=True):
        since = bot.program.output[before:]
        assert re.search("(?s)No arena.*Reached the arena again", since)


@pytest.mark.parametrize("language", PROBES)
def test_every_kit_gives_the_hash_of_its_file(players, language):
    ping = requests.get(f"{players.listening(language).player}/ping", proxies={"http": ""}, timeout=60).json()
    assert ping["sha256"] == sha256(players.file_of(language, "listening").read_bytes()).hexdigest()
    if language not in SCRIPTED:  # The others report on each save, and not on each connection.
        with ScriptedArena() as arena:
            players.connecting(language, "websocket", arena)
            source = players.file_of(language, "connecting").read_bytes()
            assert arena.code_hashes.get(timeout=60) == sha256(source).hexdigest()


def test_every_kit_stops_when_its_token_is_revoked(server, players):
    programs = [players.connecting(language, "websocket").program for language in PROBES]
    server.python("from arena.core.accounts.models import Token\nToken.objects.exclude(bot=None).delete()")
    for program in programs:
        program.says("(?s)revoked.*get the kit again")
        assert program.process.wait(60) != 0
