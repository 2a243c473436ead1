"""The door for websockets. It also closes the open sockets of those who may no longer come in."""

import asyncio
import io
from collections.abc import Awaitable, Callable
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
        self._inside: dict[asyncio.Future[None], Scope] = {}
        self._terms: object = None
        """What the open sockets were last checked against."""
        self._looks: set[asyncio.Task[None]] = set()
        bus.subscribe(Changed, lambda it: self._look_again_soon() if Topic.ROOM in it.topics else None)
        bus.subscribe(BusReconnected, lambda _: self._look_again_soon())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["path"] == BOT_SOCKET:
            await self._application(scope, receive, send)
            return
        if await in_thread(_shut_out, [scope]):
            await turn_away(scope, receive, send)
            return
        serving = asyncio.ensure_future(self._application(scope, receive, send))
        self._inside[serving] = scope
        try:
            await serving
        except asyncio.CancelledError:
            if serving in self._inside:
                raise
            await send({"type": "websocket.close"})
        finally:
            self._inside.pop(serving, None)

    def _look_again_soon(self) -> None:
        if self._inside:
            look = next(iter(self._inside)).get_loop().create_task(self._look_again())
            self._looks.add(look)
            look.add_done_callback(self._looks.discard)
        else:
            self._terms = None

    async def _look_again(self) -> None:
        terms = await in_thread(_terms_of_entry)
        if terms != self._terms:
            self._terms, inside = terms, list(self._inside.items())
            for number in await in_thread(_shut_out, [scope for _, scope in inside]):
                self._inside.pop(inside[number][0], None)
                inside[number][0].cancel()


def _terms_of_entry() -> object:
    """All that the organiser can change about who may come in. It is far quicker to read than to check everyone."""
    room, links = Room.get(), Student.objects.filter(banned=False).values_list("secret", flat=True)
    banned = Bot.objects.filter(policy.BANNED).values_list("pk", flat=True)
    return room.door_code and (room.door_code, room.event_id, set(links), set(banned))


def _shut_out(scopes: list[Scope]) -> list[int]:
    """The positions of those that may not come in."""
    room = Room.get()
    return [number for number, scope in enumerate(scopes) if room.door_code and not _may_enter(scope, room)]


def _may_enter(scope: Scope, room: Room) -> bool:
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
