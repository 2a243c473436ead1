"""All that the database has to do with the connected bots, done about once a second and never on the path of a move."""

import asyncio
import contextlib
import contextvars
import logging
import math
from collections.abc import Coroutine, Iterable, Mapping
from time import monotonic
from typing import Any

from arena.base.database import in_thread, storage_refusal
from arena.play.connected import messages, presence, tournaments
from arena.play.connected.connection import Connection
from arena.play.connected.identities import look_again
from arena.play.connected.messages import Dismissal
from games.contract import Message

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_SYNCS = 1
LEAST_SECONDS_BETWEEN_SYNCS = 0.1
SECONDS_BETWEEN_TOKEN_CHECKS = 2


class DatabaseSync:
    """Keeps presence, ends the connections of revoked tokens, and passes on tournament news. Idle without bots."""

    def __init__(self, holder: str, connections: Mapping[str, Connection]) -> None:
        self._holder = holder
        self._connections = connections
        self._tasks: set[asyncio.Task[None]] = set()
        self._woken: asyncio.Event | None = None
        self._present: dict[int, int] = {}
        """The capacity of each bot that was last recorded as connected here."""
        self._renewed_at = self._checked_at = -math.inf
        self._one_request_at_a_time = asyncio.Lock()
        self._finishes: tournaments.Finishes | None = None

    def wake(self) -> None:
        if self._woken:
            self._woken.set()
        elif self._connections:
            self._woken = asyncio.Event()
            self._spawn(self._work(self._woken))

    def take_request(self, connection: Connection, request: Message) -> None:
        self._spawn(self._answer(connection, request))

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        # In a context of its own, as it outlives the connection that began it.
        task = asyncio.create_task(work, context=contextvars.Context())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _answer(self, connection: Connection, request: Message) -> None:
        try:
            # A whole room answers an announcement at once, and must not take all the database's threads.
            async with self._one_request_at_a_time:
                connection.send(await in_thread(tournaments.answer_request, connection.identity, request))
        except Exception as error:
            logger.exception("A bot's %s failed", request["type"])
            why = str(storage_refusal(error) or "It failed.")
            connection.send(messages.refusal(request["id"], "declined", why))

    async def _work(self, woken: asyncio.Event) -> None:
        while self._connections or self._present:
            woken.clear()
            try:
                await self._sync()
            except Exception:
                logger.exception("Looking after the connected bots failed")
            await asyncio.sleep(LEAST_SECONDS_BETWEEN_SYNCS)
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(woken.wait(), SECONDS_BETWEEN_SYNCS)
        self._woken = self._finishes = None

    async def _sync(self) -> None:
        bots = {it.identity.bot_id: it for it in self._connections.values() if it.identity.bot_id}
        # Made before the bots show as online, so that no tournament of theirs can end unseen.
        self._finishes = self._finishes or await in_thread(tournaments.Finishes)
        if monotonic() - self._checked_at > SECONDS_BETWEEN_TOKEN_CHECKS:
            await self._check_tokens(bots.values())
        capacities = {bot_id: it.capacity or 1 for bot_id, it in bots.items()}
        if capacities != self._present or monotonic() - self._renewed_at > presence.SECONDS_BETWEEN_RENEWALS:
            latencies = {bot_id: it.round_trip for bot_id, it in bots.items()}
            await in_thread(presence.record_capacities, capacities)
            await in_thread(presence.record, self._holder, latencies, self._present.keys() - bots.keys())
            self._present, self._renewed_at = capacities, monotonic()
        if alive := [bot_id for bot_id, it in bots.items() if it.showed_life]:
            for bot_id in alive:
                bots[bot_id].showed_life = False
            await in_thread(presence.heard_from, alive)
        invitations = await in_thread(tournaments.invitations)
        results = await in_thread(self._finishes.since_last_look)
        for connection in bots.values():
            # A bot is invited once, so not until it is approved and may accept.
            may_enter = not connection.identity.awaits_approval
            own = [it for it in invitations if may_enter and it.concerns(connection.identity)]
            for announcement in own:
                if announcement.tournament_id not in connection.invited_to:
                    connection.send(announcement.text)
            connection.invited_to = {it.tournament_id for it in own}
            for announcement in results:
                if announcement.concerns(connection.identity):
                    connection.send(announcement.text)

    async def _check_tokens(self, connections: Iterable[Connection]) -> None:
        self._checked_at = monotonic()
        by_token = {it.identity.token_id: it for it in connections if it.identity.token_id}
        for token_id, found in (await in_thread(look_again, list(by_token))).items():
            if isinstance(found, Dismissal):
                by_token[token_id].dismiss(found)
            else:
                by_token[token_id].identity = found
