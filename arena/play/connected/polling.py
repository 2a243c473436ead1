"""`POST /poll/bot`: the same messages by long-polling.

The cursor names the session, counts its replies, and holds the last message of each match and the tournaments that
were announced. So a reply that was lost is sent again, and a process that has never seen the session takes it up.
"""

import asyncio
import re
from time import monotonic
from urllib.parse import parse_qsl

from arena.base import limits
from arena.base.web.gate import Receive, Scope, Send, turn_away
from arena.play.connected import messages, players
from arena.play.connected.connection import Connection, new_connection_id
from arena.play.connected.messages import Dismissal

SECONDS_TO_HOLD_A_POLL = 20
SECONDS_BETWEEN_POLLS = 5
SECONDS_TO_THINK = 60
# Proxies allow a header 4 KB. The other matches are resent from their start if the session moves.
IDS_IN_A_CURSOR = 200
CURSOR = re.compile(r"([0-9a-f]{20})-([0-9]{1,12})-([^-]*)((?:-[0-9]{1,18})*)")

_sessions: dict[tuple[str, str], "Session"] = {}


class Session:
    def __init__(self, token: str, connection: Connection, replies: int) -> None:
        self.connection = connection
        self.replies = replies
        self.last_reply: tuple[list[str], str] | None = None
        self.idle_since: float | None = None
        """Of a reply that left nothing to think about, so that the next poll times the network alone."""
        self._key = token, connection.id
        self._poll: asyncio.Future[bool] | None = None
        self._expiry: asyncio.TimerHandle | None = None
        _sessions[self._key] = self

    def close(self) -> None:
        if _sessions.get(self._key) is self:
            del _sessions[self._key]
        players.leave(self.connection)

    async def poll(self, receive: Receive, *, wait: bool) -> tuple[list[str], str] | None:
        """The next messages and cursor, or `None` if the client hung up or has polled again meanwhile."""
        if self._expiry:
            self._expiry.cancel()
        if self._poll:
            self.connection.spend()
            _settle(self._poll, False)
        if not wait or self.connection.news.is_set():
            self._poll = None
            return self._reply()
        loop = asyncio.get_running_loop()
        poll = self._poll = loop.create_future()
        news, hang_up = asyncio.create_task(self.connection.news.wait()), asyncio.ensure_future(receive())
        news.add_done_callback(lambda _: _settle(poll, True))
        hang_up.add_done_callback(lambda _: _settle(poll, False))
        timeout = loop.call_later(SECONDS_TO_HOLD_A_POLL, _settle, poll, True)
        try:
            answerable = await poll
        finally:
            for waiter in (news, hang_up, timeout):
                waiter.cancel()
        if self._poll is not poll:
            return None
        self._poll = None
        if not answerable:
            self.close()
            return None
        return self._reply()

    def _reply(self) -> tuple[list[str], str]:
        connection = self.connection
        self.replies += 1
        last_ids = ",".join(connection.player.last_ids()[:IDS_IN_A_CURSOR])
        cursor = "-".join(map(str, (connection.id, self.replies, last_ids, *connection.invited_to)))
        self.last_reply = connection.take(), cursor
        owes = connection.player.queue.sent
        self.idle_since = None if owes else monotonic()
        patience = SECONDS_TO_THINK if owes else SECONDS_BETWEEN_POLLS
        self._expiry = asyncio.get_running_loop().call_later(patience, self.close)
        return self.last_reply


async def serve_poll(scope: Scope, receive: Receive, send: Send) -> None:
    if scope["method"] != "POST":
        await turn_away(scope, receive, send, 405, "Bots poll with POST: see the page on distributed play.")
        return
    body = await _read_body(receive)
    if body is None:
        return
    try:
        reply = await _handle_poll(scope, body, receive)
    except Dismissal as dismissal:
        await _respond(send, 429 if dismissal.retry else 200, [dismissal.text], "")
    else:
        await _respond(send, 200 if reply else 409, *(reply or ([], "")))


async def _handle_poll(scope: Scope, body: bytes, receive: Receive) -> tuple[list[str], str] | None:
    headers = dict(scope["headers"])
    token = headers.get(b"authorization", b"").decode("latin-1").strip().rpartition(" ")[2]
    cursor = CURSOR.fullmatch(headers.get(b"arena-cursor", b"").decode("latin-1"))
    session_id, replies = (cursor[1], int(cursor[2])) if cursor else (new_connection_id(), 0)
    query = dict(parse_qsl(scope["query_string"].decode("latin-1")))
    session = _sessions.get((token, session_id))
    if session and session.connection.dismissal:
        session.close()
        if not session.connection.dismissal.retry:
            raise session.connection.dismissal
        session = None
    if session and session.replies == replies + 1 and session.last_reply and session.connection.spend():
        return session.last_reply
    known = session is not None and session.replies == replies
    if session is None or not known:
        messages.check_version(query.get("version"))
        capacity = messages.read_capacity(query.get("capacity"))
        identity = await players.admit(token, scope["client"][0], counted=cursor is None)
        after = messages.read_last_ids(cursor[3].split(",") if cursor else None)
        joined = players.join(identity, scope["client"][0], session_id, capacity, after, replies)
        session = Session(token, joined, replies)
        session.connection.invited_to = set(map(int, cursor[4].split("-")[1:])) if cursor else set()
    connection = session.connection
    connection.showed_life = connection.polls = True
    if session.idle_since:
        connection.note_round_trip(monotonic() - session.idle_since)
        session.idle_since = None
    if cursor is None:
        players.welcome(connection)
    if len(body) > (limits.SOCKET_MESSAGE_BYTES if connection.capacity else limits.BOT_MESSAGE_BYTES):
        connection.refuse_too_large()
        connection.spend()
    elif lines := messages.split(body):
        connection.hear(lines)
    elif query.get("wait") == "0" and not connection.news.is_set():
        connection.spend()
    if not known:
        # After the answers, so that no line asks again for one of them.
        connection.player.ask_for_missed()
    reply = await session.poll(receive, wait=query.get("wait") != "0")
    if reply and connection.dismissal:
        session.close()
        raise connection.dismissal
    return reply


async def _read_body(receive: Receive) -> bytes | None:
    """Cut off just past the limit. `None` if the client hung up."""
    body = bytearray()
    while (event := await receive())["type"] == "http.request":
        body += event.get("body", b"")[: limits.SOCKET_MESSAGE_BYTES + 1 - len(body)]
        if not event.get("more_body"):
            return bytes(body)
    return None


async def _respond(send: Send, status: int, texts: list[str], cursor: str) -> None:
    body = "".join(f"{text}\n" for text in texts).encode()
    headers = [
        (b"content-type", b"application/x-ndjson; charset=utf-8"),
        (b"content-length", b"%d" % len(body)),
        (b"cache-control", b"no-store"),
        (b"arena-cursor", cursor.encode() or b"none"),
    ]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": body})


def _settle(poll: asyncio.Future[bool], answerable: bool) -> None:
    if not poll.done():
        poll.set_result(answerable)
