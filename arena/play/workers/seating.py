"""Sets up claimed matches for play: the table with its house bots, and a line to each other player."""

from collections import Counter, OrderedDict
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from arena.base.addresses import parse_address, program_of
from arena.base.calls.http import HttpLine
from arena.base.calls.line import Line, OnAnswer
from arena.core.bots.models import Bot, Kind
from arena.core.matches.models import Match, Priority, Seat, Status
from arena.core.matches.rebuilding import rebuilt, require_same_rules
from arena.core.matches.transcripts import load_transcript
from arena.play.connected.line import SocketLine
from arena.play.workers.lending import Lender
from games.contract import Move
from games.referee import Referee
from games.registry import get_game
from games.table import Table

RESTING_TABLES = 64
MEETINGS_RECALLED = 20

file_lines: dict[int, Callable[..., Line]] = {}
"""By bot, how to reach the files that a command has started. In a server it stays empty, so no server runs code."""


class Tables:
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


def open_lines(
    lender: Lender, match: Match, seats: Sequence[Seat], referee: Referee, on_answer: Callable[..., None]
) -> dict[int, Line]:
    """By seat, for all that are still in the match. `on_answer` takes the seat before a line's own arguments."""
    deadline = None if match.debug else match.settings["deadline"]
    names, scored = [seat.name for seat in seats], match.priority == Priority.TOURNAMENT
    shared = _programs_with_several_bots([it.bot.key for it in seats if it.bot and it.kind == Kind.HTTP])

    def open_line(seat: Seat, answered: OnAnswer) -> Line:
        bot = seat.bot
        if bot is None or bot.kind == Kind.SOCKET:
            return SocketLine(
                lender.loop,
                referee,
                match.pk,
                seat.number,
                names,
                seat.bot_id,
                deadline,
                answered,
                in_tournament=scored,
            )
        if bot.kind == Kind.FILE:
            return file_lines[bot.pk](referee, match.pk, match.seed, seat.number, names, deadline, answered)
        return HttpLine(
            lender.loop,
            referee.game.protocol,
            parse_address(bot.url),
            seat.dialect or bot.dialect,
            deadline,
            answered,
            pinned_ip=bot.pinned_ip,
            fresh_connections=bot.fresh_connections or program_of(bot.key) in shared,
        )

    return {
        seat.number: lender.line(match, seats, seat, partial(open_line, seat), partial(on_answer, seat))
        for seat in (seats[number] for number in referee.still_in)
        if seat.kind != Kind.HOUSE
    }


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
    table = Table(game, match.settings, [seat.name for seat in seats], house, match.seed)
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
        meetings.append(Match.with_sealed.prefetch_related("seats").get(pk=earlier))
        earlier = meetings[-1].after_id
    return [meeting for meeting in reversed(meetings) if meeting.status == Status.FINISHED]


def _rounds_of(meeting: Match, name: str) -> list[tuple[Move, Any]]:
    referee, states = rebuilt(meeting)
    numbers = [seat.number for seat in meeting.seats.all() if seat.name == name]
    return [
        (state.moves[number], referee.rules.report(state, number)) for state in states for number in numbers
    ]
