"""Play matches for an arena that is served elsewhere. It needs DATABASE_URL and REDIS_URL."""

import asyncio
import os
import signal

from arena.entry.cli.arguments import Arguments, Parser
from arena.entry.supervisor import worker_pool
from games.errors import Refusal


def describe(parser: Parser) -> None:
    parser.add_workers()


def run(args: Arguments) -> None:
    if missing := [name for name in ("DATABASE_URL", "REDIS_URL") if not os.environ.get(name)]:
        raise Refusal(f"Set {' and '.join(missing)} as on the server. `arena serve` has workers of its own.")
    loop = asyncio.new_event_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(loop.stop))
    with worker_pool(loop, args.workers):
        print(f"Playing matches on {args.workers} worker(s). Ctrl-C stops them.", flush=True)
        loop.run_forever()
