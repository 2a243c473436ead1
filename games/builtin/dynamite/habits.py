"""What a scout looks for in Dynamite: the stake, and how the sticks and waterbombs are spent."""

from collections.abc import Iterator, Sequence
from functools import cache
from statistics import fmean

from games.builtin.dynamite.rules import DYNAMITE, WATERBOMB
from games.scouting.habits import Fact, Footing, Habits, Played, Situation, Turn

DRAWS = ("one draw", "two draws", "three draws", "four or more draws")
ARMED = ", while it has dynamite"
DISARMED = ", once its dynamite is gone"


@cache
def _at_stake(draws: int, condition: str) -> tuple[Situation, ...]:
    exactly = f"after {DRAWS[draws - 1]}" if draws else "at a stake of 1"
    counts = ("one", "two", "three")[:draws]
    at_least = (Situation(f"after {count} or more draws", condition=condition) for count in counts)
    return Situation(exactly, f"At each stake{condition}", draws, condition), *at_least


class DynamiteHabits(Habits):
    while_open = ARMED

    def action(self, choice: str) -> str:
        return f"throws {choice}"

    def by_chance(self, choices: Sequence[str]) -> float:
        return 1 / 3

    def is_open(self, choice: str, footing: Footing) -> bool:
        return choice != "dynamite" or bool(footing)

    def turns(self, match: Played) -> Iterator[Turn]:
        for number in match.chosen:
            before = match.states[number - 1]
            armed = before.dynamite[match.seat] > 0
            at_stake = _at_stake(min(before.stake - 1, len(DRAWS)), ARMED if armed else DISARMED)
            move = match.states[number].moves[match.seat]
            yield Turn(move.lower(), at_stake + self.situations(match, number), footing=armed)

    def facts(self, matches: Sequence[Played]) -> list[Fact]:
        return [*_waterbombs(matches), *_dynamite(matches)]


def _throws(matches: Sequence[Played], move: str) -> list[tuple[Played, int]]:
    return [
        (match, number)
        for match in matches
        for number in match.chosen
        if match.states[number].moves[match.seat] == move
    ]


def _waterbombs(matches: Sequence[Played]) -> Iterator[Fact]:
    thrown = _throws(matches, WATERBOMB)
    if not thrown:
        yield Fact("Wasted waterbombs", "0", "It threw no waterbombs.")
        return
    missed = sum(match.states[number].moves[1 - match.seat] != DYNAMITE for match, number in thrown)
    sentence = f"{missed:,} of its {len(thrown):,} waterbombs met no dynamite."
    if hopeless := sum(not match.states[number - 1].dynamite[1 - match.seat] for match, number in thrown):
        sentence += f" It threw {hopeless:,} when the opponent had none left."
    yield Fact("Wasted waterbombs", f"{missed / len(thrown):.0%}", sentence)
    if overdrawn := sum(match.states[number].submitted[match.seat] == DYNAMITE for match, number in thrown):
        sentence = "It asked for dynamite with none left, and threw a waterbomb instead: count the sticks."
        yield Fact("Dynamite it did not have", f"{overdrawn:,}", sentence)


def _dynamite(matches: Sequence[Played]) -> Iterator[Fact]:
    ended = [match for match in matches if not match.states[-1].to_move and not match.states[-1].forfeited]
    if ended:
        left = fmean(match.states[-1].dynamite[match.seat] for match in ended)
        supply = fmean(match.states[0].dynamite[match.seat] for match in ended)
        sentence = f"On average it ends a match with {left:.0f} of its {supply:.0f} sticks."
        yield Fact("Unspent dynamite", f"{left:.0f}", sentence)
    if thrown := _throws(matches, DYNAMITE):
        stake = fmean(match.states[number].pot for match, number in thrown)
        sentence = f"It throws dynamite at an average stake of {stake:.1f}."
        yield Fact("Stake per stick", f"{stake:.1f}", sentence)


HABITS = DynamiteHabits
