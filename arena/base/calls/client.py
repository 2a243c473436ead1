"""Every HTTP request to a bot goes through here: deadlines, size caps, addresses and the names of faults.

A client makes one request at a time, over at most one connection, and never sends a request twice. It goes
to the address it was given and nowhere else: no proxy, no redirect, no other scheme. Nothing is decompressed.
"""

import errno
import math
import os
from collections.abc import Callable
from concurrent.futures import Future
from functools import lru_cache, partial

import certifi
import pycurl

from arena.base.addresses import Address, bracketed, look_up
from arena.base.calls.loop import Loop, Timer
from arena.base.calls.raw_sockets import acknowledge, peek
from games.contract import Call
from games.faults import EXCERPT_LENGTH, Failure, FaultKind

KEPT_BYTES = 64 * 1024
"""The longest reply that is read for its content."""
IGNORED_BYTES = 16 * 1024 * 1024
"""The longest reply whose content does not matter. Some bots answer each report with their whole log."""

# Headers and body that arrive this far apart in several calls in a row waited for a delayed ACK. A new connection
# avoids that, but costs a round trip, so it is a gain only where the round trip is shorter than the stall.
STALL_SECONDS = 0.03
STALLS_TO_STOP_REUSING = 3
# Some bots hang up after each reply without saying so, or send a line end after its body. The first reply, and the
# first with a body, wait this long to find that out: the next request would fail, and cannot be sent again.
SETTLING_SECONDS = 0.005
SECONDS_BETWEEN_LOOKS_AT_A_LOOK_UP = 0.005
# Servers drop idle connections after 2 s and up. A request must not cross with that on the wire.
LONGEST_IDLE_SECONDS = 1
# libcurl discards whatever follows a reply, and shows it only in its trace, which is too slow to leave on.
TRACED_CALLS = 3
FIRST_LOOK_SECONDS = 0.25
STATUS_LINE = b"HTTP/1."
# A new connection for every call can use up this machine's ports: a closed one stays taken for up to two minutes.
OUT_OF_PORTS = (errno.EADDRNOTAVAIL, errno.EADDRINUSE, errno.ENOBUFS)
SECONDS_BETWEEN_TRIES_FOR_A_PORT = 0.1
TRIES_FOR_A_PORT = 1300

OnReply = Callable[[float, bytes, Failure | None], None]
"""Takes the seconds of listening time, the body up to `KEPT_BYTES`, and any failure."""

_E_TOO_LARGE = 100
_NO_SUCH_HOST = FaultKind.NO_CONNECTION, "Its host name was not found."
_LOST = FaultKind.CONNECTION_LOST, "The connection closed before the reply was complete."
_NOT_HTTP = FaultKind.BAD_HTTP, "The reply is not valid HTTP."
_HUGE_HEADERS = FaultKind.TOO_LARGE, "The reply's headers are too large."
_TWO_REPLIES = FaultKind.BAD_HTTP, "It sent two replies to one request."
_FAULTS = {
    pycurl.E_SSL_CONNECT_ERROR: (FaultKind.NO_CONNECTION, "The TLS handshake failed."),
    pycurl.E_PEER_FAILED_VERIFICATION: (FaultKind.NO_CONNECTION, "Its TLS certificate is not trusted."),
    pycurl.E_GOT_NOTHING: _LOST,
    pycurl.E_PARTIAL_FILE: _LOST,
    pycurl.E_SEND_ERROR: _LOST,
    pycurl.E_RECV_ERROR: _LOST,
    pycurl.E_OUT_OF_MEMORY: _HUGE_HEADERS,
    _E_TOO_LARGE: _HUGE_HEADERS,
}


