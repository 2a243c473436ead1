"""What workers claim for bots that hold many matches at once. Nothing is played here."""

import random
from collections import Counter

import pytest

from arena.base.actors import OPERATOR
from arena.core.bots.models import Bot, Kind
from arena.core.matches.leases import HeldLease
from arena.core.matches.lifecycle import put_back
from arena.core.matches.models import Claim, Match, Priority
from arena.core.matches.operations import start_match
from arena.core.matches.records import stored_snapshot
from arena.core.tournaments.operations import Plan, create_tournament
from arena.features.training.sparring.operations import start_gauntlet
from arena.play.workers.claims import LOOK_AHEAD, Queue
from arena.play.workers.worker import AT_ONCE
from tests.support.roster import guest, owner_of

pytestmark = pytest.mark.usefixtures("database")


def bots(*capacities, game="dynamite"):
    first = Bot.objects.count()
    return [
        Bot.objects.create(name=f"bot {number}", game=game, kind=Kind.SOCKET, capacity=capacity)
        for number, capacity in enumerate(capacities, first)
    ]


def round_robin(field, **plan):
    players = [bot.player for bot in field]
    return create_tournament(OPERATOR, field[0].game, players, Plan(**plan), at_once=True)


def new_queue():
    return Queue(HeldLease("worker", 600).lease, reserved=False)


def claim_all(*queues):
    """The workers take turns, until twice in a row there was nothing to take."""
    queues, taken, idle = queues or [new_queue()], [], 0
    while idle < 2:
        batch = [match for queue in queues for match in queue.claim(AT_ONCE)]
        taken += batch
        idle = 0 if batch else idle + 1
    return taken


def finish(matches):
    ids = [match.pk for match in matches]
    Claim.objects.filter(match__in=ids).delete()
    Match.objects.filter(pk__in=ids).update(status="finished", lease=None)


def statuses(matches):
    return Counter(matches.values_list("status", flat=True))


@pytest.mark.parametrize("count", [30, 100])
def test_a_whole_round_robin_starts_at_once_and_workers_share_it(count):
    round_robin(bots(*[100] * count))
    shares = Counter(match.lease_id for match in claim_all(new_queue(), new_queue()))
    assert sum(shares.values()) == count * (count - 1) // 2
    assert len(shares) == 2 and max(shares.values()) < 1.3 * min(shares.values())


def test_no_match_waits_for_or_voids_another_on_a_bot_with_room():
    ada, bob = bots(100, 100)
    start_match(guest(), "dynamite", [ada.player, bob.player])
    start_gauntlet(owner_of(ada), "dynamite", ada.player)
    claim_all()
    round_robin([ada, bob], options={"repeats": 5})
    start_match(owner_of(ada), "dynamite", [ada.player, "house:rock"])
    claim_all()
    assert set(statuses(Match.objects.all())) == {"running"}


def test_scored_play_takes_only_the_room_that_it_needs_and_a_gauntlet_loses_no_match():
    ada, *others = bots(10, 10, 10, 10)
    start_gauntlet(owner_of(ada), "dynamite", ada.player)
    gauntlet = Match.objects.filter(rated=False)
    assert len(claim_all()) == 10
    tournament = round_robin([ada, *others])
    claim_all()
    assert statuses(tournament.matches) == {"running": 6}
    assert statuses(gauntlet) == {"running": 7, "queued": gauntlet.count() - 7}
    assert "busy" in stored_snapshot(gauntlet.last())["note"]
    finish(tournament.matches)
    assert len(claim_all()) == 3


def test_the_lowest_match_is_the_one_that_gives_way():
    ada, bob = bots(2, 2)
    guests = start_match(guest(), "dynamite", [ada.player, "house:rock"])
    owners = start_match(owner_of(ada), "dynamite", [ada.player, "house:rock"])
    claim_all()
    round_robin([ada, bob])
    claim_all()
    assert [Match.objects.get(pk=it.pk).status for it in (guests, owners)] == ["void", "running"]


def test_a_pairs_meetings_start_in_order_and_leave_room_for_practice():
    field = bots(4, 4, 4, game="rpsls")
    tournament = round_robin(field, options={"repeats": 6})
    practice = start_match(guest(), "rpsls", [field[0].player, "house:random"])
    first = claim_all()
    assert practice in first
    assert sorted(it.fixture.key for it in first if it.rated) == ["1v2.1", "1v3.1", "2v3.1"]
    finish(tournament.matches.filter(fixture__key="1v3.1"))
    assert [it.fixture.key for it in claim_all()] == ["1v3.2"]


def test_bots_that_hold_one_match_meet_each_other_first():
    field = bots(50, 1, 50, 50, 1, 1, 50, 1)
    round_robin(field)
    seated = [Counter(it.seats.values_list("bot__capacity", flat=True))[1] for it in claim_all()]
    assert Counter(seated) == {2: 2, 0: 6}


def test_a_gauntlet_that_waits_for_a_tournament_hides_no_match_behind_it():
    ada, bob, cy, dee = bots(1, 1, 1, 1)
    round_robin([bob, cy])
    claim_all()
    round_robin([ada, bob])
    start_gauntlet(owner_of(ada), "dynamite", ada.player, matches=LOOK_AHEAD)
    behind = start_match(guest(), "dynamite", [dee.player, "house:rock"])
    assert claim_all() == [behind]


@pytest.mark.parametrize("seed", range(3))
def test_no_bot_is_ever_given_more_than_it_holds_and_scored_play_is_never_kept_out(seed):
    dice = random.Random(seed)
    field = bots(*dice.choices([1, 2, 5], k=6))
    queues = new_queue(), new_queue()
    for step in range(12):
        pair = dice.sample(field, 2)
        if dice.random() < 0.4:
            round_robin(pair, options={"repeats": dice.randint(1, 4)})
        else:
            actor = dice.choice([guest(f"guest {step}"), OPERATOR])
            start_match(actor, "dynamite", [bot.player for bot in pair])
        claim_all(*queues)
        put_back(Match.objects.filter(status="void", lease__isnull=False))
        claim_all(*queues)
        held = Counter(Claim.objects.values_list("key", flat=True))
        scored = Counter(Claim.objects.filter(priority=Priority.TOURNAMENT).values_list("key", flat=True))
        assert all(held[bot.key] <= bot.capacity for bot in field)
        for waiting in Match.objects.filter(status="queued", rated=True):
            assert any(scored[seat.bot.key] == seat.bot.capacity for seat in waiting.seats.all())
        finish([match for match in Match.objects.filter(status="running") if dice.random() < 0.3])
