import json
import sys
from pathlib import Path

import pytest

from tests.access.awkward import CORE, RAW_REPLY
from tests.access.world import World, build
from tests.support import processes
from tests.support.bots import SocketBot, on_moves, reply
from tests.support.server import Arena

BUILD = """
from arena.entry.boot import boot
boot(site=True)
from tests.access.world import build
print(build(*{urls!r}).as_json())
"""


@pytest.fixture(scope="module")
def urls():
    """Each at an address of its own, by which a leak is recognised."""
    with SocketBot(lambda request: reply(), "127.0.0.202") as absent:
        pass
    with (
        SocketBot(on_moves(lambda request: reply(f"{RAW_REPLY} {CORE}".encode())), "127.0.0.201") as babbler,
        SocketBot(lambda request: reply(), "127.0.0.203") as listener,
    ):
        yield babbler.url, absent.url, listener.url


@pytest.fixture
def world(database, urls):
    """In the test's own process, where nothing moves unless a request moves it."""
    return build(*urls)


@pytest.fixture(scope="module")
def served(tmp_path_factory, urls):
    """A real server, and the same world on it."""
    with Arena(tmp_path_factory.mktemp("served") / "home") as arena:
        command = [sys.executable, "-c", BUILD.format(urls=urls)]
        built = processes.run(command, arena.environment, folder=Path(__file__).parents[2])
        assert built.returncode == 0, built.stderr
        world = World(**json.loads(built.stdout))
        yield arena.start(), world
