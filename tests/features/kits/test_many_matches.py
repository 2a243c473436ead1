"""Kits that connect out play all their matches at once, over either transport, and through a dead link."""

from contextlib import ExitStack

import pytest

from tests.features.kits.counting import EDITS, counting
from tests.features.kits.held import assert_counted, held_match, throw_rock
from tests.support.blocking_link import Link
from tests.support.connected import SocketClient, enroller, run_kit, start_match
from tests.support.server import Arena, wait_for


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Arena(tmp_path_factory.mktemp("many") / "home") as arena:
        yield arena.start()


@pytest.fixture(scope="module")
def new_bot(server):
    return enroller(server)


@pytest.mark.parametrize("websockets", [True, False], ids=["websocket", "long-polling"])
@pytest.mark.parametrize("language", EDITS)
def test_matches_at_once_share_only_the_memory(server, new_bot, tmp_path, language, websockets):
    bot = new_bot("dynamite")
    with ExitStack() as stack:
        link = stack.enter_context(Link(server, websockets=websockets))
        kit = stack.enter_context(
            run_kit(tmp_path, "dynamite", language, arena=link, token=bot.token, edit=counting(language))
        )
        kit.says("Connected as")
        held = [held_match(server, new_bot, bot, stack) for _ in range(2)]
        quick = [
            start_match(server, "dynamite", bot.player, "house:rock", max_rounds=40, deadline=120)
            for _ in range(4)
        ]
        for path in quick:
            assert_counted(server, path, 40)
        for _ in range(5):
            for _, client in held:
                throw_rock(client)
        for path, _ in held:
            assert_counted(server, path, 6)
        kit.says("begun 6")
        assert bool(link.polls) != websockets and "No arena" not in kit.output


def test_every_kit_notices_a_dead_link_and_resumes_its_matches_with_their_variables(
    server, new_bot, tmp_path
):
    with ExitStack() as stack:
        link = stack.enter_context(Link(server))
        bots = {language: new_bot("dynamite") for language in EDITS}
        kits = [
            stack.enter_context(
                run_kit(tmp_path / name, "dynamite", name, arena=link, token=bot.token, edit=counting(name))
            )
            for name, bot in bots.items()
        ]
        for kit in kits:
            kit.says("Connected as")
        held = [held_match(server, new_bot, bot, stack) for bot in bots.values() for _ in range(2)]
        link.go_dead()
        for _ in range(5):
            for _, client in held:
                throw_rock(client)
        for path, _ in held:
            assert_counted(server, path, 6)
        for kit in kits:
            kit.says("(?s)No arena.*Reached the arena again")
            assert "begun 3" not in kit.output


@pytest.mark.parametrize("language", EDITS)
def test_a_kit_that_takes_up_a_match_gets_its_variables_back(server, new_bot, tmp_path, language):
    bot = new_bot("dynamite")
    rock = new_bot("dynamite")
    with (
        SocketClient(server, bot.token) as earlier,
        SocketClient(server, rock.token) as other,
        ExitStack() as stack,
    ):
        path = start_match(server, "dynamite", bot.player, rock.player, max_rounds=6, deadline=120)
        earlier.answer(earlier.until("start"))
        other.answer(other.first_turn(), "ROCK")
        earlier.answer(earlier.expect("turn"), "DYNAMITE")
        earlier.expect("result")
        stack.enter_context(
            run_kit(tmp_path, "dynamite", language, arena=server, token=bot.token, edit=counting(language))
        )
        other.expect("result")
        for _ in range(5):
            throw_rock(other)
        assert_counted(server, path, 6)


def test_one_line_makes_a_kit_play_one_match_at_a_time(server, new_bot, tmp_path):
    def edit(source):
        return counting("python")(source).replace("MATCHES_AT_ONCE = 100", "MATCHES_AT_ONCE = 1")

    bot = new_bot("dynamite")
    with (
        run_kit(tmp_path, "dynamite", "python", arena=server, token=bot.token, edit=edit) as kit,
        ExitStack() as stack,
    ):
        kit.says("Connected as")
        _, client = held_match(server, new_bot, bot, stack)
        second = start_match(server, "dynamite", bot.player, "house:rock", max_rounds=5, deadline=60)
        for _ in range(4):
            throw_rock(client)
            assert server.get(second)["status"] == "queued"
        throw_rock(client)
        assert_counted(server, second, 5)


def test_a_python_kits_own_modules_are_loaded_afresh_too(server, new_bot, tmp_path):
    (tmp_path / "stock.py").write_text("left = ['DYNAMITE'] * 3")

    def edit(source):
        source = source.replace("import random", "import stock")
        return source.replace("random.choice(MOVES)", "stock.left.pop() if stock.left else 'PAPER'")

    bot = new_bot("dynamite")
    with run_kit(tmp_path, "dynamite", "python", arena=server, token=bot.token, edit=edit) as kit:
        kit.says("Connected as")
        wait_for(lambda: any(each["online"] for each in server.get("/api/bots") if each["name"] == bot.name))
        for _ in range(2):
            assert_counted(server, start_match(server, "dynamite", bot.player, "house:rock", max_rounds=5), 5)
