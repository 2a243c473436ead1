"""The matches that are open on one connection.

Each match has a line in some worker, which numbers its messages. They are passed on in order and without gaps, for at
most `capacity` matches at once. A line resends whatever was missed, so any web process can take a player over.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from time import monotonic

from arena.base import bus
from arena.play.connected import messages
from arena.play.connected.backlog import Backlog
from arena.play.connected.bus_messages import (
    Answer,
    Listening,
    Resend,
    Resent,
    Stakes,
    StillWaiting,
    ToPlayer,
)
from arena.play.connected.messages import Place
from games.contract import Message

SECONDS_BETWEEN_RESENDS = 0.25
SECONDS_TO_ANSWER_A_ROLL_CALL = 1
REQUESTS = '{"type":"turn"', '{"type":"start"'
END = '{"type":"end"'


@dataclass(slots=True)
class Conversation:
    match: int
    stakes: int
    number: int
    """Of the last message that the player has been given."""
    to_line: bus.Sender
    line_is_alive: bool = True
    """Cleared by a roll call, and set by anything that the line says."""
    open_request: str | None = None
    last_answer: Answer | None = None
    resend_asked_at: float = 0


class Conversations:
    def __init__(
        self, player: str, capacity: int | None, after: Iterable[Place], send: Callable[[str, bool], object]
    ) -> None:
        """`send` takes a text for the player, and whether it is a request."""
        self.backlog = Backlog()
        self.half_resent: set[str] = set()
        """Lines that have more to resend, once the player has read the last part."""
        self._player, self._capacity, self._send = player, capacity, send
        self._open: dict[str, Conversation] = {}
        self._had_before = dict(after)
        """The player's last message of each line that has not yet spoken on this connection."""
        self._ended: dict[str, Answer | None] = {}
        self._short_of_room = False
        self._roll_called_at = self._all_asked_at = 0.0

    @property
    def count(self) -> int:
        return len(self._open)

    def places(self) -> list[Place]:
        """The last message that the player has of each match."""
        numbers = {line: it.number for line, it in self._open.items()} | self._had_before
        return [Place(*it) for it in numbers.items()]

    def ask_all_lines(self) -> None:
        self._all_asked_at = monotonic()
        bus.to_workers(Resend(self._player, None, dict(self.places())))

    def ask_for_more(self) -> None:
        while self.half_resent:
            if conversation := self._open.get(line := self.half_resent.pop()):
                self._ask_line(line, conversation)

    # From the player.

    def pass_on(self, answers: Sequence[Message], round_trip: float) -> None:
        """Takes the answers that arrived together."""
        timed: dict[str, Message] = {}
        others = []
        for answer in answers:
            conversation = self._open.get(line := str(answer["id"]).partition(".")[0])
            if conversation and conversation.open_request == answer["id"] and line in self.backlog.requests:
                timed[line], conversation.open_request = answer, None
            else:
                others.append(answer)
        if timed:
            charges = self.backlog.charge(list(timed), round_trip)
            for (line, answer), seconds in zip(timed.items(), charges, strict=True):
                conversation = self._open[line]
                conversation.last_answer = Answer(self._player, line, conversation.number, answer, seconds)
                conversation.to_line(conversation.last_answer)
        for answer in others:
            self._pass_on_untimed(answer)

    def _pass_on_untimed(self, answer: Message) -> None:
        """A late or second answer, or one to a request that an earlier connection carried. The line judges it."""
        line, number = messages.read_place(answer["id"]) or ("", 0)
        if line in self._open or line in self._had_before:
            bus.to_workers(Answer(self._player, line, number, answer))
        elif line not in self._ended:
            self._send(messages.refusal(answer["id"], "unasked"), False)
        elif (last := self._ended[line]) and last.number == number:
            self._send(messages.refusal(answer["id"], "duplicate"), False)
        elif answer["type"] != "ready":
            self._send(messages.refusal(answer["id"], "late", "That match is over."), False)

    # From the lines.

    def on_message(self, message: ToPlayer) -> None:
        _, text, line, number, match, stakes = message
        conversation = self._open.get(line)
        if conversation and number == conversation.number + 1 and not text.startswith(END):
            self._deliver(line, conversation, number, text)
        elif not line:
            self._send(text, False)
        elif text.startswith(END):
            # Passed on even after a gap, since its line is closed and cannot resend. But not if the match goes on
            # in a newer line, for the player would forget that one.
            if conversation or (
                line in self._had_before and all(it.match != match for it in self._open.values())
            ):
                self._send(text, False)
            self._close(line)
        elif conversation:
            if number > conversation.number:
                self._repair(line, conversation)
        elif number != self._had_before.get(line, -1) + 1:
            self._ask_all_lines_soon()
        elif conversation := self._begin(line, match, stakes):
            self._deliver(line, conversation, number, text)

    def on_resent(self, resent: Resent) -> None:
        line = resent.line
        if conversation := self._open.get(line):
            conversation.line_is_alive, has = True, conversation.number
            if not resent.after <= has < resent.reached:
                return
        elif resent.after == self._had_before.get(line, -1) and (
            conversation := self._begin(line, resent.match, resent.stakes)
        ):
            # The open request is sent again even if the player had it, as its answer may have been lost.
            has = -1
        else:
            return
        for number, text in resent.missed:
            if number > has:
                self._deliver(line, conversation, number, text, resent)
        conversation.number = resent.reached
        if resent.more:
            self.half_resent.add(line)

    def on_still_waiting(self, probe: StillWaiting) -> Listening:
        """The line still waits, so one of us may have missed a message on the bus."""
        player, line, number, _, used = probe
        conversation = self._open.get(line)
        if conversation is None:
            if len(self._open) >= (self._capacity or 1) and self._short_of_room:
                self._call_the_roll()
                return Listening(player, line, number, True, used, queued=True)
            self._ask_all_lines_soon()
        else:
            conversation.line_is_alive = True
            if (answer := conversation.last_answer) and answer.number == number:
                bus.to_workers(answer._replace(repeated=True))
                return Listening(player, line, number, True, answer.seconds)
            if conversation.number != number:
                self._repair(line, conversation)
        return Listening(player, line, number, True, *self.backlog.time_used(probe))

    def _deliver(
        self, line: str, conversation: Conversation, number: int, text: str, resent: Resent | None = None
    ) -> None:
        conversation.number, conversation.line_is_alive = number, True
        asks = text.startswith(REQUESTS)
        self._send(text, asks)
        # A `start` that is resent with what followed it was answered long ago.
        if asks and (resent is None or (number == resent.reached and not resent.more)):
            conversation.open_request = f"{line}.{number}"
            self.backlog.add(line, number, conversation.stakes, resent.seconds_used if resent else 0)
        elif conversation.open_request:
            conversation.open_request = None
            self.backlog.drop(line)

    def _begin(self, line: str, match: int, stakes: int) -> Conversation | None:
        """`None` while there is no room. The line is asked again when there is."""
        for other, conversation in list(self._open.items()):
            if conversation.match == match:
                # The match has moved to a new line, as after its worker died.
                self._forget(other)
        if len(self._open) >= (self._capacity or 1):
            self._short_of_room = True
            lowest = min(self._open, key=lambda other: self._open[other].stakes)
            if not self._open[lowest].stakes < stakes == Stakes.TOURNAMENT:
                self.backlog.drop(line)
                return None
            self._let_go(lowest)
        self._open[line] = Conversation(match, stakes, self._had_before.pop(line, -1), bus.reply)
        return self._open[line]

    def _close(self, line: str) -> None:
        if conversation := self._forget(line):
            self._ended[line] = conversation.last_answer
            if len(self._ended) > (self._capacity or 1):
                del self._ended[next(iter(self._ended))]
            if self._short_of_room:
                self._short_of_room = False
                self.ask_all_lines()

    def _forget(self, line: str) -> Conversation | None:
        self._had_before.pop(line, None)
        self.backlog.drop(line)
        return self._open.pop(line, None)

    def _let_go(self, line: str) -> None:
        """Ends a match for the player alone. If its line lives, it is resent from the start when there is room."""
        conversation = self._open[line]
        self._forget(line)
        if self._capacity:
            keys = {"id": f"{line}.{conversation.number + 1}", "match": conversation.match, "finished": False}
            self._send(messages.write("end", **keys, ranks=[], scores=[]), False)

    def _call_the_roll(self) -> None:
        """A worker that dies sends no `end`, so the room that its matches took is found by asking who is there."""
        if monotonic() - self._roll_called_at < SECONDS_TO_ANSWER_A_ROLL_CALL:
            return
        self._roll_called_at = monotonic()
        for line, conversation in list(self._open.items()):
            if not conversation.line_is_alive:
                self._let_go(line)
            conversation.line_is_alive = False
        self.ask_all_lines()

    def _repair(self, line: str, conversation: Conversation) -> None:
        conversation.line_is_alive = True
        overdue = monotonic() - conversation.resend_asked_at > SECONDS_BETWEEN_RESENDS
        if overdue and line not in self.half_resent:
            self._ask_line(line, conversation)

    def _ask_line(self, line: str, conversation: Conversation) -> None:
        conversation.resend_asked_at = monotonic()
        bus.to_workers(Resend(self._player, line, {line: conversation.number}))

    def _ask_all_lines_soon(self) -> None:
        if monotonic() - self._all_asked_at > SECONDS_BETWEEN_RESENDS:
            self.ask_all_lines()
