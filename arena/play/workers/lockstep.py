"""Makes bots wait for their next opponent in the schedule, while a tournament's matches all take equally long.

Normally a free bot takes any match whose opponent is free too. If all matches end at nearly the same moment, that
saves milliseconds but breaks up the schedule's rounds: the last matches share bots, which costs about two rounds.
"""

from collections.abc import Callable
from statistics import fmean, pstdev

from django.db.models import QuerySet

from arena.core.matches.models import Match, Priority, Seat, Status

MATCHES_COMPARED = 32
GREATEST_SPREAD = 0.15
OVERDUE = 1.5
QUEUE_READ = 500


def in_turn(
    candidates: list[Match], one_at_a_time: Callable[[Match], int], queued: QuerySet[Match]
) -> list[Match]:
    """The candidates, less the tournament matches in which a bot has an earlier match still queued.

    `one_at_a_time` counts a match's bots that hold only one match. It takes two such bots to miss each other.
    """
    scored = [it.pk for it in candidates if it.priority == Priority.TOURNAMENT and one_at_a_time(it) > 1]
    if not scored or not _in_step():
        return candidates
    head = list(_scored(queued).order_by("pk").values_list("pk", flat=True)[:QUEUE_READ])
    single = Seat.with_sealed.filter(match__in=head, bot__key__gt="", bot__capacity=1)
    seats = list(single.values_list("bot__key", "match"))
    next_match = dict(reversed(seats))
    too_early = {match_id for key, match_id in seats if next_match[key] != match_id}
    due = set(head) - too_early
    return [match for match in candidates if match.pk in due or match.pk not in scored]


def _in_step() -> bool:
    """Whether the matches in play can be expected to end about now."""
    running = _scored(Match.with_sealed.filter(status=Status.RUNNING))
    playing = list(running.values_list("created_at", "seconds"))
    if not playing:
        return False
    queued_at = min(created_at for created_at, _ in playing)
    latest = _scored(Match.with_sealed.finished()).order_by("-pk").values_list("ended_at", "seconds")
    lengths = [seconds for ended, seconds in latest[:MATCHES_COMPARED] if ended and ended > queued_at]
    if not lengths:
        return False
    usual = fmean(lengths)
    overdue = any(seconds >= OVERDUE * usual for _, seconds in playing)
    return pstdev(lengths) < GREATEST_SPREAD * usual and not overdue


def _scored(matches: QuerySet[Match]) -> QuerySet[Match]:
    return matches.filter(computed=False, priority=Priority.TOURNAMENT)
