"""Brings up Django, with the database at the current schema."""

import gc
import os
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import django
from django.apps import apps
from django.conf import settings
from django.db import connection
from filelock import FileLock

from arena.base.home import home, private_file
from games.errors import Refusal


def setup(*, site: bool = False) -> None:
    # By default the collector walks the code being loaded, and later every round in play, many times a second.
    gc.set_threshold(20_000)
    os.environ["DJANGO_SETTINGS_MODULE"] = f"arena.entry.settings.{'site' if site else 'headless'}"
    django.setup()


def boot(*, site: bool = False) -> None:
    """What every command calls before it imports a model. Only `site` can render pages or touch accounts."""
    setup(site=site)
    if _unapplied(_applied()):
        _migrate()
    from arena.core.bots.house import enrol_house_bots

    enrol_house_bots()
    if connection.vendor == "postgresql":
        from arena.base.web.models import SharedSecret

        shared, _ = SharedSecret.objects.get_or_create(pk=1, defaults={"key": settings.SECRET_KEY})
        settings.SECRET_KEY = shared.key


def _applied() -> set[tuple[str, str]]:
    if "django_migrations" not in connection.introspection.table_names():
        return set()
    with connection.cursor() as cursor:
        cursor.execute("SELECT app, name FROM django_migrations")
        return set(cursor.fetchall())


def _unapplied(applied: set[tuple[str, str]]) -> set[tuple[str, str]]:
    """Goes by file names, since loading the migrations would double the start-up time of a command."""
    known = {
        (app.label, path.stem)
        for app in apps.get_app_configs()
        for path in Path(app.path, "migrations").glob("[0-9]*.py")
    }
    if _own_apps() & {app for app, _ in applied - known}:
        raise Refusal("This data was written by a newer Arena. Upgrade, or set ARENA_HOME to another folder.")
    return known - applied


def _own_apps() -> set[str]:
    return {app.label for app in apps.get_app_configs() if app.name.startswith("arena.")}


def _migrate() -> None:
    from django.core.management import call_command

    from arena.base.database import lock_for_migrating

    with FileLock(home() / "migrate.lock"), closing(connection):
        lock_for_migrating()
        applied = _applied()
        unapplied = _unapplied(applied)
        if not applied:
            _create_tables(unapplied)
            return
        # The first `serve` adds Django's own tables (admin, sessions). That is no upgrade, and needs no backup.
        own_or_used = {app for app, _ in applied} | _own_apps()
        if connection.vendor == "sqlite" and any(app in own_or_used for app, _ in unapplied):
            _back_up()
        call_command("migrate", verbosity=0, skip_checks=True)


def _create_tables(migrations: set[tuple[str, str]]) -> None:
    """For a new database. Running every migration would come to the same, and take a second longer."""
    from django.db.migrations.recorder import MigrationRecorder

    recorder = MigrationRecorder(connection)
    recorder.ensure_schema()
    with connection.schema_editor() as editor:
        for model in apps.get_models():
            if model._meta.can_migrate(connection):
                editor.create_model(model)
        for app, name in sorted(migrations):
            recorder.record_applied(app, name)


def _back_up() -> None:
    path = private_file(f"arena-before-upgrade-{datetime.now(UTC):%Y%m%d-%H%M%S}.sqlite3")
    try:
        with closing(sqlite3.connect(path)) as copy:
            connection.connection.backup(copy)
    except BaseException:
        # Half a copy, as on a full disk, must not be taken for a backup.
        path.unlink()
        raise
