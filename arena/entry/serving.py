"""Runs the whole arena: the site in this process, and the workers beside it."""

import contextlib
import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from typing import NoReturn

from django.conf import settings
from django.urls import get_resolver

from arena.base.database_file import complete_database_file, server_lock
from arena.base.signals import server_started
from arena.base.web.addresses import local_url
from arena.base.web.server import LOOP, WebServer
from arena.entry.supervisor import end_leases_of_earlier_workers, worker_pool


def serve(host: str, port: int, workers: int, on_listening: Callable[[int], None]) -> NoReturn:
    """Ends the process on Ctrl-C, on SIGTERM, or when its terminal is closed."""
    from arena.entry.asgi import application

    def started(actual_port: int) -> None:
        get_resolver().url_patterns  # noqa: B018  (loads the pages now, and not in the first request)
        # Keeps the garbage collector from walking all loaded code again and again, which stalls a page by 60 ms.
        gc.freeze()
        on_listening(actual_port)
        threading.Thread(target=server_started.send_robust, args=(WebServer,), daemon=True).start()

    # Under `nohup` the signal is ignored, and stays so.
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:
        signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))
    with _sole_server(), worker_pool(LOOP, workers):
        WebServer(application, host, port, started).run()
    complete_database_file()
    _exit_without_waiting_for_threads()


@contextlib.contextmanager
def _sole_server() -> Iterator[None]:
    """Without Redis, two servers on the same data would not hear each other."""
    if settings.REDIS_URL:
        yield
        return
    taken = f"An arena is already running on this data, at {local_url()}. For a second one, set ARENA_HOME."
    with server_lock(taken):
        end_leases_of_earlier_workers()
        yield


def _exit_without_waiting_for_threads() -> NoReturn:
    """A normal exit waits for each request's thread, and that may be waiting for the stopped event loop."""
    with contextlib.suppress(OSError):
        sys.stdout.flush()
    os._exit(0)
