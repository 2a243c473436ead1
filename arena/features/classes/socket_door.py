"""The door for websockets. It also closes the open sockets of those who may no longer come in."""

import asyncio
import io
from collections.abc import Awaitable, Callable, Iterable
from typing import Any, cast

from django.contrib.auth.middleware import AuthenticationMiddleware
from django.contrib.sessions.middleware import SessionMiddleware
from django.core.handlers.asgi import ASGIRequest
from django.http import HttpResponse

from arena.base import bus
from arena.base.bus.feeds import Topic
from arena.base.bus.messages import BusReconnected, Changed
from arena.base.database import in_thread
from arena.base.web.gate import Receive, Scope, Send, turn_away
from arena.base.web.request import Request
from arena.core.accounts.middleware import identify
from arena.core.bots import policy
from arena.core.bots.models import Bot
from arena.core.events.models import Room, Student
from arena.features.classes import door
from games.errors import Refusal

# A bot's socket says nothing until it has a token, and getting one takes the code.
BOT_SOCKET = "/ws/bot"


class SocketDoor:
    def __init__(self, application: Callable[[Scope, Receive, Send], Awaitable[None]]) -> None:
        self._application = application
        self._open: dict[asyncio.Task[None], Scope] = {}
        self._terms: object = None
        """What the open sockets were last checked against."""
        bus.subscribe(Changed, lambda it: self._recheck_soon() if Topic.ROOM in it.topics else None)
        bus.subscribe(BusReconnected, lambda _: self._recheck_soon())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["path"] == BOT_SOCKET:
            return await self._application(scope, receive, send)
        serving = asyncio.create_task(self._serve(scope, receive, send))
        self._open[serving] = scope
        try:
            await serving
        except asyncio.CancelledError:
            if serving in self._open:
                raise
            await send({"type": "websocket.close"})
        finally:
            self._open.pop(serving, None)

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        [may_enter] = await in_thread(_may_enter, [scope])
        await (self._application if may_enter else turn_away)(scope, receive, send)

    def _recheck_soon(self) -> None:
        if self._open:
            self._rechecking = asyncio.create_task(self._recheck())
        else:
            self._terms = None

    async def _recheck(self) -> None:
        terms = await in_thread(_terms_of_entry)
        if terms != self._terms:
            self._terms, sockets = terms, dict(self._open)
            for serving, may_stay in zip(sockets, await in_thread(_may_enter, sockets.values()), strict=True):
                if not may_stay and serving in self._open:
                    del self._open[serving]
                    serving.cancel()


def _terms_of_entry() -> object:
    """All that the organiser can change about who may come in. It is far quicker to read than to check everyone."""
    room, links = Room.get(), Student.objects.filter(banned=False).values_list("secret", flat=True)
    banned = Bot.objects.filter(policy.BANNED).values_list("pk", flat=True)
    return room.door_code and (room.door_code, room.event_id, set(links), set(banned))


def _may_enter(scopes: Iterable[Scope]) -> list[bool]:
    room = Room.get()
    return [not room.door_code or _passes(scope, room) for scope in scopes]


def _passes(scope: Scope, room: Room) -> bool:
    request = cast(Request, ASGIRequest({**scope, "method": "GET"}, io.BytesIO()))
    middleware: Any
    for middleware in (SessionMiddleware, AuthenticationMiddleware):
        middleware(lambda _: HttpResponse()).process_request(request)
    try:
        request.actor = identify(request)
        door.check(request, room)
    except Refusal:
        return False
    return True
