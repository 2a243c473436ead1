"""Makes requests take turns for the threads that answer them, so that no address can have them all."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from arena.base import limits
from arena.base.web.gate import Receive, Scope, Send, turn_away


@dataclass
class AddressQueue:
    """The requests of one address. As few of them run at once, a flood delays only its sender."""

    length: int = 0
    turn: asyncio.Semaphore = field(
        default_factory=lambda: asyncio.Semaphore(limits.REQUESTS_AT_ONCE_PER_ADDRESS)
    )


class FairQueue:
    def __init__(self, application: Callable[[Scope, Receive, Send], Awaitable[None]]) -> None:
        self._application = application
        self._turn = asyncio.Semaphore(limits.REQUESTS_AT_ONCE)
        self._by_address: dict[str, AddressQueue] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        ip = scope["client"][0]
        queue = self._by_address.setdefault(ip, AddressQueue())
        if queue.length >= limits.OPEN_REQUESTS_PER_ADDRESS:
            why = f"Slow down: at most {limits.OPEN_REQUESTS_PER_ADDRESS} requests from one address can wait."
            await turn_away(scope, receive, send, 429, why)
            return
        queue.length += 1
        try:
            async with queue.turn, self._turn:
                await self._application(scope, receive, send)
        finally:
            queue.length -= 1
            if not queue.length:
                del self._by_address[ip]
