"""Names the likely cause of a failed trial, and the cure. It may call the bot again to tell causes apart."""

import re
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from arena.base.addresses import CONVENTIONAL_PORT, LOOPBACK, Address, own_addresses, resolve
from arena.base.names import printable
from arena.play.checks.trial import Trial
from arena.play.discovery.pinging import LOCAL_NETWORK, PingResult, ping_once
from games.errors import BadMove
from games.faults import FaultKind
from games.registry import get_game

SECONDS_FOR_A_PING = 1.5
CONNECT_OUT = "Or let it connect out, which passes any firewall: `arena connect ARENA_URL BOT_URL`."
# What Django, Play, Vite, Rails, Sinatra and webpack answer.
HOST_REFUSED = re.compile(
    rb"allowed_?host|host not (allowed|permitted)|blocked (host|request)|invalid (http_)?host",
    re.IGNORECASE,
)
GZIP = b"\x1f\x8b"
# A byte order mark, or ASCII with a zero beside each character.
UTF_16 = re.compile(rb"\xff\xfe|\xfe\xff|[^\0]\0[^\0]\0|\0[^\0]\0[^\0]")
HTML = re.compile(rb"\s*<(!doctype|html|head|body|title|h1|pre)\b", re.IGNORECASE)
HTML_SUMMARY = re.compile(rb"<(?:pre|title|h1)[^<>]{0,200}>([^<]{6,200})", re.IGNORECASE)


@dataclass(frozen=True)
class Finding:
    name: str
    cause: str
    cure: str
    curl: str = ""


