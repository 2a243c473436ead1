from datetime import timedelta

from django.utils import timezone

from arena.base.actors import OPERATOR
from arena.core.tournaments import operations
from arena.core.tournaments.models import Tournament
from arena.features.watching.projector.choosing import tournament_on_show

PLAYERS = ["house:random"] * 4


def create(format, at_once=True):
    return operations.create_tournament(OPERATOR, "rpsls", PLAYERS, operations.Plan(format), at_once=at_once)


def test_the_wall_follows_the_afternoon(play):
    swiss = create("swiss", at_once=False)
    assert tournament_on_show(None) is None
    ladder = create("ladder")
    assert tournament_on_show(None) == ladder
    operations.open_sign_up(OPERATOR, swiss.pk)
    assert tournament_on_show(None) == swiss
    operations.start(OPERATOR, swiss.pk)
    play(lambda: Tournament.objects.get(pk=swiss.pk).ended_at)
    assert tournament_on_show(None) == swiss
    Tournament.objects.filter(pk=swiss.pk).update(ended_at=timezone.now() - timedelta(hours=1))
    assert tournament_on_show(None) == ladder


def test_a_ladder_that_ends_after_the_final_is_not_crowned(play):
    ladder, knockout = create("ladder"), create("single-elimination")
    play(lambda: Tournament.objects.get(pk=knockout.pk).ended_at)
    operations.finish(OPERATOR, ladder.pk)
    assert tournament_on_show(None) == knockout
