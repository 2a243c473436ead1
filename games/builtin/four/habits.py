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
            Fact(
                "Wins missed",
                f"{wins.count(False):,}",
                f"It took {sum(wins):,} of {len(wins):,} wins in one move.",
            ),
            Fact(
                "Blocks missed",
                f"{blocks.count(False):,}",
                f"It blocked {sum(blocks):,} of {len(blocks):,} threats.",
            ),
        ]


HABITS = FourHabits
