"""Keeps a server's machine awake while any tournament is under way."""

import logging
import time
from collections.abc import Callable

from django.db import Error, connection

from arena.base.awake import kept_awake
from arena.core.tournaments.models import UNDER_WAY, Stage, Tournament

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_LOOKS = 5


def stay_awake_for_tournaments(stopping: Callable[[], bool] = lambda: False) -> None:
    """Run it in a thread of its own."""
    while not stopping():
        if _any_under_way():
            with kept_awake():
                while _any_under_way() and not stopping():
                    time.sleep(SECONDS_BETWEEN_LOOKS)
        time.sleep(SECONDS_BETWEEN_LOOKS)


def _any_under_way() -> bool:
    try:
        return Tournament.objects.filter(status__in=[Stage.READY_CHECK, *UNDER_WAY]).exists()
    except Error:
        logger.exception("Looking for tournaments failed")
        connection.close()
        return True
