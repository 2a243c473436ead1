"""The champion's picture of one opponent, learned in the war at hand.

A wager is taken to be some multiple of a yardstick: one soldier, the army, the army's own last wager, or the
others' largest. Each yardstick remembers the last few multiples, apart for when the army leads and when it
does not, and is trusted as far as it has foretold the wagers so far.
"""

from collections import deque
from collections.abc import Sequence
from random import Random
from typing import Self

from games.builtin.attrition.inference import Battle

MEMORY = 4
FIRST_TRUST = (1.0, 1.0, 0.3, 0.3)
"""By yardstick, against 1 for the belief that the wager is a blind draw."""
FORGETTING = 0.7
UNKNOWN_LEADER_GOES_ALL_IN = 0.5
UNKNOWN_MENACE = 0.9
LEAST_MENACE = 0.3
NEAR = 0.15
BLIND_ALL_IN = 0.08
BLIND_ONE = 0.3


class Rival:
    def __init__(self) -> None:
        self.menace = UNKNOWN_MENACE
        """The share of its army to fear. An army that wagers little even when it leads is little danger."""
        self._seen: list[deque[tuple[int, int, Sequence[int]]]] = [deque(maxlen=MEMORY) for _ in range(2)]
        self._trust = list(FIRST_TRUST)
        self._last_wager = self._last_largest = 0

    def learn(self, battle: Battle, place: int) -> Self:
        army, least, most = battle.armies[place], battle.least[place], battle.most[place]
        leads = _leads(battle.armies, place)
        yardsticks = self._yardsticks(army)
        if seen := self._seen[leads]:
            slack = 1 + NEAR * least
            for index, now in enumerate(yardsticks):
                fit = 0.0
                for low, high, then in seen:
                    scale = now / (then[index] or army)
                    miss = max(0, min(low * scale, army) - most, least - high * scale)
                    fit += max(0, 1 - miss / slack)
                by_chance = min(1, (most - least + slack) / army)
                self._trust[index] = self._trust[index] ** FORGETTING * (0.1 + fit / len(seen) / by_chance)
        seen.append((least, most, yardsticks))
        if leads:
            shares = [(low + high) / 2 / then[1] for low, high, then in seen]
            self.menace = LEAST_MENACE + (1 - LEAST_MENACE) * max(shares)
        self._last_wager = least
        self._last_largest = max(battle.least[:place] + battle.least[place + 1 :])
        return self

    def imagine(self, armies: Sequence[int], place: int, dice: Random, count: int) -> list[int]:
        """Wagers that it might send next."""
        army, leads = armies[place], _leads(armies, place)
        seen = self._seen[leads]
        wagers, weights = [army, 1, 0], [BLIND_ALL_IN, BLIND_ONE, 1 - BLIND_ALL_IN - BLIND_ONE]
        if leads and not seen:
            wagers.append(army)
            weights.append(UNKNOWN_LEADER_GOES_ALL_IN * (1 + sum(self._trust)))
            seen = self._seen[False]
        for index, now in enumerate(self._yardsticks(army)):
            for low, high, then in seen:
                scale = now / (then[index] or army)
                for sent in (low, high):
                    wagers.append(max(1, min(round(sent * scale), army)))
                    weights.append(self._trust[index] / len(seen) / 2)
        return [
            wager or int(army * dice.random() ** 2) + 1 for wager in dice.choices(wagers, weights, k=count)
        ]

    def _yardsticks(self, army: int) -> tuple[int, ...]:
        return 1, army, self._last_wager, self._last_largest


def _leads(armies: Sequence[int], place: int) -> bool:
    return armies[place] == max(armies) and armies.count(armies[place]) == 1
