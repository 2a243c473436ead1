"""A frozen field of Dynamite bots to measure the champion against. Do not change a bot or the split.

The champion may be tuned against `TUNING` only. `HELD_OUT` gives the figure that is reported.
"""

from random import Random

from tests.benchmarks.strength.dynamite_field import fixed_rule, modelling, patterned

_dice = Random(0)
_kinds = [sorted(kind.BOTS, key=lambda _: _dice.random()) for kind in (patterned, fixed_rule, modelling)]

TUNING = tuple(bot for kind in _kinds for bot in kind[::2])
HELD_OUT = tuple(bot for kind in _kinds for bot in kind[1::2])
