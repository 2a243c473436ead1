"""Finds the habits that luck cannot explain.

A bot with no habits makes each choice as often in one situation as in any other. Each pair of a situation
and a choice is tested against that, and the risk of a false claim is divided among the pairs (Bonferroni).
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from games.scouting.habits import REPEATS, Footing, Habits, Situation, Turn

FALSE_CLAIM_RISK = 0.01
"""For a whole report."""
SMALLEST_LIFT = 0.1
"""A habit must raise a share by this much. A smaller one may be real, but is not worth a sentence."""
MOST_PATTERNS = 8
PLAINNESS = 1.15
"""When two situations describe one habit, the one with a chart wins unless the other has this much more evidence."""

Turns = Mapping[Turn, int]
"""How often each was seen."""


class Pattern(NamedTuple):
    situation: Situation | None
    """`None` for a favourite: a choice made more often than by chance, whatever the situation."""
    choice: str
    times: int
    turns: int
    expected: float
    """The share if it were no habit."""

    @property
    def share(self) -> float:
        return self.times / self.turns

    @property
    def evidence(self) -> float:
        return evidence(self.times, self.turns, self.expected)

    def shows_in(self, times: int, turns: int) -> bool:
        """Whether these counts, from some of its turns, show the habit by themselves."""
        return evidence(times, turns, self.expected) > -math.log(FALSE_CLAIM_RISK)


def evidence(times: int, turns: int, expected: float) -> float:
    """Minus the log of the chance that luck gives so high a count, or 0 if the share is barely above `expected`.

    It is the Chernoff-Hoeffding bound, which also holds for draws without replacement and for a mix of rates.
    """
    if not turns or (share := times / turns) < expected + SMALLEST_LIFT:
        return 0
    misses = (turns - times) * math.log((1 - share) / (1 - expected)) if times < turns else 0
    return times * math.log(share / expected) + misses


def luck(turns: Turns, choices: Sequence[str], habits: Habits) -> float:
    """A random bot's share for one choice in these turns."""
    usual = habits.by_chance(choices)
    shares = [usual if isinstance(it.footing, int) else 1 / len(it.footing) for it in turns]
    return fmean(shares, list(turns.values())) if turns else usual


def find_patterns(turns: Turns, choices: Sequence[str], habits: Habits) -> list[Pattern]:
    """Favourites, then the best supported habits."""
    situations = {situation for turn in turns for situation in turn.situations}
    needed = math.log((len(situations) + 1) * max(1, len(choices)) / FALSE_CLAIM_RISK)
    favourites, habitual = [], []
    for choice in choices:
        open_turns = {turn: count for turn, count in turns.items() if habits.is_open(choice, turn.footing)}
        times = sum(count for turn, count in open_turns.items() if turn.choice == choice)
        favourite = Pattern(None, choice, times, sum(open_turns.values()), luck(open_turns, choices, habits))
        if favourite.evidence > needed:
            favourites.append(favourite)
        habitual += _habits_with(choice, open_turns, needed)
    habitual.sort(key=_merit, reverse=True)
    return favourites + list(_without_echoes(habitual, turns, needed))


def merge_copying(patterns: Sequence[Pattern], turns: Turns) -> list[Pattern]:
    """Habits that say the same of several moves, such as rock after rock and paper after paper, become one."""
    kinds = [
        it.situation.copying if it.situation and it.situation.earlier_move == it.choice else ""
        for it in patterns
    ]
    # "After a win it repeats its last move" adds nothing to "it repeats its last move".
    kinds = [REPEATS if kind.endswith(REPEATS) and REPEATS in kinds else kind for kind in kinds]
    merged = []
    for index, (pattern, kind) in enumerate(zip(patterns, kinds, strict=True)):
        pooled = _pooled(kind, turns) if kind and kinds.count(kind) > 1 else None
        if not pooled or not pooled.evidence:
            merged.append(pattern)
        elif kinds.index(kind) == index:
            merged.append(pooled)
    return merged


def _pooled(kind: str, turns: Turns) -> Pattern:
    """Its `choice` is empty, since it holds for any."""
    usual: Counter[str] = Counter()
    for turn, count in turns.items():
        usual[turn.choice] += count
    times, total, expected = 0, 0, 0.0
    for turn, count in turns.items():
        if move := next((it.earlier_move for it in turn.situations if it.copying == kind), ""):
            times += count * (turn.choice == move)
            total += count
            expected += count * usual[move] / usual.total()
    return Pattern(Situation(kind), "", times, total, expected / total)


def _merit(pattern: Pattern) -> float:
    return pattern.evidence * (PLAINNESS if pattern.situation and pattern.situation.chart else 1)


def _without_echoes(patterns: Sequence[Pattern], turns: Turns, needed: float) -> Iterator[Pattern]:
    """Drops the patterns that only mirror a stronger one: where a habit does not apply, other choices are commoner."""
    for pattern in patterns:
        if pattern.share > 0.5 or any(
            again.situation == pattern.situation and again.evidence > needed
            for again in _tabulate(pattern.choice, turns)
        ):
            yield pattern
            turns = {
                turn: count
                for turn, count in turns.items()
                if turn.choice != pattern.choice or pattern.situation not in turn.situations
            }


def _habits_with(choice: str, turns: Turns, needed: float) -> list[Pattern]:
    """Situations overlap, so each further one must stand out among the turns that no earlier one explains."""
    supported = {it.situation: it for it in _tabulate(choice, turns) if it.evidence > needed}
    found: list[Pattern] = []
    while supported and len(found) < MOST_PATTERNS:
        candidates = [pattern for pattern in _tabulate(choice, turns) if pattern.situation in supported]
        best = max(candidates, key=_merit, default=None)
        if best is None or best.evidence <= needed:
            break
        found.append(supported.pop(best.situation))
        turns = {turn: count for turn, count in turns.items() if best.situation not in turn.situations}
    return found


def _tabulate(choice: str, turns: Turns) -> list[Pattern]:
    on_footing: Counter[Footing] = Counter()
    chosen_on_footing: Counter[Footing] = Counter()
    for turn, count in turns.items():
        on_footing[turn.footing] += count
        chosen_on_footing[turn.footing] += count * (turn.choice == choice)
    sums: defaultdict[Situation, list[float]] = defaultdict(lambda: [0, 0, 0])
    for turn, count in turns.items():
        times = count * (turn.choice == choice)
        expected = count * chosen_on_footing[turn.footing] / on_footing[turn.footing]
        for situation in turn.situations:
            row = sums[situation]
            row[0] += times
            row[1] += count
            row[2] += expected
    return [
        Pattern(situation, choice, int(times), int(total), expected / total)
        for situation, (times, total, expected) in sums.items()
    ]
