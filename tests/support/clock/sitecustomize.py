"""Python runs this first in each process of an arena that has `moving_clock`. It puts all the process's clocks ahead.

The size of the file that ARENA_TEST_CLOCK names is the number of seconds, so it changes at once for every process.
"""

import os
import time
from datetime import UTC, datetime

_file = os.open(os.environ["ARENA_TEST_CLOCK"], os.O_RDONLY)


def _ahead(clock):
    return lambda: clock() + os.fstat(_file).st_size


time.time, time.monotonic, time.perf_counter = map(_ahead, (time.time, time.monotonic, time.perf_counter))

from django.db.models import Value, functions  # noqa: E402
from django.utils import timezone  # noqa: E402

timezone.now = lambda: datetime.fromtimestamp(time.time(), UTC)
functions.Now.resolve_expression = lambda now, *_, **__: Value(timezone.now()).resolve_expression()
