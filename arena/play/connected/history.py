"""The messages that a line may have to resend. A worker holds millions, so all but the latest are compressed."""

import zlib
from collections.abc import Iterator

import orjson

MESSAGES_PER_BLOCK = 64


class History:
    def __init__(self) -> None:
        self._blocks: list[tuple[int, bytes]] = []
        """Each with the number of its last message."""
        self._latest: list[tuple[int, str]] = []

    def append(self, number: int, text: str) -> None:
        self._latest.append((number, text))
        if len(self._latest) == MESSAGES_PER_BLOCK:
            self._blocks.append((number, zlib.compress(orjson.dumps(self._latest), 1)))
            self._latest = []

    def keep_only_the_first(self) -> None:
        self._blocks, self._latest = [], [next(self.after(-1))]

    def after(self, after: int) -> Iterator[tuple[int, str]]:
        for last, block in self._blocks:
            if last > after:
                yield from ((n, text) for n, text in orjson.loads(zlib.decompress(block)) if n > after)
        yield from (entry for entry in self._latest if entry[0] > after)
