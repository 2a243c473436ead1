import math

import pytest

from arena.base.actors import OPERATOR
from arena.core.bots.models import Bot, Kind
from arena.core.events.models import Event
from arena.core.events.presets import for_language_models
from arena.core.matches.models import Match
from arena.core.matches.operations import start_match
from arena.features.training.sparring.operations import start_gauntlet
from games.registry import all_games
from games.typical import typical_match
from tests.support.roster import owner_of


@pytest.mark.parametrize("game", all_games().values(), ids=all_games())
def test_a_bot_that_asks_a_language_model_finishes_a_match_in_minutes_and_in_time(game):
    settings = game.read_settings(for_language_models(game))
    rounds = typical_match(game.slug, settings).most_rounds
    assert rounds <= 60
    assert settings["deadline"] >= 30 and settings.get("clock", math.inf) >= 10 * rounds


def test_owners_practice_inherits_the_events_preset_and_a_command_does_not(organiser):
    organiser.post("/api/events", {"game": "dynamite", "preset": "language-models"}, "application/json")
    preset = Event.objects.get().settings
    assert (preset["deadline"], preset["max_rounds"] < 60) == (30, True)
    ada = Bot.objects.create(name="ada", game="dynamite", kind=Kind.SOCKET, event=Event.objects.get())
    players = [ada.player, "house:rock"]
    start_gauntlet(owner_of(ada), "dynamite", ada.player)
    assert all(match.settings == preset for match in Match.objects.all())
    practice = start_match(owner_of(ada), "dynamite", players, {"maxRounds": 7})
    assert practice.settings == preset | {"max_rounds": 7}
    assert start_match(OPERATOR, "dynamite", players).settings["deadline"] == 5
