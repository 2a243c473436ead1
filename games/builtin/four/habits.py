"""What a scout looks for in four in a row: the wins and the blocks that a bot misses."""

from collections.abc import Iterator, Sequence

from games.scouting.habits import Fact, Habits, Played, Turn

MOST_EXAMPLES = 5


class FourHabits(Habits):
    # The opponent sees each disc before it answers, and a good bot does favour the middle.
    can_be_used = False

    def turns(self, match: Played) -> Iterator[Turn]:
        """People count the columns from 1."""
        for number in match.chosen:
            yield Turn(f"column {match.states[number].moves[match.seat] + 1}", ())

    def facts(self, matches: Sequence[Played]) -> list[Fact]:
        wins, blocks = [], []
        for match in matches:
            for number in match.chosen:
                before, after = match.states[number - 1 : number + 1]
                if winning := before.wins_for(match.seat):
                    wins.append((match.id, number, bool(winning & after.taken)))
                elif danger := before.wins_for(1 - match.seat):
                    blocks.append((match.id, number, bool(danger & after.taken)))
        return [
            _missed("Wins", wins, "took {} of {} wins in one move"),
            _missed("Blocks", blocks, "blocked {} of {} threats"),
        ]


def _missed(what: str, chances: list[tuple[int, int, bool]], words: str) -> Fact:
    missed = [(match, number) for match, number, taken in chances if not taken]
    sentence = f"It {words.format(len(chances) - len(missed), len(chances))}."
    return Fact(f"{what} missed", f"{len(missed):,}", sentence, tuple(missed[-MOST_EXAMPLES:]))


HABITS = FourHabits
