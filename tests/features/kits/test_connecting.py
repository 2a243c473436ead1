"""The conformance test for kits that connect out, and what holds for those alone."""

import re
from contextlib import ExitStack
from hashlib import sha256

import psutil
import pytest

from tests.features.kits import conformance
from tests.features.kits.conformance import (
    SCRIPTED,
    TRANSPORTS,
    EveryPlayer,
    assert_a_seed_belongs_to_one_match,
)
from tests.features.kits.held import assert_counted, held_match, throw_rock
from tests.features.kits.probes import ORDERS, PROBES, line_of
from tests.features.kits.scripted import ScriptedArena, ScriptedMatch

server, players, bot, bystander = (
    conformance.server,
    conformance.players,
    conformance.bot,
    conformance.bystander,
)

KITS = [(language, way) for language in PROBES for way in TRANSPORTS]


@pytest.mark.parametrize("bot", KITS, ids="-".join, indirect=True, scope="class")
class TestEveryPlayer(EveryPlayer):
    pass


@pytest.mark.parametrize(
    "bot", [(language, "websocket") for language in SCRIPTED], ids="-".join, indirect=True
)
def test_a_seed_belongs_to_one_match(server, players, bot):
    assert_a_seed_belongs_to_one_match(server, players, bot)


@pytest.fixture(scope="class", params=KITS, ids="-".join)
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


@pytest.mark.parametrize("language", [language for language in PROBES if language not in SCRIPTED])
def test_a_compiled_kit_reports_the_hash_of_its_file(players, language):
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
