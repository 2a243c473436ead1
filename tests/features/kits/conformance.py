"""What holds for an author's function however it plays: as a kit in any language, a file, in the editor or relayed.

`test_conformance.py` and `test_connecting.py` share the ways between them, so that two workers can run them.
"""

import re
from contextlib import ExitStack

import pytest

from tests.features.kits.held import assert_counted, held_match, throw_rock
from tests.features.kits.players import Players
from tests.features.kits.probes import ORDERS, line_of
from tests.support.connected import start_match
from tests.support.server import Arena

SCRIPTED = ("python", "javascript", "ruby")
TRANSPORTS = ("websocket", "polling")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Arena(tmp_path_factory.mktemp("conformance") / "home") as arena:
        yield arena.start()


@pytest.fixture(scope="module")
def players(server, tmp_path_factory):
    players = Players(server, tmp_path_factory.mktemp("players"))
    with players.running:
        yield players


@pytest.fixture(scope="class")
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


class EveryPlayer:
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


def assert_a_seed_belongs_to_one_match(server, players, bot):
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
