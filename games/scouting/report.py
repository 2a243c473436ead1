"""Puts a scouting report together from a bot's matches, in bounded work however many there are."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from games.contract import Game
from games.referee import Referee
from games.scouting.habits import Fact, Habits, Played, Situation, Turn, habits_of
from games.scouting.patterns import Pattern, find_patterns
from games.scouting.predictability import Predictability, measure_predictability
from games.settings import Settings
from games.transcript import Transcript

MOST_MATCHES = 200
MOST_MOVES = 30_000
"""Counting every seat's, since each round has to be played again."""
MOST_CHOICES = 8
OTHER = "something else"


class Appearance(NamedTuple):
    """A match that the bot played in."""

    settings: Settings
    seats: int
    seat: int
    transcript: Transcript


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
    matches = _replay(game, newest_first)[::-1]
    turns = [turn for match in matches for turn in habits.turns(match)]
    choices = habits.choices
    if not choices:
        choices, turns = _commonest_choices(turns)
    counted = Counter(turns)
    patterns = find_patterns(counted, [choice for choice in choices if choice != OTHER], habits)
    claimed = {(pattern.situation, pattern.choice) for pattern in patterns}
    rows = _rows(counted, choices, claimed)
    charts: defaultdict[str, list[Row]] = defaultdict(list)
    for situation in sorted(filter(None, rows), key=lambda row: (row.chart, row.order, row.text)):
        charts[situation.chart].append(rows[situation])
    return Report(
        matches=len(matches),
        moves=len(turns),
        mix=rows[None].shares if turns else [],
        patterns=[_claim(pattern, habits) for pattern in patterns],
        charts=[Chart(title, rows) for title, rows in sorted(charts.items(), key=_those_with_habits_first)],
        facts=habits.facts(matches) if turns else [],
        predictability=measure_predictability(
            [turn for turn in turns if turn.choice != OTHER], habits.by_chance(choices)
        ),
    )


def _replay(game: Game, appearances: Iterable[Appearance]) -> list[Played]:
    matches, moves_left = [], MOST_MOVES
    for settings, seats, seat, transcript in islice(appearances, MOST_MATCHES):
        referee = Referee(game, settings, seats)
        states = [referee.state, *islice(referee.replay(transcript), max(1, moves_left // seats))]
        chosen = [
            number for number in range(1, len(states)) if transcript.moves[number - 1][seat] is not None
        ]
        matches.append(Played(seat, states, chosen))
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
    turns: Mapping[Turn, int], choices: Sequence[str], claimed: set[tuple[Situation | None, str]]
) -> dict[Situation | None, Row]:
    """The mix of choices in each charted situation, and under `None` in all."""
    mixes: defaultdict[Situation | None, Counter[str]] = defaultdict(Counter)
    for turn, count in turns.items():
        for situation in (None, *turn.situations):
            if situation is None or situation.chart:
                mixes[situation][turn.choice] += count
    return {
        situation: Row(
            situation.text if situation else "",
            mix.total(),
            [
                Share(choice, mix[choice], mix[choice] / mix.total(), (situation, choice) in claimed)
                for choice in choices
            ],
        )
        for situation, mix in mixes.items()
    }


def _those_with_habits_first(chart: tuple[str, list[Row]]) -> bool:
    return not any(share.habit for row in chart[1] for share in row.shares)


def _claim(pattern: Pattern, habits: Habits) -> Claim:
    situation = pattern.situation.text if pattern.situation else ""
    # Rounding must not turn a habit with exceptions into "100%".
    often = "every time" if pattern.times == pattern.turns else f"{min(pattern.share, 0.99):.0%} of the time"
    condition = (pattern.situation and pattern.situation.condition) or habits.condition(pattern.choice)
    sentence = f"{situation} it {habits.action(pattern.choice)} {often}{condition}.".strip()
    return Claim(
        sentence[0].upper() + sentence[1:],
        situation,
        pattern.choice,
        pattern.share,
        pattern.expected,
        pattern.times,
        pattern.turns,
    )