class Diagnosis:
    def __init__(self, trial: Trial, may_call: Callable[[Address], bool]) -> None:
        """`may_call` says whether another address can be pinged without disturbing a match."""
        assert trial.failed and trial.failed.failure
        self._trial, self._subject, self._address = trial, trial.subject, trial.subject.address
        self._failed, self._failure, self._may_call = trial.failed, trial.failed.failure, may_call
        self._call = f"{self._failed.call.method} {self._address.path}{self._failed.call.path}"
        self._has_answered = any(not exchange.failure for exchange in trial.exchanges)

    def finding(self) -> Finding:
        if self._failure.kind == FaultKind.NO_CONNECTION:
            found = self._unreachable()
        elif self._failure.kind == FaultKind.TIMEOUT:
            found = self._too_slow()
        else:
            evident = self._miswritten_move() or self._host_refused() or self._wrong_path()
            found = evident or self._another_dialect() or self._error_page() or self._by_fault_kind()
        # The curl lines repeat the start too, since some bots answer nothing before it.
        starts = [each for each in self._trial.exchanges[:-1] if each.phase == "start"]
        lines = [self._subject.curl(each.call) for each in (*starts[-1:], self._failed)]
        return replace(found, curl=" &&\n".join(lines))

    def _unreachable(self) -> Finding:
        host, port = self._address.host, self._address.port
        if "host name" in self._failure.message:
            return Finding("Unknown host", f"The name {host} was not found.", "Use the machine's IP address.")
        if "TLS" in self._failure.message:
            cure = "Use http://, or a certificate for this name from an authority that the arena trusts."
            return Finding("TLS", self._failure.message, cure)
        if self._has_answered:
            cause = f"It stopped listening before {self._call}, so it probably crashed."
            return Finding("Crashed", cause, f"Look for an error in its terminal.{self._dialect_hint()}")
        if self._trial.unroutable:
            cause = f"This machine's system says that it has no route to {host}."
            cure = "Check the address, and that the bot's machine is awake and on this network."
            if sys.platform == "darwin":
                return Finding("Local Network permission, or no route", cause, f"{LOCAL_NETWORK} {cure}")
            return Finding("No route", cause, f"{cure} A firewall there can also answer so. {CONNECT_OUT}")
        if not self._trial.refused:
            return Finding(
                "Firewall",
                f"Nothing came back from {host}, port {port}. A firewall drops the call, or the machine is not there.",
                f"Check the address, and let TCP port {port} in. {CONNECT_OUT}",
            )
        ips = (self._subject.pinned_ip,) if self._subject.pinned_ip else resolve(self._address).ips
        here = not own_addresses().isdisjoint(ips)
        for ip in sorted(LOOPBACK.difference(ips)) if here and not self._subject.pinned_ip else ():
            if self._ping(there := replace(self._address, host=ip)).connected:
                cure = f"Make it listen on 0.0.0.0, or use {there.url}."
                return Finding("Bound to localhost", f"It listens on {ip}, but not on {host}.", cure)
        for other in (*self._subject.game.protocol.ports, CONVENTIONAL_PORT):
            usual = replace(self._address, port=other)
            if other != port and self._may_call(usual) and self._ping(usual).connected:
                cause = f"Nothing listens on port {port}, but something does on port {other}."
                return Finding("Wrong port", cause, f"Use {usual.url}, or start the bot on port {port}.")
        refused = f"{host} refused the connection: nothing listens on port {port}"
        if here:
            cure = "Start the bot, and compare the port that it prints with this one."
            return Finding("Wrong port, or not running", f"{refused}.", cure)
        return Finding(
            "Bound to localhost, wrong port, or not running",
            f"{refused} for other machines.",
            f"Start the bot. If it already answers on its own machine, make it listen on 0.0.0.0, port {port}. "
            f"{CONNECT_OUT}",
        )

    def _too_slow(self) -> Finding:
        if self._failed.body:
            cure = "Send a correct Content-Length, or close the connection."
            return Finding("Unfinished reply", f"It never marked the end of its reply to {self._call}.", cure)
        return Finding(
            "Too slow",
            f"It accepted the connection, but did not answer {self._call} within {self._subject.deadline:g} s.",
            "Answer every call, POSTs too, and do less work in each. To stop at breakpoints, play a debug match.",
        )

    def _miswritten_move(self) -> Finding | None:
        body = self._failed.body
        if self._failure.kind != FaultKind.NO_MOVE:
            return None
        if body.startswith(GZIP):
            cause = f"Its reply to {self._call} is compressed with gzip, though the call asks for it plain."
            return Finding("Compressed reply", cause, "Turn off its server's compression.")
        if UTF_16.match(body):
            cure = "Send UTF-8. In .NET that is Encoding.UTF8, not Encoding.Unicode."
            return Finding("UTF-16 reply", f"Its reply to {self._call} is in UTF-16.", cure)
        with suppress(BadMove):
            self._subject.game.protocol.read_move(body.upper())
            return self._wrong_answer("Lower-case move")
        return None

    def _host_refused(self) -> Finding | None:
        status, body = self._failed.status, self._failed.body
        if status not in (400, 403, 421) or not (
            HOST_REFUSED.search(body) or self._prefers_localhost(status)
        ):
            return None
        return Finding(
            "Host refused",
            f"Its server answers {status} when it is called as {self._address.host}.",
            f"Allow the host {self._address.host}: ALLOWED_HOSTS in Django, play.filters.hosts in Play, "
            "server.allowedHosts in Vite, config.hosts in Rails.",
        )

    def _prefers_localhost(self, status: int) -> bool:
        if self._address.scheme != "http" or self._ping(self._address).status != status:
            return False
        as_localhost = replace(self._address, host="localhost")
        return ping_once(as_localhost, SECONDS_FOR_A_PING, self._trial.peer).status not in (0, status)

    def _wrong_path(self) -> Finding | None:
        status, game = self._failed.status, self._subject.game
        if 300 <= status < 400:
            cure = "Give the URL that it redirects to, and serve the path without a trailing slash."
            cause = f"It answers {self._call} with {status}, which is never followed."
            return Finding("Redirect", cause, cure)
        if status not in (404, 405, 501):
            return None
        page = " and an HTML error page, so the port may be another program's"
        cause = f"It answers {self._call} with {status}{page if HTML.match(self._failed.body) else ''}."
        ping = self._ping(replace(self._address, path="")).ping if not self._has_answered else None
        if ping and game.slug in ping.games and ping.games[game.slug].path != self._address.path:
            return Finding("Wrong path", cause, f"Its /ping says to use {ping.games[game.slug].url}.")
        cure = f"Serve {self._call}, or correct the URL's port and path."
        if ping and ping.games and game.slug not in ping.games:
            cure += f" By its /ping it plays {' and '.join(get_game(slug).title for slug in ping.games)}."
        return Finding("Wrong path", cause, cure)

    def _another_dialect(self) -> Finding | None:
        for dialect in self._subject.other_dialects:
            if not Trial(replace(self._subject, dialect=dialect)).failed:
                return Finding(
                    "Probably another dialect",
                    f"It fails at {self._call} in the dialect {self._subject.dialect}, but plays in {dialect}.",
                    f"Set its dialect to {dialect}. In a command, write {self._address.url}#{dialect}.",
                )
        return None

    def _error_page(self) -> Finding | None:
        if not HTML.match(self._failed.body):
            return None
        summary = HTML_SUMMARY.search(self._failed.body)
        saying = f": {printable(summary[1].decode(errors='replace'))}" if summary else "."
        return Finding(
            "HTML error page",
            f"It answers {self._call} with a web page, status {self._failed.status}{saying}",
            "Look for an exception in its terminal. If there is none, this port may belong to another program.",
        )

    def _by_fault_kind(self) -> Finding:
        cause = f"{self._call} failed. {self._failure.message}"
        match self._failure.kind:
            case FaultKind.NO_MOVE:
                return self._wrong_answer("No move")
            case FaultKind.ILLEGAL_MOVE:
                return self._wrong_answer("Illegal move")
            case FaultKind.BAD_STATUS:
                return Finding("Error status", cause, "Answer with 200. Look for an error in its terminal.")
            case FaultKind.CONNECTION_LOST:
                cure = "Look for a crash in its terminal. If it expects TLS, use https://."
                return Finding("Connection lost", cause, cure + self._dialect_hint())
            case FaultKind.TOO_LARGE:
                return Finding("Reply too large", cause, "Send the move alone, and the log to its terminal.")
        cure = "Send one status line, headers, a blank line and the body. Or this port belongs to another program."
        return Finding("Not HTTP", cause, cure)

    def _dialect_hint(self) -> str:
        others = " or ".join(self._subject.other_dialects)
        return f" If it could not read a request, it may speak another dialect: {others}." if others else ""

    def _wrong_answer(self, name: str) -> Finding:
        reply = printable(self._failure.reply)[:60] or "with nothing"
        return Finding(name, f"It answered {reply}.", self._failure.message)

    def _ping(self, address: Address) -> PingResult:
        return ping_once(address, SECONDS_FOR_A_PING, self._subject.pinned_ip)
