"""The mistakes that bots make in a move, to try on a game."""

from collections.abc import Iterator

from games.rules import Move

WRONG_VALUES: tuple[Move, ...] = (None, -1, 10**6, 0.5, True, "nonsense", [], [[]], [None], {}, {"a": 1})


def malformed(move: Move) -> Iterator[Move]:
    """The move with one mistake: a wrong value in any place, or a part that is missing or repeated."""
    yield from WRONG_VALUES
    if isinstance(move, list) and move:
        yield from (move[1:], move + move[:1])
        # The parts of a long list are alike, so the first few stand for all.
        for place, part in enumerate(move[:3]):
            yield from ([*move[:place], wrong, *move[place + 1 :]] for wrong in malformed(part))
    elif isinstance(move, dict):
        for key, part in list(move.items())[:6]:
            rest = {other: value for other, value in move.items() if other != key}
            yield from (rest, rest | {"nonsense": part}, rest | {"999": part})
            yield from (move | {key: wrong} for wrong in malformed(part))
