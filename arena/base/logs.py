"""Keeps the terminal readable when the same trouble reaches every loop and request."""

import logging
from asyncio import CancelledError
from time import monotonic

SECONDS_BETWEEN_REPEATS = 300


class PlainMessages(logging.Filter):
    """Logs a failure of the disk or the database as one sentence, and does not repeat it for a while."""

    def __init__(self) -> None:
        super().__init__()
        self._quiet_until: dict[str, float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        from arena.base.database import storage_refusal

        error = record.exc_info and record.exc_info[1]
        # A request is cancelled when its browser hangs up. Python 3.14 reports that as an error.
        if isinstance(error, CancelledError):
            return False
        if not error or not (refusal := storage_refusal(error)):
            return True
        record.msg, record.args, record.exc_info, record.exc_text = str(refusal), (), None, None
        if monotonic() < self._quiet_until.get(record.msg, 0):
            return False
        self._quiet_until[record.msg] = monotonic() + SECONDS_BETWEEN_REPEATS
        return True
