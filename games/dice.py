"""A game's luck: the same again from the same seed, and not to be foreseen without it."""

from hashlib import shake_128
from random import Random


class Dice(Random):
    """Each roll is a hash of the seed, the round and the roll's number, so no rolls give another away."""

    def __init__(self, seed: int) -> None:
        super().__init__(0)
        self._seed = seed
        self.begin_round(0)

    def __reduce__(self) -> tuple[type["Dice"], tuple[int], tuple[object, ...]]:
        return Dice, (self._seed,), (self._round, self._rolls, self.gauss_next)

    def __setstate__(self, state: tuple[int, int, float | None]) -> None:
        self._round, self._rolls, self.gauss_next = state

    def begin_round(self, number: int) -> None:
        self._round, self._rolls, self.gauss_next = number, 0, None

    def getrandbits(self, k: int, /) -> int:
        self._rolls += 1
        digest = shake_128(b"%d/%d/%d" % (self._seed, self._round, self._rolls)).digest((k + 7) // 8)
        return int.from_bytes(digest) >> -k % 8

    def random(self) -> float:
        return self.getrandbits(53) * 2.0**-53
