"""Sets up claimed matches for play: the table with its house bots, and a line to each other player."""

import math
from collections import Counter, OrderedDict
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from arena.base.addresses import THIS_MACHINE, parse_address, program_of
from arena.base.calls.http import HttpLine
from arena.base.calls.line import LONGEST_ROUND_TRIP, Line, OnAnswer
from arena.base.calls.loop import Loop
from arena.base.calls.roll_call import RollCaller
from arena.core.bots.models import Bot, Kind
from arena.core.matches.lifecycle import rests_between_steps
from arena.core.matches.models import Match, Priority, Seat, Status
from arena.core.matches.rebuilding import rebuilt, require_same_rules
from arena.core.matches.transcripts import load_transcript
from arena.play.connected.conversation import Conversation
from arena.play.connected.line import PERSONS_DEADLINE, SocketLine
from arena.play.connected.messages import player_key
from arena.play.workers.lending import Lender, LentLine
from games.contract import Move
from games.referee import Referee
from games.registry import get_game
from games.table import Table

RESTING_TABLES = 64
MEETINGS_RECALLED = 20

file_lines: dict[int, Callable[[Conversation, OnAnswer], Line]] = {}
"""By bot, how to reach the files that a command has started. In a server it stays empty, so no server runs code."""


class PausedTables:
    """Keeps the tables of paused wars, so that a step need not rebuild all the battles before it."""

    def __init__(self) -> None:
        self._resting: OrderedDict[int, Table] = OrderedDict()

    def take(self, match: Match, seats: Sequence[Seat]) -> Table:
        table = self._resting.pop(match.pk, None) or _new_table(match, seats)
        if table.referee.rounds_played < match.rounds_played:
            table.catch_up(load_transcript(match.pk).since(table.referee.transcript.lengths()))
        return table

    def keep(self, match: Match, table: Table) -> None:
        """Only for a table whose rounds are all stored."""
        self._resting[match.pk] = table
        if len(self._resting) > RESTING_TABLES:
            self._resting.popitem(last=False)


class Seating:
    """Opens the lines of a worker's matches."""

    def __init__(self, loop: Loop, room: RollCaller, lender: Lender) -> None:
        self._loop, self._room, self._lender = loop, room, lender

    def open_lines(
        self, match: Match, seats: Sequence[Seat], referee: Referee, on_answer: Callable[..., None]
    ) -> dict[int, Line]:
        """By seat, for all that are still in the match. `on_answer` takes the seat before a line's own arguments."""
        shared = _programs_with_several_bots([it.bot.key for it in seats if it.bot and it.kind == Kind.HTTP])
        waits_between_calls = match.terms.with_people or not rests_between_steps(match)
        lends = referee.game.protocol.stateless and not match.rated and waits_between_calls
        lines: dict[int, Line] = {}
        for seat in (seats[number] for number in referee.still_in if seats[number].kind != Kind.HOUSE):
            open_line, answered = (
                partial(self._open, match, seats, referee, shared, seat),
                partial(on_answer, seat),
            )
            if lends and seat.bot and seat.kind != Kind.FILE and seat.bot.capacity == 1:
                lines[seat.number] = LentLine(self._lender, match, seat.bot.key, open_line, answered)
            else:
                lines[seat.number] = open_line(answered)
        return lines

    def _open(
        self,
        match: Match,
        seats: Sequence[Seat],
        referee: Referee,
        shared: set[str],
        seat: Seat,
        answered: OnAnswer,
    ) -> Line:
        bot, scored = seat.bot, match.priority == Priority.TOURNAMENT
        deadline = None if match.debug else max(match.settings["deadline"], 0 if bot else PERSONS_DEADLINE)
        if bot and bot.kind == Kind.HTTP:
            # While such an opponent thinks, a bot could pass off its own silence as the room's.
            may_think_in_silence = any(it.kind == Kind.SOCKET for it in seats)
            return HttpLine(
                self._loop,
                referee.game.protocol,
                parse_address(bot.url),
                seat.dialect or bot.dialect,
                deadline,
                answered,
                pinned_ip=bot.pinned_ip,
                fresh_connections=bot.fresh_connections or program_of(bot.key) in shared,
                room=None if bot.key.startswith(THIS_MACHINE) else self._room,
                patient=scored and not match.reserved_for_id,
                shortest_outage=(deadline or 0) + 1 if may_think_in_silence else 0,
            )
        conversation = Conversation(referee, match.pk, seat.number, [it.name for it in seats], deadline)
        if bot and bot.kind == Kind.FILE:
            return file_lines[bot.pk](conversation, answered)
        line = SocketLine(
            conversation, player_key(seat.bot_id, match.pk, seat.number), answered, scored=scored
        )
        line.round_trip = min(((bot and bot.latency_ms) or 0) / 1000, LONGEST_ROUND_TRIP)
        return line


def _programs_with_several_bots(seated_keys: list[str]) -> set[str]:
    """Servers that host several bots. There, one bot's idle connection could block the calls to another."""
    if not seated_keys:
        return set()
    keys = {*seated_keys, *Bot.objects.filter(kind=Kind.HTTP, online=True).values_list("key", flat=True)}
    return {program for program, bots in Counter(map(program_of, keys)).items() if bots > 1}


def _new_table(match: Match, seats: Sequence[Seat]) -> Table:
    game = get_game(match.game)
    require_same_rules(match)
    match.rules_version = game.version
    house = {
        seat.number: game.house_bot(seat.bot.strategy)
        for seat in seats
        if seat.bot and seat.kind == Kind.HOUSE
    }
    clock = math.inf if match.debug else match.settings.get("clock", math.inf)
    table = Table(
        game,
        match.settings,
        [seat.name for seat in seats],
        house,
        match.seed,
        clocks=[clock if seat.bot else math.inf for seat in seats],
        match_id=f"{match.pk}-{match.attempt}-{match.created_at.timestamp():.0f}",
    )
    if house and match.rated and match.after_id and game.recalls_meetings:
        meetings = _earlier_meetings(match)
        for number in house:
            table.recall(
                number, [seen for meeting in meetings for seen in _rounds_of(meeting, seats[number].name)]
            )
    return table


def _earlier_meetings(match: Match) -> list[Match]:
    meetings: list[Match] = []
    earlier = match.after_id
    while earlier and len(meetings) < MEETINGS_RECALLED:
        meetings.append(Match.unfiltered.prefetch_related("seats").get(pk=earlier))
        earlier = meetings[-1].after_id
    return [meeting for meeting in reversed(meetings) if meeting.status == Status.FINISHED]


def _rounds_of(meeting: Match, name: str) -> list[tuple[Move, Any]]:
    referee, states = rebuilt(meeting)
    numbers = [seat.number for seat in meeting.seats.all() if seat.name == name]
    return [
        (state.moves[number], referee.rules.report(state, number)) for state in states for number in numbers
    ]
