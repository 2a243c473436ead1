"""What a scout looks for in Snake: how a snake dies."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean

from games.builtin.snake.grid import Grid
from games.scouting.habits import Fact, Habits, Played, Turn

MOST_EXAMPLES = 5
DEATHS = {
    "Shut in": "had no free cell to move to",
    "Walls": "hit a wall when it had a free cell",
    "Bodies": "ran into a body when it had a free cell",
    "Head-on": "met the head of a snake that was at least as long",
    "Starved": "ran out of health",
    "No answer": "gave no move, and so went straight on",
}
BY_CAUSE = {"wall": "Walls", "self": "Bodies", "body": "Bodies", "head": "Head-on", "tie": "Head-on"}


class SnakeHabits(Habits):
    # Which way a snake goes depends on the board, so a lean one way is no weakness.
    can_be_used = False

    def turns(self, match: Played) -> Iterator[Turn]:
        return (Turn(match.states[number].moves[match.seat], ()) for number in match.chosen)

    def facts(self, matches: Sequence[Played]) -> list[Fact]:
        ends = [(match, match.states[-1].snakes[match.seat]) for match in matches]
        deaths: dict[str, list[tuple[int, int]]] = defaultdict(list)
        for match, (_, _, death) in ends:
            if death:
                deaths[_how_it_died(match, death.turn, death.cause)].append((match.id, death.turn))
        total, facts = sum(map(len, deaths.values())), []
        for label, found in sorted(deaths.items(), key=lambda kind: -len(kind[1])):
            sentence = f"In {len(found)} of its {total} deaths it {DEATHS[label]}."
            facts.append(Fact(label, f"{len(found) / total:.0%}", sentence, tuple(found[-MOST_EXAMPLES:])))
        turns = fmean(snake.death.turn if snake.death else match.states[-1].turn for match, snake in ends)
        grown = f"On average it grows to a length of {fmean(len(snake.body) for _, snake in ends):.0f}."
        return [*facts, Fact("Turns alive", f"{turns:,.0f}", grown)]


def _how_it_died(match: Played, turn: int, cause: str) -> str:
    if cause == "starved":
        return "Starved"
    if not Grid(match.rules.question(match.states[turn - 1], match.seat) or {}).exits():
        return "Shut in"
    return BY_CAUSE[cause] if turn in match.chosen else "No answer"


HABITS = SnakeHabits
