"""Play matches for an arena that is served elsewhere. It needs DATABASE_URL and REDIS_URL."""

import argparse
import os
import signal

from arena.entry.cli import arguments
from games.errors import Refusal


def describe(parser: argparse.ArgumentParser) -> None:
    arguments.add_workers(parser)


def run(args: argparse.Namespace) -> None:
    import asyncio

    from arena.entry.boot import boot

    if missing := [name for name in ("DATABASE_URL", "REDIS_URL") if not os.environ.get(name)]:
        raise Refusal(
            f"Set {' and '.join(missing)} as on the server. `arena serve` starts workers of its own."
        )
    boot()
    from arena.entry.supervisor import worker_pool

    loop = asyncio.new_event_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(loop.stop))
    with worker_pool(loop, args.workers):
        print(f"Playing matches on {args.workers} worker(s). Ctrl-C stops them.", flush=True)
        loop.run_forever()
