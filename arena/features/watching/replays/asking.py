"""Asks a bot, as it runs today, a question from one of its old matches. Nothing is stored.

A listening bot is called from the request's own thread. A connected one answers only to workers, so one of them asks.
"""

import secrets
from collections.abc import Iterator
from contextlib import closing
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple

from arena.base import bus, limits
from arena.base.actors import OPERATOR, Actor
from arena.base.addresses import parse_address
from arena.base.calls.http import HttpLine
from arena.base.calls.line import CallKind, Line
from arena.base.calls.loop import Loop
from arena.base.errors import Conflict
from arena.base.records import Record
from arena.core.bots import policy
from arena.core.bots.models import Bot, Kind
from arena.core.matches.models import Match, Status
from arena.core.matches.rebuilding import referee_for
from arena.core.matches.records import public_match
from arena.features.watching.replays.turns import TurnRecord, before_turn
from arena.play.checks.operations import LONGEST_DEADLINE, claimed
from arena.play.connected.conversation import Conversation
from arena.play.connected.line import SocketLine
from arena.play.connected.messages import player_key
from games.contract import Move
from games.errors import IllegalMove
from games.faults import Failure, FaultKind
from games.referee import Referee

SECONDS_TO_CATCH_UP = 20
NO_MATCH = 0
"""The match that the bot is told of. The old match's own number may still be in play."""
THIS_PROCESS = secrets.token_hex(8)


class AnswerRecord(Record):
    move: Any
    problem: str
    printed: str


class FindWorker(NamedTuple):
    bot: int


class AskBot(NamedTuple):
    bot: int
    worker: str
    match: int
    seat: int
    round: int


class StopAsking(NamedTuple):
    bot: int


class FromWorker(NamedTuple):
    """Without an `answer`, it offers to ask."""

    bot: int
    worker: str
    answer: dict[str, Any] | None = None


_inboxes: dict[int, SimpleQueue[FromWorker]] = {}
"""In a web process, by the bot that is being asked."""
_lines: dict[int, Line] = {}
"""The same in a worker."""


def ask_again(actor: Actor, match_id: int, seat: int, number: int) -> AnswerRecord:
    match = public_match(match_id)
    referee, turn = before_turn(actor, match, seat, number)
    place = match.seats.all()[seat]
    bot = policy.own_bot(actor, place.bot_id or 0, "ask it")
    if bot.kind == Kind.FILE:
        raise Conflict(f"{bot.name} was a file. Play it again with `arena match`, and --seed {match.seed}.")
    if why := policy.why_barred(bot):
        raise Conflict(why)
    if Match.objects.filter(rated=True, status=Status.RUNNING).played_by(bot.pk).exists():
        raise Conflict(f"{bot.name} is in a rated match. Ask again afterwards.")
    limits.BOT_CHECKS.spend(actor)
    if bot.kind == Kind.HTTP:
        with claimed(bot.key, 2 * _deadline(match)):
            return _ask_listening(bot, place.dialect or bot.dialect, match, seat, referee, turn)
    if not bot.online:
        raise Conflict(f"{bot.name} is offline. Start its kit or open its editor, and ask again.")
    return _ask_connected(bot, match, seat, turn["round"])


def _deadline(match: Match) -> float:
    """With time to go through the earlier rounds, in which a kit calls its function again."""
    return float(min(match.settings["deadline"], LONGEST_DEADLINE) + SECONDS_TO_CATCH_UP)


def _answer(move: Move, failure: Failure | None, printed: str = "") -> AnswerRecord:
    problem = failure.message + f" It answered: {failure.reply}" * bool(failure.reply) if failure else ""
    return AnswerRecord(move=move, problem=problem, printed=printed)


def _ask_listening(
    bot: Bot, dialect: str, match: Match, seat: int, now: Referee, turn: TurnRecord
) -> AnswerRecord:
    def calls() -> Iterator[bool]:
        """Yields whether an answer will follow. A bot with a memory expects its question before each report."""
        yield line.start(turn["briefing"])
        past = referee_for(match)
        for _ in () if now.game.protocol.stateless else past.rebuild(now.transcript):
            if seat in past.previous.to_move:
                yield line.ask(past.rules.question(past.previous, seat))
            yield from (line.tell(report) for told, report in past.reports() if told == seat)
        yield line.ask(turn["question"])

    loop, address, answers = Loop(), parse_address(bot.url), list[tuple[Move, Failure | None]]()
    line = HttpLine(
        loop,
        now.game.protocol,
        address,
        dialect,
        _deadline(match),
        lambda kind, seconds, move, failure: answers.append((move, failure)),
        pinned_ip=bot.pinned_ip,
        fresh_connections=bot.fresh_connections,
    )
    with closing(loop), closing(line):
        began = loop.now
        for _ in filter(None, calls()):
            if loop.now - began > SECONDS_TO_CATCH_UP:
                raise Conflict(f"{bot.name} took over {SECONDS_TO_CATCH_UP} s for the earlier rounds.")
            loop.run_until(lambda: answers)
            move, failure = answers.pop()
            if failure and failure.kind != FaultKind.NO_MOVE:
                break
    try:
        return _answer(move if failure else now.legal(seat, move), failure)
    except IllegalMove as error:
        return _answer(None, Failure(error.kind, str(error), reply=str(move)))


def _ask_connected(bot: Bot, match: Match, seat: int, number: int) -> AnswerRecord:
    inbox: SimpleQueue[FromWorker] = SimpleQueue()
    if _inboxes.setdefault(bot.pk, inbox) is not inbox:
        raise Conflict(f"{bot.name} is being asked already. Try again in a moment.")
    try:
        bus.to_workers(FindWorker(bot.pk))
        worker = inbox.get(timeout=SECONDS_TO_CATCH_UP).worker
        bus.to_workers(AskBot(bot.pk, worker, match.pk, seat, number))
        while not (answer := inbox.get(timeout=_deadline(match) + 1).answer):
            pass
        return AnswerRecord(**answer)
    except Empty:
        raise Conflict(f"{bot.name} was not free to answer. Ask again when its matches have ended.") from None
    finally:
        bus.to_workers(StopAsking(bot.pk))
        del _inboxes[bot.pk]


def _ask_from_worker(request: AskBot) -> None:
    if request.worker != THIS_PROCESS:
        return
    match = public_match(request.match)
    referee, turn = before_turn(OPERATOR, match, request.seat, request.round)
    referee.transcript.printed.clear()

    def on_answer(kind: CallKind, seconds: float, move: Move, failure: Failure | None) -> None:
        _stop_asking(request)
        printed = "".join(each.text for each in referee.transcript.printed)
        bus.to_web(FromWorker(request.bot, THIS_PROCESS, _answer(move, failure, printed)))

    _stop_asking(request)
    names = [seat.name for seat in match.seats.all()]
    conversation = Conversation(referee, NO_MATCH, request.seat, names, _deadline(match))
    _lines[request.bot] = SocketLine(conversation, player_key(request.bot), on_answer)
    _lines[request.bot].ask(turn["question"])


def _stop_asking(request: AskBot | StopAsking) -> None:
    if line := _lines.pop(request.bot, None):
        line.close()


bus.subscribe(FindWorker, lambda request: bus.to_web(FromWorker(request.bot, THIS_PROCESS)))
bus.subscribe(AskBot, _ask_from_worker)
bus.subscribe(StopAsking, _stop_asking)
bus.subscribe(FromWorker, lambda news: _inboxes.get(news.bot, SimpleQueue()).put(news))
