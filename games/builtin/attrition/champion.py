"""Attrition's champion: a forecast of each opponent, and a look one battle ahead."""

from collections import Counter
from collections.abc import Sequence

from games.builtin.attrition.inference import Battle, Commander
from games.builtin.attrition.rival import Rival
from games.builtin.attrition.rules import fight

IMAGINED_BATTLES = 20
IMAGINED_WAGERS = 400
"""In a large war it imagines fewer battles, so as to answer as soon."""
SHARPNESS = 6.0
"""How steeply the chance of winning the war rises with the ratio of two armies."""
LEAD_BONUS = 1.1
"""What being ahead at all is worth, as a factor on that ratio: the larger army cannot be outbid."""


class Champion(Commander):
    """Learns how each army wagers, imagines the battle many times, and sends what leaves it best placed."""

    def set_up(self) -> None:
        super().set_up()
        self._rivals: list[Rival] = []

    def wager(self, soldiers: int, rivals: list[int], last: Battle | None) -> int:
        if len(rivals) == 1 and soldiers > rivals[0]:
            self._rivals = []
            return soldiers  # A forced win.
        if last is None or not self._rivals:
            self._rivals = [Rival() for _ in rivals]
        else:
            self._rivals = [self._rivals[place - 1].learn(last, place) for place in last.standing[1:]]
        if last is None and len(rivals) > 1 and soldiers <= max(rivals):
            return 1  # One soldier is a small price for a first look at everyone.
        armies = [soldiers, *rivals]
        count = max(2, min(IMAGINED_BATTLES, IMAGINED_WAGERS // len(rivals)))
        forecasts = [
            rival.imagine(armies, place, self.dice, count) for place, rival in enumerate(self._rivals, 1)
        ]
        battles = Counter(zip(*forecasts, strict=True))
        menace = [rival.menace for rival in self._rivals]

        def promise(wager: int) -> float:
            return sum(
                times * _prospects(fight(armies, (wager, *others))[0], menace)
                for others, times in battles.items()
            )

        return max(_worth_trying(soldiers, sorted(max(others) for others in battles.elements())), key=promise)


def _worth_trying(soldiers: int, largest: Sequence[int]) -> list[int]:
    """Sitting out, everything, and wagers around the low, middle and high forecasts of the largest other."""
    wagers = {1, soldiers, soldiers - 1}
    for forecast in (largest[len(largest) // 4], largest[len(largest) // 2], largest[-len(largest) // 4]):
        wagers |= {2 * forecast, forecast - 1}
    return sorted(wager for wager in wagers if 1 <= wager <= soldiers)


def _prospects(armies: Sequence[int], menace: Sequence[float]) -> float:
    """A guess at the chance that the first army wins the war."""
    own = armies[0]
    if not own:
        return 0.0 if any(armies) else 0.5
    odds = 0.0
    for army, factor in zip(armies[1:], menace, strict=True):
        ratio = army * factor / own
        if army != own:
            ratio = ratio * LEAD_BONUS if army > own else ratio / LEAD_BONUS
        odds += ratio**SHARPNESS
    return 1 / (1 + odds)
