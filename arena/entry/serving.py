"""Runs the whole arena: the site in this process, and the workers beside it."""

import contextlib
import gc
import threading
from collections.abc import Callable, Iterator

from django.conf import settings
from django.urls import get_resolver
from filelock import FileLock, Timeout

from arena.base.home import home
from arena.base.signals import server_started
from arena.base.web.addresses import local_url
from arena.base.web.server import LOOP, WebServer
from arena.entry.supervisor import end_leases_of_earlier_workers
from arena.entry.worker_pool import worker_pool
from games.errors import Refusal


def serve(host: str, port: int, workers: int, on_listening: Callable[[int], None]) -> None:
    """Returns on Ctrl-C or SIGTERM, with the workers stopped."""
    from arena.entry.asgi import application

    def started(actual_port: int) -> None:
        get_resolver().url_patterns  # noqa: B018  (loads the pages now, and not in the first request)
        # Keeps the garbage collector from walking all loaded code again and again, which stalls a page by 60 ms.
        gc.freeze()
        on_listening(actual_port)
        threading.Thread(target=server_started.send_robust, args=(WebServer,), daemon=True).start()

    with _sole_server(), worker_pool(LOOP, workers):
        WebServer(application, host, port, started).run()


@contextlib.contextmanager
def _sole_server() -> Iterator[None]:
    """Without Redis, two servers on the same data would not hear each other."""
    if settings.REDIS_URL:
        yield
        return
    lock = FileLock(home() / "server.lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise Refusal(
            f"An arena is already running on this data, at {local_url()}. For a second one, set ARENA_HOME."
        ) from None
    try:
        end_leases_of_earlier_workers()
        yield
    finally:
        lock.release()
