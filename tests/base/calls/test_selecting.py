import asyncio
import select
import selectors
import socket
from contextlib import ExitStack, closing

from arena.base.calls import selecting


def test_an_event_loop_hears_more_sockets_than_one_select_can_take(monkeypatch):
    real_select = select.select

    def as_on_windows(*arguments):
        assert 0 < max(map(len, arguments[:3])) <= selecting.AT_A_TIME
        return real_select(*arguments)

    monkeypatch.setattr(selecting, "AT_A_TIME", 4)
    monkeypatch.setattr(select, "select", as_on_windows)
    monkeypatch.setattr(selectors, "DefaultSelector", selectors.SelectSelector)
    selecting.let_new_loops_watch_many()
    with closing(asyncio.SelectorEventLoop()) as loop, ExitStack() as stack:
        pairs = [[stack.enter_context(end) for end in socket.socketpair()] for _ in range(15)]
        for number, (ours, theirs) in enumerate(pairs):
            ours.setblocking(False)
            loop.call_later(number / 100, theirs.send, bytes([number]))
        heard = asyncio.gather(*(loop.create_task(loop.sock_recv(ours, 1)) for ours, _ in pairs))
        assert b"".join(loop.run_until_complete(heard)) == bytes(range(15))
