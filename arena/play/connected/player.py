"""All the matches of one player that connects out, whether or not it is connected. It does no I/O but on the bus.

Each match has a line in some worker, which numbers its messages. They are passed on in order and without gaps, for at
most `capacity` matches at once. A line resends whatever was missed, so any web process can take a player over.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import orjson

from arena.base import bus
from arena.base.calls.outages import SECONDS_BETWEEN_CALLS
from arena.base.calls.roll_call import RollCaller
from arena.core.matches.leases import LEASE_SECONDS
from arena.play.connected import messages
from arena.play.connected.bus_messages import Answer, Answers, Ended, OpenLine, Resend, Said, TimeUsed
from arena.play.connected.request_queue import RequestQueue, RequestState, TimedRequest
from games.contract import Message
from games.faults import FaultKind


@dataclass(slots=True)
class Channel:
    """This end of one line."""

    line: str
    match: int
    scored: bool
    to_line: bus.Sender
    mentioned_at: float
    number: int
    """Of the last message that the player has been given."""
    has_room: bool = False
    seen: bool = False
    resend_asked: bool = False
    request: TimedRequest | None = None
    answer: Answer | None = None
    timed_out: set[str] = field(default_factory=set)


class ConnectedPlayer:
    def __init__(self, key: str, room: RollCaller) -> None:
        self.key, self.queue = key, RequestQueue()
        self.channels: dict[str, Channel] = {}
        self.half_resent: set[str] = set()
        """Lines that have more to resend, once the player has read the last part."""
        self.round_trip = 0.0
        self._room, self._clock = room, room.clock
        self._send: Callable[[str, bool], object] | None = None
        self._capacity: int | None = None
        self._is_local = False
        self._connected_at = -math.inf
        self._scored_lines = 0
        self._had: dict[str, int] = {}
        """The player's last message of each line that is not known here."""
        self._last_ended: Channel | None = None
        self._used_elsewhere: dict[str, float] = {}

    # From its connection.

    def connect(
        self, send: Callable[[str, bool], object], capacity: int | None, after: dict[str, int], is_local: bool
    ) -> None:
        """`send` takes text for the player, and whether it is a request. Call `ask_for_missed` next."""
        self._connected_at = self._excuse()
        self.queue.set_aside(self._clock())
        self._send, self._capacity, self._is_local, self._had = send, capacity, is_local, after
        self.half_resent.clear()
        for channel in self.channels.values():
            channel.number, channel.has_room = self._had.pop(channel.line, -1), False

    def disconnect(self) -> None:
        """Its deadlines go on running."""
        self._send = None

    def hand_over(self) -> None:
        if running := self.queue.set_aside(self._clock()):
            bus.to_web(TimeUsed(self.key, running.id, running.used))

    def last_ids(self) -> list[str]:
        """The last message that the player has of each match."""
        numbers = {line: it.number for line, it in self.channels.items() if it.number >= 0} | self._had
        return [f"{line}.{number}" for line, number in numbers.items()]

    def ask_for_missed(self, lines: list[str] | None = None) -> None:
        known = self.channels.values() if lines is None else [self.channels[line] for line in lines]
        for channel in known:
            channel.resend_asked = True
        after = {it.line: it.number for it in known} | (self._had if lines is None else {})
        bus.to_workers(Resend(self.key, lines, after, [it.line for it in known if it.seen]))

    def ask_for_more(self) -> None:
        if self.half_resent:
            lines, self.half_resent = self.half_resent, set()
            self.ask_for_missed([line for line in self.channels if line in lines])

    def hear(self, answers: Sequence[Message]) -> None:
        """Takes the answers that arrived together."""
        now = self._excuse()
        self._time_out(now, lambda due: True)
        timed: dict[str, Message] = {}
        for answer in answers:
            if (name := answer["id"]) in self.queue.sent and name not in timed and _fits(answer):
                timed[name] = answer
            else:
                self._hear_untimed(now, answer, repeats=name in timed)
        if timed:
            requests = [self.queue.sent[name] for name in timed]
            self._pass_on(zip(requests, timed.values(), self.queue.answer(now, requests), strict=True))
        self._release(now)

    def fail_oldest(self, kind: str, words: str) -> None:
        if request := next(iter(self.queue.sent.values()), None):
            [seconds] = self.queue.answer(now := self._clock(), [request])
            self._pass_on([(request, _fault(request, kind, words), seconds)])
            self._release(now)

    def _hear_untimed(self, now: float, answer: Message, *, repeats: bool) -> None:
        name = str(answer["id"])
        line = name.partition(".")[0]
        ended = self._last_ended if self._last_ended and self._last_ended.line == line else None
        channel, reason = self.channels.get(line, ended), "unasked"
        self.queue.answer_late(now, name)
        if channel and (request := channel.request) and request.id == name and _fits(answer) and not repeats:
            self.queue.withdraw(request)
            self._pass_on([(request, answer, request.used)])
            return
        if channel and name in channel.timed_out:
            reason = "late"
            channel.to_line(Answers(self.key, self.round_trip, [(line, answer, 0)]))
        elif line in self._had or (channel and channel.resend_asked and not channel.answer):
            # Another web process sent that request.
            bus.to_workers(Answers(self.key, self.round_trip, [(line, answer, 0)]))
            return
        elif channel and answer["type"] == "ready" and name.endswith(".0"):
            return  # A player that is sent its match again answers `start` again.
        elif repeats or (channel and channel.answer and channel.answer[1]["id"] == name):
            reason = "duplicate"
        self._tell(messages.refusal(answer["id"], reason))

    def _pass_on(self, answered: Iterable[tuple[TimedRequest, Message, float]]) -> None:
        by_worker: defaultdict[bus.Sender, list[Answer]] = defaultdict(list)
        for request, message, seconds in answered:
            if (channel := self.channels.get(request.line)) and channel.request is request:
                channel.request, channel.answer = None, (request.line, message, seconds)
                by_worker[channel.to_line].append(channel.answer)
        for to_line, answers in by_worker.items():
            to_line(Answers(self.key, self.round_trip, answers))

    # From its lines.

    def on_said(self, said: Said) -> None:
        _, line, match, scored, after, number, text, request, _, _, more = said
        channel = self.channels.get(line) or self._open(line, match, scored)
        if not channel.has_room and not self._make_room(channel):
            return
        if after != channel.number and (self._send or number < channel.number):
            if number > channel.number and not channel.resend_asked:
                self.ask_for_missed([line])
            return
        channel.number, channel.resend_asked = number, more
        if more:
            self.half_resent.add(line)
        if self._send and (text or more):
            channel.seen = True
            self._send(text, False)
        if request:
            self._take_request(channel, said)
        elif channel.request and not more:
            self.queue.withdraw(channel.request)
            channel.request = None

    def on_open_line(self, news: OpenLine) -> None:
        _, line, match, scored, number, awaits_answer = news
        channel = self.channels.get(line) or self._open(line, match, scored)
        channel.mentioned_at, request, answer = self._clock(), channel.request, channel.answer
        if awaits_answer and answer and answer[1]["id"] == f"{line}.{number}":
            channel.to_line(Answers(self.key, self.round_trip, [answer]))
        elif line not in self.half_resent and (channel.has_room or self._make_room(channel)):
            lacks_request = awaits_answer and (request is None or request.state is RequestState.ASIDE)
            if lacks_request or channel.number < number:
                self.ask_for_missed([line])

    def on_ended(self, ended: Ended) -> None:
        """It is passed on even after a gap, since its line is closed and cannot resend."""
        channel, was_known = self.channels.get(ended.line), self._had.pop(ended.line, None) is not None
        if channel:
            self._last_ended = channel
            self._close(channel, ended.text)
        elif was_known and all(it.match != ended.match for it in self.channels.values()):
            self._tell(ended.text)

    def on_time_used(self, news: TimeUsed) -> None:
        channel = self.channels.get(news.request.partition(".")[0])
        if channel and channel.request and channel.request.id == news.request:
            channel.request.used += news.seconds
        else:
            self._used_elsewhere = {news.request: news.seconds}

    def tick(self) -> None:
        now, queue, room = self._excuse(), self.queue, self._room
        self._time_out(
            now, lambda due: self._is_local or room.fault_stands(due, patient=self._scored_lines > 0)
        )
        oldest = next(iter(queue.sent.values()), None)
        if oldest and oldest.deadline and not self._is_local and now - oldest.sent_at > SECONDS_BETWEEN_CALLS:
            room.call(urgent=False)
        # A worker that dies sends no `end`.
        for channel in [it for it in self.channels.values() if now - it.mentioned_at > LEASE_SECONDS]:
            self._close(channel, _let_go(channel))
        self._release(now)

    def _take_request(self, channel: Channel, said: Said) -> None:
        name, request = f"{said.line}.{said.number}", channel.request
        if channel.answer and channel.answer[1]["id"] == name:
            if said.after < 0 == said.number:
                # It was answered on another connection, but this one needs a `start`.
                self._tell(said.request)
            return
        if request and request.id == name:
            if request.state is not RequestState.ASIDE:
                return
            request.text = said.request
        else:
            if request:
                self.queue.withdraw(request)
            request = channel.request = TimedRequest(name, *said[1:4], *said[7:10])
            request.used = self._used_elsewhere.get(name, 0)
        if self.queue.add(request, now := self._clock(), scored_play=self._scored_lines > 0):
            self._send_request(request)
        else:
            self._release(now)

    def _release(self, now: float) -> None:
        if self.queue.held:
            for request in self.queue.release(now, scored_play=self._scored_lines > 0):
                self._send_request(request)

    def _send_request(self, request: TimedRequest) -> None:
        if self._send:
            self.channels[request.line].seen = True
            self._send(_with_time_left(request) if request.used else request.text, True)

    def _time_out(self, now: float, fault_stands: Callable[[float], bool]) -> None:
        for request in self.queue.run_out(now, fault_stands):
            if self._send:
                fault = _fault(request, FaultKind.TIMEOUT, f"No answer within {request.deadline:g} s.")
            else:
                words = f"Not connected, and not back within {request.deadline:g} s."
                fault = _fault(request, FaultKind.NO_CONNECTION, words)
            if channel := self.channels.get(request.line):
                channel.timed_out.add(request.id)
            self._pass_on([(request, fault, request.deadline or 0)])

    def _excuse(self) -> float:
        """Takes any outage off the time of the open request, and returns the time."""
        now = self._clock()
        if not self._is_local:
            outages = self._room.outages
            self.queue.excuse(outages.excused_until(self._connected_at, now, patient=self._scored_lines > 0))
        return now

    def _open(self, line: str, match: int, scored: bool) -> Channel:
        # The match may have moved to a new line, as after its worker died. The new `start` replaces the old.
        for earlier in [it for it in self.channels.values() if it.match == match]:
            self._close(earlier, "")
        self._scored_lines += scored
        self.channels[line] = Channel(line, match, scored, bus.reply, self._clock(), self._had.pop(line, -1))
        return self.channels[line]

    def _make_room(self, channel: Channel) -> bool:
        """A match that finds none waits at no cost. A scored one takes the place of a casual one."""
        playing = [it for it in self.channels.values() if it.has_room]
        if self._send and len(playing) >= (self._capacity or 1):
            casual = next((it for it in playing if not it.scored), None)
            if casual is None or not channel.scored:
                return False
            self._close(casual, _let_go(casual) if self._capacity else "", refill=False)
        channel.has_room = True
        return True

    def _close(self, channel: Channel, last_words: str, *, refill: bool = True) -> None:
        del self.channels[channel.line]
        self._scored_lines -= channel.scored
        if channel.request:
            self.queue.withdraw(channel.request)
        if last_words and (channel.seen if channel.has_room else channel.number >= 0):
            self._tell(last_words)
        if refill and (waiting := [it for it in self.channels.values() if not it.has_room]):
            self.ask_for_missed([min(waiting, key=lambda it: (not it.scored, it.match)).line])
        self._release(self._clock())

    def _tell(self, text: str) -> None:
        if self._send:
            self._send(text, False)


def _fits(answer: Message) -> bool:
    """`ready` is for `start`, which is a line's first message, and `move` for the others."""
    return bool(answer["type"] == "fail" or (answer["type"] == "ready") == answer["id"].endswith(".0"))


def _fault(request: TimedRequest, kind: str, words: str) -> Message:
    return {"type": "fault", "id": request.id, "kind": kind, "message": words}


def _let_go(channel: Channel) -> str:
    """Ends a match for the player alone. If its line lives, it is resent from the start when there is room."""
    keys = {"id": f"{channel.line}.{channel.number + 1}", "match": channel.match, "finished": False}
    return messages.write("end", **keys, ranks=[], scores=[])


def _with_time_left(request: TimedRequest) -> str:
    message = orjson.loads(request.text)
    if message["type"] == "turn" and request.deadline:
        message["deadline"] = round(max(request.deadline - request.used, 0.001), 3)
    return orjson.dumps(message).decode()
