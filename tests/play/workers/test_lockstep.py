"""Six bots in a round robin. Two matches of the first round have ended, and the third goes on."""

import pytest
from django.utils import timezone

from arena.base.actors import OPERATOR
from arena.core.bots.models import Bot, Kind
from arena.core.matches.leases import HeldLease
from arena.core.matches.models import Claim, Match
from arena.core.tournaments.operations import Plan, create_tournament
from arena.play.workers.claims import DUE, Places, Queue
from arena.play.workers.lockstep import in_turn
from arena.play.workers.sharing import Allotment


@pytest.mark.parametrize(
    ("lengths", "rounds_begun"),
    [((10, 10, 10), [2]), ((4, 10, 10), [2, 3]), ((10, 10, 20), [2, 3])],
    ids=["even", "uneven", "overdue"],
)
def test_free_bots_wait_for_their_turn_only_while_matches_are_of_equal_length(
    database, lengths, rounds_begun
):
    players = [Bot.objects.create(name=name, game="rps", kind=Kind.SOCKET).player for name in "abcdef"]
    create_tournament(OPERATOR, "rps", players, Plan(), at_once=True)
    queue = Queue(HeldLease("test").lease, reserved=False)

    def claim_all():
        return [match for _ in range(3) for match in queue.claim(Places(0, 10, 10), connected=True)]

    first_round = claim_all()
    for match, seconds in zip(first_round, lengths, strict=True):
        Match.objects.filter(pk=match.pk).update(seconds=seconds)
    ended = [match.pk for match in first_round[:2]]
    Match.objects.filter(pk__in=ended).update(status="finished", ended_at=timezone.now(), lease=None)
    Claim.objects.filter(match__in=ended).delete()
    assert [match.fixture.round for match in claim_all()] == rounds_begun


def test_matches_among_house_bots_wait_for_no_turn(database):
    create_tournament(OPERATOR, "rps", ["house:random"] * 4, Plan(pace=1), at_once=True)
    ended, playing, *waiting = Match.objects.order_by("pk")
    Match.objects.filter(pk=ended.pk).update(status="finished", ended_at=timezone.now(), seconds=10)
    Match.objects.filter(pk=playing.pk).update(status="running", seconds=9)
    assert in_turn(waiting, Allotment(waiting, DUE).one_at_a_time, DUE) == waiting
