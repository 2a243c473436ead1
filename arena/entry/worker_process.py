"""A worker's process. It lives as long as its socket to the supervisor, so it never outlives the server."""

import gc
import signal
import socket

from arena.base import bus
from arena.entry.boot import setup


class Link:
    def __init__(self, supervisor: socket.socket) -> None:
        self.gone = False
        self._socket = supervisor
        self._reader = bus.LineReader()

    def send(self, line: bytes) -> None:
        try:
            self._socket.sendall(line)
        except OSError:
            self.gone = True

    def receive(self) -> None:
        try:
            data = self._socket.recv(256 * 1024)
        except OSError:
            data = b""
        self.gone = self.gone or not data
        bus.deliver_together(self._reader.whole_lines(data))


def main(supervisor: socket.socket, holder: str) -> None:
    # Ctrl-C and a closed terminal reach the whole process group. The supervisor decides how its workers stop.
    for name in ("SIGINT", "SIGHUP", "SIGBREAK"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.SIG_IGN)
    supervisor.setblocking(True)
    link = Link(supervisor)
    signal.signal(signal.SIGTERM, lambda number, frame: setattr(link, "gone", True))
    setup()
    from arena.play.workers.worker import work

    gc.freeze()
    bus.connect(link.send)
    work(holder, lambda worker: worker.loop.watch(supervisor, link.receive), lambda: link.gone)
