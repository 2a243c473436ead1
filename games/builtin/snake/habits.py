"""What a scout looks for in Snake: how a snake dies, and when it goes for food."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from games.builtin.snake.board import STEPS
from games.builtin.snake.rules import Position
from games.contract import Game
from games.scouting.habits import Fact, Habits, Played, Situation, Turn

CHOICES = ("towards food", "away from food")
HUNGRY_BELOW = 30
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
    def __init__(self, game: Game) -> None:
        self.choices = CHOICES

    def action(self, choice: str) -> str:
        return f"moves {choice}"

    def by_chance(self, choices: Sequence[str]) -> float:
        """Of three free cells, two lie the same way."""
        return 2 / 3

    def turns(self, match: Played) -> Iterator[Turn]:
        """Only those in which it had a free cell of each kind."""
        for number in match.chosen:
            before, after = match.states[number - 1 : number + 1]
            own = before.snakes[match.seat]
            if before.food:
                here = _to_food(before, own.body[0])
                away = [_to_food(before, cell) > here for cell in _free_cells(match, before)]
                if len(set(away)) == 2:
                    choice = CHOICES[_to_food(before, after.snakes[match.seat].body[0]) > here]
                    yield Turn(choice, self.situations(match, number), 10 * len(away) + sum(away))

    def situations(self, match: Played, number: int) -> tuple[Situation, ...]:
        state = match.states[number - 1]
        longest = all(state.scores[match.seat] > state.scores[it] for it in state.to_move if it != match.seat)
        hungry = state.snakes[match.seat].health < HUNGRY_BELOW
        return (
            Situation("when it is the longest" if longest else "when it is not the longest", "By its length"),
            Situation("when it is hungry" if hungry else "when it is well fed", "By its health"),
        )

    def facts(self, matches: Sequence[Played]) -> list[Fact]:
        ends = [(match, match.states[-1].snakes[match.seat]) for match in matches]
        deaths: dict[str, list[tuple[int, int]]] = {}
        for match, (_, _, death) in ends:
            if death:
                deaths.setdefault(_how_it_died(match, death.turn, death.cause), []).append(
                    (match.id, death.turn)
                )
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
    if not _free_cells(match, match.states[turn - 1]):
        return "Shut in"
    return BY_CAUSE[cause] if turn in match.chosen else "No answer"


def _free_cells(match: Played, state: Position) -> list[tuple[int, int]]:
    assert match.rules
    (x, y), size = state.snakes[match.seat].body[0], match.rules.settings["size"]
    taken = {cell for snake in state.snakes if not snake.death for cell in snake.body[:-1]}
    beside = ((x + dx, y + dy) for dx, dy in STEPS.values())
    return [cell for cell in beside if cell not in taken and 0 <= min(cell) <= max(cell) < size]


def _to_food(state: Position, cell: tuple[int, int]) -> int:
    return min(abs(cell[0] - x) + abs(cell[1] - y) for x, y in state.food)


HABITS = SnakeHabits
