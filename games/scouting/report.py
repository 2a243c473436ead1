"""Puts a scouting report together from a bot's matches, in bounded work however many there are."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from games.contract import Game
from games.referee import Referee
from games.scouting.habits import Fact, Habits, Played, Situation, Turn, habits_of
from games.scouting.patterns import (
    FALSE_CLAIM_RISK,
    MOST_PATTERNS,
    Pattern,
    evidence,
    find_patterns,
    merge_copying,
)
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
        patterns=[_claim(pattern, habits) for pattern in merge_copying(patterns, counted)[:MOST_PATTERNS]],
        charts=sorted((Chart(*chart) for chart in charts.items()), key=_turns_explained, reverse=True),
        facts=habits.facts(matches) if turns else [],
        predictability=measure_predictability(named, _luck_of_guessing(named, choices, habits)),
    )


def _luck_of_guessing(turns: Sequence[Turn], choices: Sequence[str], habits: Habits) -> float:
    """A guesser picks among the choices that were open, and the rare ones are left out of its test."""
    if not turns or not habits.lists_moves:
        return habits.by_chance(choices)
    on_footing = Counter(turn.footing for turn in turns)
    open_on = {each: sum(habits.is_open(choice, each) for choice in choices) for each in on_footing}
    return sum(count / open_on[each] for each, count in on_footing.items()) / len(turns)


def _rebuild(game: Game, appearances: Iterable[Appearance]) -> list[Played]:
    matches, moves_left = [], MOST_MOVES
    for settings, seats, seat, transcript, seed, match_id in islice(appearances, MOST_MATCHES):
        referee = Referee(game, settings, seats, seed)
        states = [referee.state, *islice(referee.rebuild(transcript), max(1, moves_left // seats))]
        chosen = [
            number for number in range(1, len(states)) if transcript.moves[number - 1][seat] is not None
        ]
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


def _rows(
    turns: Mapping[Turn, int], choices: Sequence[str], patterns: Sequence[Pattern]
) -> dict[Situation | None, Row]:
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
        habit = any(
            pattern.choice == choice
            and pattern.situation in implied[situation]
            and (
                pattern.situation == situation
                or evidence(times, total, pattern.expected) > -math.log(FALSE_CLAIM_RISK)
            )
            for pattern in patterns
        )
        return Share(choice, times, times / total, habit)

    return {
        situation: Row(
            situation.text if situation else "", mix.total(), [share(situation, c) for c in choices]
        )
        for situation, mix in mixes.items()
    }


def _turns_explained(chart: Chart) -> int:
    return sum(share.times for row in chart.rows for share in row.shares if share.habit)


def _claim(pattern: Pattern, habits: Habits) -> Claim:
    situation = pattern.situation.text if pattern.situation else ""
    # Rounding must not turn a habit with exceptions into "100%".
    often = "every time" if pattern.times == pattern.turns else f"{min(pattern.share, 0.99):.0%} of the time"
    condition = (pattern.situation and pattern.situation.condition) or habits.condition(pattern.choice)
    sentence = f"{situation} it {habits.action(pattern.choice)} {often}{condition}.".strip()
    if not pattern.choice:
        sentence = f"{situation} {often}."
    return Claim(
        sentence[0].upper() + sentence[1:],
        situation,
        pattern.choice,
        pattern.share,
        pattern.expected,
        pattern.times,
        pattern.turns,
    )
