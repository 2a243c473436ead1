"""An event's settings: the preset for language models, and how its matches inherit them."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache

from arena.core.events.models import Event, settings_of
from games.contract import Game
from games.settings import Settings, read_settings
from games.typical import typical_match

ROUNDS_FOR_LANGUAGE_MODELS = 30
MOST_CUTS = 10
SECONDS_FOR_A_MODELS_CALL = 30
SECONDS_FOR_A_MODELS_ROUND = 10


def settings_in(event: Event | None, game: Game, given: Mapping[str, object]) -> Settings:
    """Every setting: as given, or else as the event has it, or else the game's default."""
    usual = settings_of(event, game.slug)
    return read_settings([replace(it, default=usual.get(it.name, it.default)) for it in game.settings], given)


@cache
def for_language_models(game: Game) -> Settings:
    """Short matches and long limits, for bots that take seconds over each move."""
    settings = game.read_settings({})
    # A limit that random bots never reach, as in Snake, may take several cuts before it counts.
    for _ in range(MOST_CUTS):
        if (rounds := typical_match(game.slug, settings).most_rounds) > 1.5 * ROUNDS_FOR_LANGUAGE_MODELS:
            usual = typical_match(game.slug, settings).rounds
            settings |= scaled_lengths(game, settings, ROUNDS_FOR_LANGUAGE_MODELS / max(usual, rounds / 2))
    clock = 2 * SECONDS_FOR_A_MODELS_ROUND * typical_match(game.slug, settings).most_rounds
    if "clock" in settings:
        settings["clock"] = max(round(clock, -2), settings["clock"])
    return settings | {"deadline": SECONDS_FOR_A_MODELS_CALL}


def scaled_lengths(game: Game, settings: Settings, factor: float) -> Settings:
    """Those settings that set a match's length, for a match `factor` times as long."""
    lengths = [setting for setting in game.settings if setting.sets_length]
    return {it.name: int(max(it.minimum, round(settings[it.name] * factor))) for it in lengths}