class Client:
    def __init__(
        self,
        loop: Loop,
        address: Address,
        deadline: float | None,
        on_reply: OnReply,
        *,
        pinned_ip: str = "",
        fresh_connections: bool = False,
        waits_for_ports: bool = False,
        seconds_left: Callable[[float], float] | None = None,
    ) -> None:
        """`seconds_left` may give a call more than its deadline. It takes the moment at which the call was sent."""
        self._seconds_left = seconds_left or (lambda sent_at: sent_at + (deadline or math.inf) - loop.now)
        self.address = address
        self.fresh_connections = False
        self.status = 0
        """Of the last reply; 0 if there was none."""
        self._loop = loop
        self._deadline = deadline
        self._on_reply = on_reply
        self._timer: Timer | None = None
        self.call = Call("", "")
        self._sent_at: float | None = None
        self._arriving = bytearray()
        self.body = b""
        self._received = self._longest = self._attempts = self._stalls = self._status_lines = 0
        self._calls_to_trace = TRACED_CALLS
        self._settled = self._settled_after_body = fresh_connections
        self._quickest = math.inf
        self._knows_its_ips = self._sent_more_than_its_reply = False
        self._pause: Timer | None = None
        self._pinned = False
        self._waits_for_ports = waits_for_ports
        self._tries_for_a_port = 0
        # A connection pool of its own, so that closing it closes this bot's connection and no other.
        self._pool = pycurl.CurlShare()
        self._pool.setopt(pycurl.SH_SHARE, pycurl.LOCK_DATA_CONNECT)
        self._pool.setopt(pycurl.SH_SHARE, pycurl.LOCK_DATA_DNS)
        self._curl = curl = pycurl.Curl()
        curl.setopt(pycurl.SHARE, self._pool)
        curl.setopt(pycurl.PROXY, "")
        curl.setopt(pycurl.NOSIGNAL, True)
        curl.setopt(pycurl.HTTP_VERSION, pycurl.CURL_HTTP_VERSION_1_1)
        curl.setopt(pycurl.USERAGENT, "Arena")
        curl.setopt(pycurl.WRITEFUNCTION, self._take)
        curl.setopt(pycurl.PREREQFUNCTION, self._allow_first_attempt)
        curl.setopt(pycurl.MAXAGE_CONN, LONGEST_IDLE_SECONDS)
        curl.setopt(pycurl.DEBUGFUNCTION, self._trace)
        curl.setopt(pycurl.VERBOSE, True)
        if address.scheme == "https":
            curl.setopt(pycurl.CAINFO, os.environ.get("SSL_CERT_FILE") or certifi.where())
        if pinned_ip:
            self._pin(pinned_ip)
        if fresh_connections:
            self._stop_reusing()

    @property
    def connected(self) -> bool:
        """Whether the last call got as far as a connection."""
        return self._attempts > 0

    @property
    def refused(self) -> bool:
        """Whether the machine answered that nothing listens on the port."""
        return not self.connected and self._curl.getinfo(pycurl.OS_ERRNO) == errno.ECONNREFUSED

    @property
    def unroutable(self) -> bool:
        """Whether this machine's system said that there is no way to the bot's."""
        return not self.connected and self._curl.getinfo(pycurl.OS_ERRNO) == errno.EHOSTUNREACH

    @property
    def handshake_seconds(self) -> float:
        """How long the last call took to connect, or 0 if it reused a connection."""
        return float(self._curl.getinfo(pycurl.CONNECT_TIME))

    @property
    def round_trips(self) -> int:
        """Of the last call. A new connection adds one, and so does a body that waited for the ACK of its headers."""
        return 1 + bool(self._curl.getinfo(pycurl.NUM_CONNECTS) or self._body_lag > STALL_SECONDS)

    @property
    def _body_lag(self) -> float:
        return float(self._curl.getinfo(pycurl.TOTAL_TIME) - self._curl.getinfo(pycurl.STARTTRANSFER_TIME))

    @property
    def peer(self) -> str:
        """The IP address that the last call went to."""
        return str(self._curl.getinfo(pycurl.PRIMARY_IP))

    def send(self, call: Call, longest_reply: int = KEPT_BYTES) -> None:
        """`OnReply` follows on a later turn of the loop. Only then may the next call be sent."""
        self._prepare(call)
        self._arriving.clear()
        self._received = self._attempts = self._status_lines = 0
        self._longest = longest_reply
        self._sent_at = self._loop.now
        if self._timer is None and self._deadline is not None:
            self._timer = self._loop.call_later(min(self._deadline, FIRST_LOOK_SECONDS), self._watch_deadline)
        if self._knows_its_ips:
            self._loop.begin_transfer(self._curl, self._on_transferred)
        else:
            self._send_when_found(look_up(self.address.host))

    def failure(self, kind: FaultKind, message: str) -> Failure:
        """A failure that quotes the last call and its reply."""
        call = self.call
        sent = f"{call.method} {call.path} {excerpt(call.body)}".rstrip()
        return Failure(kind, message, sent, excerpt(self.body))

    def close(self) -> None:
        for timer in (self._timer, self._pause):
            if timer:
                timer.cancel()
        self._loop.drop_transfer(self._curl)
        self._curl.close()
        self._pool.close()

    def _send_when_found(self, found: Future[tuple[str, ...]]) -> None:
        # libcurl's own look-ups share a few threads and block when closed, so one stuck name would hold up all bots.
        if not found.done():
            again = partial(self._send_when_found, found)
            self._pause = self._loop.call_later(SECONDS_BETWEEN_LOOKS_AT_A_LOOK_UP, again)
        elif ips := found.result():
            self._knows_its_ips = True
            if ips != (self.address.host,):
                entry = f"{self.address.host}:{self.address.port}:{','.join(map(bracketed, ips))}"
                self._curl.setopt(pycurl.RESOLVE, [entry])
            self._loop.begin_transfer(self._curl, self._on_transferred)
        else:
            self._pause = self._loop.call_later(0, partial(self._give_up, *_NO_SUCH_HOST))

    def _prepare(self, call: Call) -> None:
        curl, last, self.call = self._curl, self.call, call
        if call.path != last.path:
            curl.setopt(pycurl.URL, self.address.url_of(call.path))
        if call.method == "GET":
            curl.setopt(pycurl.HTTPGET, True)
        else:
            curl.setopt(pycurl.POSTFIELDS, call.body)
        headers = _headers(call.method, call.content_type, self._deadline, self.fresh_connections)
        curl.setopt(pycurl.HTTPHEADER, headers)

    def _allow_first_attempt(self, *addresses: object) -> int:
        # libcurl sends a request again if a reused connection dies. The bot may have acted on the first.
        self._attempts += 1
        return pycurl.PREREQFUNC_OK if self._attempts == 1 else pycurl.PREREQFUNC_ABORT

    def _take(self, chunk: bytes) -> int | None:
        if self._received < KEPT_BYTES:
            self._arriving += chunk
        self._received += len(chunk)
        return 0 if self._received > self._longest else None

    def _trace(self, kind: int, data: bytes) -> None:
        if kind == pycurl.INFOTYPE_DATA_IN:
            self._status_lines += data.count(STATUS_LINE)
        elif kind == pycurl.INFOTYPE_TEXT and b"Excess found" in data:
            self._sent_more_than_its_reply = True

    def _watch_deadline(self) -> None:
        """One timer serves many calls: it is set again for whichever is under way when it fires."""
        self._timer = None
        if self._sent_at is None or self._deadline is None:
            return
        left = self._seconds_left(self._sent_at)
        if left > 0:
            self._timer = self._loop.call_later(left, self._watch_deadline)
        elif self.connected:
            self._give_up(FaultKind.TIMEOUT, f"No complete reply within {self._deadline:g} s.")
        elif self._knows_its_ips:
            self._give_up(FaultKind.NO_CONNECTION, f"No connection within {self._deadline:g} s.")
        else:
            self._give_up(
                FaultKind.NO_CONNECTION, f"Its host name was not found within {self._deadline:g} s."
            )

    def _give_up(self, kind: FaultKind, message: str) -> None:
        assert self._sent_at is not None
        seconds = self._loop.now - self._sent_at
        if self._pause:
            self._pause.cancel()
        self._loop.drop_transfer(self._curl)
        self._sent_at, self.status, self.body = None, 0, bytes(self._arriving)
        self._on_reply(seconds, self.body, self.failure(kind, message))

    def _on_transferred(self, code: int, description: str) -> None:
        assert self._sent_at is not None
        seconds, self._sent_at = self._loop.now - self._sent_at, None
        self.status, self.body = self._curl.getinfo(pycurl.RESPONSE_CODE), bytes(self._arriving)
        if code and self._lacks_a_port():
            self._tries_for_a_port += 1
            again = partial(self.send, self.call, self._longest)
            self._pause = self._loop.call_later(SECONDS_BETWEEN_TRIES_FOR_A_PORT, again)
            return
        self._tries_for_a_port = 0
        if code or not 200 <= self.status < 300:
            self._on_reply(seconds, self.body, self._name_failure(code, description))
            return
        if self.fresh_connections:
            self._pin()
        else:
            self._look_for_stall(seconds)
        if self._calls_to_trace:
            self._check_early_reply(seconds)
        else:
            self._on_reply(seconds, self.body, None)

    def _lacks_a_port(self) -> bool:
        """Whether this machine had no port to call from. Nothing was sent then, so the call can be tried again."""
        # A machine without IPv6 gives the same error for any such address.
        reachable = self._pinned or ":" not in self.address.host
        may_wait = self._waits_for_ports and self._tries_for_a_port < TRIES_FOR_A_PORT and reachable
        return may_wait and not self.connected and self._curl.getinfo(pycurl.OS_ERRNO) in OUT_OF_PORTS

    def _check_early_reply(self, seconds: float) -> None:
        if self._received <= KEPT_BYTES and self._status_lines > self.body.count(STATUS_LINE):
            self._on_reply(seconds, self.body, self.failure(*_TWO_REPLIES))
            return
        if self._sent_more_than_its_reply:
            # This time it came with the reply. Next time it may come late, and be read as the next reply.
            self._stop_reusing()
        self._calls_to_trace -= 1
        self._curl.setopt(pycurl.VERBOSE, self._calls_to_trace > 0)
        settled = self._settled_after_body if self.body else self._settled
        self._settled, self._settled_after_body = True, self._settled_after_body or bool(self.body)
        if (descriptor := self._curl.getinfo(pycurl.ACTIVESOCKET)) == pycurl.SOCKET_BAD:
            self._pin()
        elif not settled:
            acknowledge(descriptor)
            self._pause = self._loop.call_later(SETTLING_SECONDS, lambda: self._check_hang_up(seconds))
            return
        self._on_reply(seconds, self.body, None)

    def _check_hang_up(self, seconds: float) -> None:
        unread = peek(self._curl.getinfo(pycurl.ACTIVESOCKET), len(STATUS_LINE))
        # Over TLS, what is unread may be no more than a session ticket.
        if unread == b"" or (unread and self.address.scheme == "http"):
            self._stop_reusing()
        self._on_reply(seconds, self.body, self.failure(*_TWO_REPLIES) if unread == STATUS_LINE else None)

    def _name_failure(self, code: int, description: str) -> Failure:
        if self.status >= 300:
            redirect = " Redirects are not followed." if self.status < 400 else ""
            return self.failure(FaultKind.BAD_STATUS, f"The reply has status {self.status}.{redirect}")
        if self._received > self._longest:
            return self.failure(FaultKind.TOO_LARGE, f"The reply is over {self._longest // 1024:,} KB.")
        if not self.connected:
            kind, message = _FAULTS.get(code, _NOT_HTTP)
            known = kind == FaultKind.NO_CONNECTION
            return self.failure(FaultKind.NO_CONNECTION, message if known else "It could not be reached.")
        if self._attempts > 1 or code == pycurl.E_COULDNT_CONNECT:
            kind, message = _LOST
        elif description.startswith("Too large"):
            kind, message = _HUGE_HEADERS
        elif code == pycurl.E_RECV_ERROR and "chunk" in description:
            kind, message = _NOT_HTTP
        else:
            kind, message = _FAULTS.get(code, _NOT_HTTP)
        # On a new connection, nothing that the bot sent after its last reply can be taken for the next.
        if kind in (FaultKind.CONNECTION_LOST, FaultKind.BAD_HTTP):
            self._stop_reusing()
        return self.failure(kind, message)

    def _look_for_stall(self, seconds: float) -> None:
        lag = self._body_lag if seconds > STALL_SECONDS else 0
        self._quickest = min(self._quickest, seconds - lag)
        if lag > STALL_SECONDS:
            self._stalls += 1
            if self._stalls >= STALLS_TO_STOP_REUSING and self._quickest < STALL_SECONDS:
                self._stop_reusing()
        elif self.body:
            self._stalls = 0

    def _stop_reusing(self) -> None:
        # The open connection, if any, serves one last call: a second beside it would block some bots.
        self.fresh_connections = True
        self._curl.setopt(pycurl.FORBID_REUSE, True)

    def _pin(self, ip: str = "") -> None:
        """Keeps to one IP address, by default the last call's, so that new connections need no look-up."""
        if not self._pinned:
            self._pinned = self._knows_its_ips = True
            self._curl.setopt(pycurl.CONNECT_TO, [f"::{bracketed(ip or self.peer)}:"])


@lru_cache(maxsize=256)
def _headers(method: str, content_type: str, deadline: float | None, last_call: bool) -> list[bytes]:
    headers = [b"Expect:", b"Accept-Encoding: identity"]
    if deadline:
        headers.append(b"Arena-Deadline: %g" % deadline)
    if method != "GET":
        headers.append(f"Content-Type: {content_type}".encode())
    return [*headers, b"Connection: close"] if last_call else headers


def excerpt(body: bytes) -> str:
    """The start of a body as text. PostgreSQL stores no NUL."""
    return body[: 4 * EXCERPT_LENGTH].decode(errors="replace")[:EXCERPT_LENGTH].replace("\0", "\ufffd")
