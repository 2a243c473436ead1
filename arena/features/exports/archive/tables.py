"""Which tables and columns an archive holds."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from django.apps import apps
from django.db.models import Field, Model

ORGANISERS = "auth.user"

Progress = Callable[[float, float], object]


def exported_tables() -> dict[str, type[Model]]:
    """A model that only describes running processes, such as a lease, sets `exported = False`."""
    return {model._meta.label_lower: model for model in own_tables() if getattr(model, "exported", True)}


def own_tables() -> list[type[Model]]:
    """Those of every app of the arena, and the organisers' accounts."""
    return [
        model
        for model in apps.get_models(include_auto_created=True)
        if model._meta.app_config.name.startswith("arena.") or model._meta.label_lower == ORGANISERS
    ]


def last_migrations() -> dict[str, int]:
    """The number of each app's."""
    return {
        app.label: int(path.name[:4])
        for app in apps.get_app_configs()
        if app.name.startswith("arena.")
        for path in sorted(Path(app.path, "migrations").glob("[0-9]*.py"))
    }


def exported_columns(model: type[Model]) -> dict[str, "Field[Any, Any]"]:
    """Without links to tables that are left out."""
    fields = model._meta.concrete_fields
    return {field.attname: field for field in fields if getattr(field.related_model, "exported", True)}


def in_words(counts: Mapping[str, int]) -> str:
    nouns = {"matches.match": "matches", "tournaments.tournament": "tournaments", "bots.bot": "bots"}
    return ", ".join(f"{noun}: {counts.get(label, 0):,}" for label, noun in nouns.items())
