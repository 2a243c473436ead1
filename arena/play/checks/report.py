"""Runs a trial, and turns it into a report: the calls, what is wrong, and what is merely worth knowing."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from statistics import median

from arena.base.addresses import Address
from arena.base.records import Record
from arena.play.checks.advice import protocol_notes
from arena.play.checks.diagnosis import Diagnosis, Finding
from arena.play.checks.trial import ROUNDS, Exchange, Subject, Trial
from games.referee import SECONDS_ADDED_PER_MOVE
from games.typical import typical_match


class CallRecord(Record):
    request: str
    status: int | None
    reply: str
    milliseconds: float
    fault: str | None


class CheckRecord(Record):
    game: str
    url: str
    dialect: str
    passed: bool
    calls: list[CallRecord]
    findings: list[Finding]
    notes: list[str]


@dataclass(frozen=True)
class Report:
    subject: Subject
    exchanges: list[Exchange]
    findings: list[Finding]  # why the bot cannot play
    notes: list[str]  # advice for a bot that can

    @property
    def passed(self) -> bool:
        return not self.findings

    @property
    def latency_ms(self) -> float | None:
        """Without thinking, in a game that has calls which need none."""
        answered = [exchange for exchange in self.exchanges if exchange.status]
        plain = [exchange for exchange in answered if exchange.phase != "move"] or answered
        return round(median(exchange.milliseconds for exchange in plain), 1) if plain else None

    @property
    def move_ms(self) -> float | None:
        moves = [it.charged * 1000 for it in self.exchanges if it.phase == "move" and it.status]
        return median(moves) if moves else None

    def record(self) -> CheckRecord:
        return CheckRecord(
            self,
            game=self.subject.game.slug,
            url=self.subject.address.url,
            dialect=self.subject.dialect,
            calls=[
                CallRecord(it, status=it.status or None, fault=it.failure and it.failure.kind)
                for it in self.exchanges
            ],
            findings=[asdict(finding) for finding in self.findings],
        )


def examine(subject: Subject, may_call: Callable[[Address], bool]) -> Report:
    trial = Trial(subject)
    if trial.failed:
        return Report(subject, trial.exchanges, [Diagnosis(trial, trial.failed, may_call).finding()], [])
    return Report(subject, trial.exchanges, list(_outruns_the_clock(trial)), list(_notes(trial)))


def _outruns_the_clock(trial: Trial) -> Iterator[Finding]:
    """Each call can be in time, and a whole match still take too long."""
    in_rounds = [exchange for exchange in trial.exchanges if exchange.phase in ("move", "report")]
    phases = {exchange.phase for exchange in in_rounds}
    usual = {phase: median(each.charged for each in in_rounds if each.phase == phase) for phase in phases}
    per_round = sum(usual.values())
    # A move adds this much to the clock, and the same part of a report is free.
    free = SECONDS_ADDED_PER_MOVE + min(usual.get("report", 0), SECONDS_ADDED_PER_MOVE)
    drain = per_round - free
    game = trial.subject.game
    if drain <= 0 or not game.faults_forfeit:
        return
    settings = game.read_settings(trial.subject.settings)
    typical, clock = typical_match(game.slug, settings), settings["clock"]
    rounds = round(typical.rounds * typical.share_of_rounds)
    if drain * rounds > clock:
        allowed = clock / rounds + free
        yield Finding(
            "Too slow",
            f"At {per_round:.2f} s a {game.round_name} its clock runs out after {clock / drain:,.0f} "
            f"{game.round_name}s, and it forfeits. A usual match has about {rounds:,}.",
            f"Take less than {allowed:.2f} s a {game.round_name}.",
            trial.subject.curl(max(in_rounds, key=lambda exchange: exchange.seconds).call),
        )


def _notes(trial: Trial) -> Iterator[str]:
    yield from protocol_notes(trial)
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
