"""Runs a trial, and turns it into a report: the calls, what is wrong, and what is merely worth knowing."""

from collections.abc import Callable, Iterator
from dataclasses import asdict
from statistics import median

from arena.base.addresses import Address
from arena.base.calls.client import excerpt
from arena.base.names import printable
from arena.base.records import Record
from arena.play.checks.diagnosis import Diagnosis, Finding
from arena.play.checks.trial import ROUNDS, Exchange, Subject, Trial
from arena.play.discovery.pinging import ping_once
from games.errors import BadMove
from games.referee import SECONDS_ADDED_PER_MOVE
from games.typical import typical_match


class CallRecord(Record):
    request: str
    status: int | None
    reply: str
    milliseconds: float
    fault: str | None


class CheckRecord(Record):
    """`findings` say why the bot cannot play, and `notes` are advice for one that can.

    `latency_ms` is the time of a call that needs no thinking, and `move_ms` what a move takes off its clock.
    """

    game: str
    url: str
    dialect: str
    passed: bool
    calls: list[CallRecord]
    findings: list[Finding]
    notes: list[str]
    latency_ms: float | None
    move_ms: float | None


def examine(subject: Subject, may_call: Callable[[Address], bool]) -> CheckRecord:
    trial = Trial(subject)
    found = Diagnosis(trial, may_call).finding() if trial.failed else _outruns_the_clock(trial)
    answered = [exchange for exchange in trial.exchanges if exchange.status]
    plain = [exchange for exchange in answered if exchange.phase != "move"] or answered
    moves = [exchange for exchange in answered if exchange.phase == "move"]
    return CheckRecord(
        game=subject.game.slug,
        url=subject.address.url,
        dialect=subject.dialect,
        passed=not found,
        calls=[_call_record(exchange) for exchange in trial.exchanges],
        findings=[asdict(found)] if found else [],
        notes=[] if trial.failed else [*_protocol_notes(trial), *_notes(trial)],
        latency_ms=round(median(it.seconds for it in plain) * 1000, 1) if plain else None,
        move_ms=round(median(it.charged for it in moves) * 1000, 1) if moves else None,
    )


def _call_record(exchange: Exchange) -> CallRecord:
    return CallRecord(
        request=printable(f"{exchange.call.method} {exchange.call.path} {excerpt(exchange.call.body)}"),
        status=exchange.status or None,
        reply=printable(excerpt(exchange.body)),
        milliseconds=round(exchange.seconds * 1000, 1),
        fault=exchange.failure and exchange.failure.kind,
    )


def _outruns_the_clock(trial: Trial) -> Finding | None:
    """Each call can be in time, and a whole match still take too long."""
    game, in_rounds = trial.subject.game, [it for it in trial.exchanges if it.phase in ("move", "report")]
    move, report = (
        median([it.charged for it in in_rounds if it.phase == phase] or [0]) for phase in ("move", "report")
    )
    # A move adds this much to the clock, and the same part of a report is free.
    free = SECONDS_ADDED_PER_MOVE + min(report, SECONDS_ADDED_PER_MOVE)
    if (drain := move + report - free) <= 0 or not game.faults_forfeit:
        return None
    settings = game.read_settings(trial.subject.settings)
    typical, clock = typical_match(game.slug, settings), settings["clock"]
    if drain * (rounds := round(typical.rounds * typical.share_of_rounds)) <= clock:
        return None
    return Finding(
        "Too slow",
        f"At {move + report:.2f} s a {game.round_name} its clock runs out after {clock / drain:,.0f} "
        f"{game.round_name}s, and it forfeits. A usual match has about {rounds:,}.",
        f"Take less than {clock / rounds + free:.2f} s a {game.round_name}.",
        trial.subject.curl(max(in_rounds, key=lambda exchange: exchange.seconds).call),
    )


def _protocol_notes(trial: Trial) -> Iterator[str]:
    """The usual mistakes with its game's protocol."""
    subject, protocol = trial.subject, trial.subject.game.protocol
    for call, failure in {f"{it.call.method} {it.call.path}": it.failure for it in trial.exchanges}.items():
        if failure:
            yield f"{call} failed, which does not stop it from playing. {failure.message}"
    replies = [(it.call, it.body) for it in trial.exchanges if not it.failure]
    if protocol.about:
        pinged = ping_once(subject.address, subject.deadline, subject.pinned_ip, (subject.game.slug,))
        replies.append((protocol.about, pinged.about))
        try:
            if not pinged.ping or pinged.ping.assumed:
                protocol.read_about(pinged.about)
        except BadMove as error:
            yield f"It plays by its URL, but the scan may not find it. {error}"
    yield from protocol.advice(replies)


def _notes(trial: Trial) -> Iterator[str]:
    if trial.needs_fresh_connections:
        yield (
            "It stalls or hangs up on a kept-alive connection, so it gets a new one for each call. "
            "That works. Writing headers and body in one piece, and keeping the connection, is faster."
        )
    # No other dialect is tried on a bot that plays: a request that it cannot read might crash it.
    others = " or ".join(trial.subject.other_dialects)
    told = any(exchange.phase == "report" for exchange in trial.exchanges)
    if told and others and trial.moves == trial.moves[:1] * ROUNDS:
        yield (
            f"It played {trial.moves[0]} every time. If it should react to its opponent, it may be playing "
            f"blind: it was told in the dialect {trial.subject.dialect}, and may speak {others}."
        )
