import contextlib

import pytest

from arena.play.discovery import operations
from tests.support.bots import SocketBot, plays, stand_in_lan
from tests.support.waiting import wait_for


class Lan(contextlib.ExitStack):
    """Six machines, numbered from 1, which are all that a scan covers."""

    def __init__(self):
        super().__init__()
        self._start = stand_in_lan()
        self.network = f"{self._start}.0/29"

    def ip(self, machine):
        return f"{self._start}.{machine}"

    def serve(self, machine, behaviour):
        return self.enter_context(SocketBot(behaviour, self.ip(machine), 6001))

    def player(self, machine, name, **ping):
        return self.serve(machine, plays("attrition", 1, name=name, **ping))

    def scan(self):
        operations.start_scan()
        return self.await_scan()

    def await_scan(self):
        return wait_for(lambda: (state := operations.scan_state())["status"] != "scanning" and state)


@pytest.fixture
def lan(monkeypatch):
    with Lan() as lan:
        monkeypatch.setenv("ARENA_SCAN", lan.network)
        yield lan
