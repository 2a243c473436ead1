"""What a scout looks for in Attrition: the share of its army that a bot sends, and when."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from games.builtin.attrition.rules import War
from games.scouting.habits import OUTCOMES, Fact, Habits, Played, Situation, Turn

QUARTERS = ("up to a quarter", "a quarter to a half", "a half to three quarters", "over three quarters")
STANDING = "By its standing"
RIVALS = "By the armies left"
SMALLEST_ARMY_WITH_A_CHOICE = 3
FINE_GRAINED_ARMY = 20
"""In a smaller army, one soldier more or less moves a wager to another band."""


class AttritionHabits(Habits):
    choices = ("one soldier", *QUARTERS, "everything")

    def action(self, choice: str) -> str:
        return f"sends {choice} of its army" if choice in QUARTERS else f"sends {choice}"

    def by_chance(self, choices: Sequence[str]) -> float:
        return 1 / 3

    def turns(self, match: Played) -> Iterator[Turn]:
        for number in match.chosen:
            army, wager = match.states[number - 1].scores[match.seat], match.states[number].moves[match.seat]
            if army >= SMALLEST_ARMY_WITH_A_CHOICE:
                yield Turn(_band(wager, army), self.situations(match, number), min(army, FINE_GRAINED_ARMY))

    def situations(self, match: Played, number: int) -> tuple[Situation, ...]:
        before = match.states[number - 1]
        return _last_battle(before, match.seat), _standing(before, match.seat), _rivals(before)

    def facts(self, matches: Sequence[Played]) -> list[Fact]:
        battles = [
            (match.seat, match.states[number - 1], match.states[number])
            for match in matches
            for number in match.chosen
        ]
        share = fmean(after.moves[seat] / before.scores[seat] for seat, before, after in battles)
        gains = [
            after.scores[seat] - before.scores[seat]
            for seat, before, after in battles
            if after.winner == seat
        ]
        won = f"It won {len(gains):,} of {len(battles):,} battles."
        if gains:
            won += f" In {sum(gain < 0 for gain in gains):,} of those it still lost soldiers."
        return [
            Fact("Average wager", f"{share:.0%}", f"On average it sends {share:.0%} of its army."),
            Fact("Battles won", f"{len(gains) / len(battles):.0%}", won),
        ]


def _band(wager: int, army: int) -> str:
    if wager == 1:
        return "one soldier"
    return "everything" if wager == army else QUARTERS[(4 * wager - 1) // army]


def _last_battle(war: War, seat: int) -> Situation:
    if war.moves[seat] is None:
        return Situation("in the first battle", OUTCOMES, 0)
    if war.winner is None:
        return Situation("after a battle that nobody won", OUTCOMES, 3)
    if war.winner == seat:
        return Situation("after a win", OUTCOMES, 1)
    return Situation("after a loss", OUTCOMES, 2)


def _standing(war: War, seat: int) -> Situation:
    if war.scores[seat] < max(war.scores):
        return Situation("when behind", STANDING, 2)
    if war.scores.count(war.scores[seat]) > 1:
        return Situation("when level at the top", STANDING, 1)
    return Situation("with the largest army", STANDING, 0)


def _rivals(war: War) -> Situation:
    rivals = min(len(war.to_move) - 1, 3)
    words = ("one army", "two armies", "three or more armies")[rivals - 1]
    return Situation(f"against {words}", RIVALS, rivals)


HABITS = AttritionHabits
