"""A knockout among house bots for someone who is alone. It has an event of its own, which the next demo deletes."""

import random
from datetime import timedelta

from django.utils import timezone

from arena.base import limits
from arena.base.actors import OPERATOR, Actor
from arena.base.database import exclusive
from arena.core.bots import policy
from arena.core.events.models import Event
from arena.core.matches.models import Match
from arena.core.tournaments.models import Stage, Tournament
from arena.core.tournaments.operations import Plan, create_tournament
from arena.features.watching.projector.choosing import is_being_told
from games.registry import all_games

ENTRANTS = 8
GIVEN_UP_AFTER = timedelta(minutes=5)
# The knockout has three rounds of at most 12 s each, so that the wall can show much of it live.
PACE = 1.5


def start_demo(actor: Actor) -> Event:
    """Everyone who asks while one is being played, or shown on a wall, gets that one."""
    policy.require_guest_play(actor)
    with exclusive():
        recent = Event.objects.filter(is_demo=True, created_at__gt=timezone.now() - GIVEN_UP_AFTER)
        for tournament in Tournament.objects.filter(event__in=recent):
            if tournament.event and (tournament.status == Stage.RUNNING or is_being_told(tournament)):
                return tournament.event
        limits.DEMOS.spend(actor)
        _delete_earlier_demos()
        game = next(game for game in all_games().values() if game.demo_settings)
        plan = Plan("single-elimination", game.demo_settings, name="House bots' cup", pace=PACE)
        event = Event.objects.create(name="Demo event", game=game.slug, is_demo=True)
        house = [f"house:{name}" for name in game.house_bots]
        players = random.sample(house, min(ENTRANTS, len(house)))
        create_tournament(OPERATOR, game.slug, players, plan, event=event, at_once=True)
    return event


def _delete_earlier_demos() -> None:
    # A worker may still be letting go of the matches of one that was cancelled or given up.
    in_use = Match.with_sealed.filter(event__is_demo=True, lease__isnull=False).values("event")
    for event in Event.objects.filter(is_demo=True).exclude(pk__in=in_use):
        Tournament.objects.filter(event=event).delete()
        event.matches.all().delete()
        event.delete()
