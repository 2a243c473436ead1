"""What a scout looks for in four in a row: the wins and the blocks that a bot misses."""

from collections.abc import Sequence

from games.scouting.habits import Fact, Habits, Played


class FourHabits(Habits):
    def facts(self, matches: Sequence[Played]) -> list[Fact]:
        wins, blocks = [], []
        for match in matches:
            for number in match.chosen:
                before, after = match.states[number - 1 : number + 1]
                if winning := before.wins_for(match.seat):
                    wins.append(bool(winning & after.taken))
                elif danger := before.wins_for(1 - match.seat):
                    blocks.append(bool(danger & after.taken))
        return [
            _missed("Wins", wins, "took {} of {} wins in one move"),
            _missed("Blocks", blocks, "blocked {} of {} threats"),
        ]


def _missed(what: str, seen: list[bool], words: str) -> Fact:
    return Fact(f"{what} missed", f"{seen.count(False):,}", f"It {words.format(sum(seen), len(seen))}.")


HABITS = FourHabits
