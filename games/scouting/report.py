"""Puts a scouting report together from a bot's matches, in bounded work however many there are."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from statistics import fmean
from typing import NamedTuple

from games.contract import Game
from games.referee import Referee
from games.scouting.habits import Fact, Habits, Played, Situation, Turn, habits_of
from games.scouting.patterns import MOST_PATTERNS, Pattern, Turns, find_patterns, merge_copying
from games.scouting.predictability import Predictability, measure_predictability
from games.settings import Settings
from games.transcript import Transcript

MOST_MATCHES = 200
MOST_MOVES = 30_000
"""Counting every seat's, since the referee has to rebuild each round."""
MOST_CHOICES = 8
OTHER = "something else"


class Appearance(NamedTuple):
    """A match that the bot played in."""

    settings: Settings
    seats: int
    seat: int
    transcript: Transcript
    seed: int = 0
    id: int = 0


@dataclass(frozen=True)
class Share:
    choice: str
    times: int
    share: float
    habit: bool


@dataclass(frozen=True)
class Row:
    situation: str
    turns: int
    shares: list[Share]


@dataclass(frozen=True)
class Chart:
    title: str
    rows: list[Row]


@dataclass(frozen=True)
class Claim:
    sentence: str
    situation: str
    choice: str
    share: float
    expected: float
    times: int
    turns: int


@dataclass(frozen=True)
class Report:
    matches: int
    moves: int
    mix: list[Share]
    patterns: list[Claim]
    charts: list[Chart]
    facts: list[Fact]
    predictability: Predictability | None


def scout(game: Game, newest_first: Iterable[Appearance]) -> Report:
    """Takes only as many matches from `newest_first` as it reads."""
    habits = habits_of(game)
    matches = _rebuild(game, newest_first)[::-1]
    turns = [turn for match in matches for turn in habits.turns(match)]
    choices = habits.choices
    if not choices:
        choices, turns = _commonest_choices(turns)
    counted = Counter(turns)
    searched = [choice for choice in choices if choice != OTHER and habits.can_be_used]
    patterns = find_patterns(counted, searched, habits)
    rows = _rows(counted, choices, patterns)
    charts: defaultdict[str, list[Row]] = defaultdict(list)
    for situation in sorted(filter(None, rows), key=lambda row: (row.chart, row.order, row.text)):
        charts[situation.chart].append(rows[situation])
    named = [turn for turn in turns if turn.choice != OTHER and habits.can_be_used]
    return Report(
        matches=len(matches),
        moves=len(turns),
        mix=rows[None].shares if turns else [],
        patterns=[_claim(it, counted, habits) for it in merge_copying(patterns, counted)[:MOST_PATTERNS]],
        charts=sorted((Chart(*chart) for chart in charts.items()), key=_turns_explained, reverse=True),
        facts=habits.facts(matches) if turns else [],
        predictability=measure_predictability(named, _luck_of_guessing(named, choices, habits)),
    )


def _luck_of_guessing(turns: Sequence[Turn], choices: Sequence[str], habits: Habits) -> float:
    """A guesser picks among the choices that were open, and the rare ones are left out of its test."""
    listed = [turn.footing for turn in turns if isinstance(turn.footing, frozenset)]
    return fmean(1 / len(it.intersection(choices)) for it in listed) if listed else habits.by_chance(choices)


def _rebuild(game: Game, appearances: Iterable[Appearance]) -> list[Played]:
    matches, moves_left = [], MOST_MOVES
    for settings, seats, seat, transcript, seed, match_id in islice(appearances, MOST_MATCHES):
        referee = Referee(game, settings, seats, seed)
        states = [referee.state, *islice(referee.rebuild(transcript), max(1, moves_left // seats))]
        chosen = [n for n in range(1, len(states)) if transcript.moves[n - 1][seat] is not None]
        matches.append(Played(seat, states, chosen, referee.rules, match_id))
        moves_left -= seats * len(states)
        if moves_left <= 0:
            break
    return matches


def _commonest_choices(turns: list[Turn]) -> tuple[tuple[str, ...], list[Turn]]:
    """For a game that does not list its moves. The rare ones become one choice."""
    counts = Counter(turn.choice for turn in turns)
    if len(counts) <= MOST_CHOICES:
        return tuple(sorted(counts)), turns
    kept = sorted(choice for choice, _ in counts.most_common(MOST_CHOICES - 1))
    return (*kept, OTHER), [turn if turn.choice in kept else turn._replace(choice=OTHER) for turn in turns]


def _rows(turns: Turns, choices: Sequence[str], patterns: Sequence[Pattern]) -> dict[Situation | None, Row]:
    """The mix of choices in each charted situation, and under `None` in all."""
    mixes: defaultdict[Situation | None, Counter[str]] = defaultdict(Counter)
    # A habit "after two or more draws" belongs to the row "after three draws" too.
    implied: dict[Situation | None, set[Situation | None]] = {None: {None}}
    for turn, count in turns.items():
        mixes[None][turn.choice] += count
        for situation in turn.situations:
            if situation.chart:
                mixes[situation][turn.choice] += count
                implied.setdefault(situation, set(turn.situations)).intersection_update(turn.situations)

    def share(situation: Situation | None, choice: str) -> Share:
        times, total = mixes[situation][choice], mixes[situation].total()
        relevant = (it for it in patterns if it.choice == choice and it.situation in implied[situation])
        habit = any(it.situation == situation or it.shows_in(times, total) for it in relevant)
        return Share(choice, times, times / total, habit)

    return {
        it: Row(it.text if it else "", mix.total(), [share(it, choice) for choice in choices])
        for it, mix in mixes.items()
    }


def _turns_explained(chart: Chart) -> int:
    return sum(share.times for row in chart.rows for share in row.shares if share.habit)


def _claim(pattern: Pattern, turns: Turns, habits: Habits) -> Claim:
    situation, choice, times, total, expected = pattern
    when, condition = (situation.text, situation.condition) if situation else ("", "")
    if not condition and not all(habits.is_open(choice, turn.footing) for turn in turns):
        condition = habits.while_open
    # Rounding must not turn a habit with exceptions into "100%".
    often = "every time" if times == total else f"{min(pattern.share, 0.99):.0%} of the time"
    text = f"{when} it {habits.action(choice)} {often}{condition}.".strip() if choice else f"{when} {often}."
    return Claim(text[0].upper() + text[1:], when, choice, pattern.share, expected, times, total)
