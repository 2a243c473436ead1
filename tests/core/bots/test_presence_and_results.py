"""On PostgreSQL, two transactions that update the same bots in opposite orders deadlock, and one of them is lost.

Storing results updates the bots that played, and so does every report of presence.
"""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.db import connection

from arena.base.database import exclusive
from arena.core.bots import presence
from arena.core.bots.models import Bot
from tests.support.roster import enlist
from tests.support.waiting import wait_for

REPORTS = {
    "heard from": lambda ids: presence.heard_from(dict.fromkeys(ids, 7.0)),
    "gone offline": lambda ids: presence.set_online(Bot.objects.filter(pk__in=ids), False),
    "latencies": lambda ids: presence.note_latencies(dict.fromkeys(ids, 7.0)),
}


def someone_waits_for_a_lock():
    if connection.vendor == "sqlite":
        return True  # It has one lock for all writes, and no list of who waits for it.
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM pg_locks WHERE NOT granted")
        return cursor.fetchone()


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("report", REPORTS)
def test_presence_that_is_reported_while_results_are_stored_loses_neither(database, report, order):
    ids = [enlist(f"bot {number}", f"127.0.0.{number}:9", online=True).pk for number in (2, 3)]
    first, second = ids[::order]

    def report_both():
        with closing(connection):
            REPORTS[report](ids)

    with ThreadPoolExecutor(1) as thread:
        # As a worker stores two finished matches in one transaction.
        with exclusive():
            presence.heard_from({first: 1.0})
            reported = thread.submit(report_both)
            wait_for(someone_waits_for_a_lock)
            presence.heard_from({second: 1.0})
        reported.result(60)

    stored = list(Bot.objects.filter(pk__in=ids).values_list("online", "latency_ms"))
    assert stored == [(False, None) if report == "gone offline" else (True, 7.0)] * 2
    assert not Bot.objects.filter(pk__in=ids, last_seen=None).exists()
