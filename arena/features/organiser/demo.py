"""A knockout among house bots for someone who is alone. It is played once, in an event of its own."""

import random

from arena.base import limits
from arena.base.actors import OPERATOR, Actor
from arena.base.database import exclusive
from arena.core.bots import policy
from arena.core.events.models import Event
from arena.core.tournaments.models import Stage
from arena.core.tournaments.operations import Plan, create_tournament
from games.registry import all_games

ENTRANTS = 8


def start_demo(actor: Actor) -> Event:
    """Everyone gets the same one, which each browser tells from its start."""
    policy.require_guest_play(actor)
    with exclusive():
        usable = Event.objects.filter(is_demo=True, tournaments__status__in=[Stage.RUNNING, Stage.FINISHED])
        if event := usable.last():
            return event
        limits.DEMOS.spend(actor)
        game = next(game for game in all_games().values() if game.demo_settings)
        plan = Plan("single-elimination", game.demo_settings, name="House bots' cup")
        event = Event.objects.create(name="Demo event", game=game.slug, is_demo=True)
        house = [f"house:{name}" for name in game.house_bots]
        players = random.sample(house, min(ENTRANTS, len(house)))
        create_tournament(OPERATOR, game.slug, players, plan, event=event, at_once=True)
    return event
