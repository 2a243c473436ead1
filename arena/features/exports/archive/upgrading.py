"""Brings an older archive up to date, by running the migrations on it in a scratch database."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.db import DEFAULT_DB_ALIAS, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.utils import ConnectionHandler

from arena.features.exports.archive.reading import Archive
from arena.features.exports.archive.tables import Progress, last_migrations
from arena.features.exports.archive.writing import export_arena


def upgrade(archive: Archive, folder: Path, progress: Progress) -> Path:
    """Returns the new archive, which is in `folder`."""
    with _scratch_database(folder / "scratch.sqlite3"):
        executor, own = MigrationExecutor(connections[DEFAULT_DB_ALIAS]), last_migrations()
        newest = executor.loader.graph.leaf_nodes()
        then = [(app, name) for app, name in newest if app not in own] + [
            (app, executor.loader.get_migration_by_prefix(app, f"{last:04}").name)
            for app, last in archive.migrations.items()
        ]
        models = executor.migrate(then).apps.get_models(include_auto_created=True)
        with transaction.atomic():
            archive.load({model._meta.label_lower: model for model in models})
        # An executor reads what has been applied only when it is made.
        MigrationExecutor(connections[DEFAULT_DB_ALIAS]).migrate(newest)
        export_arena(folder / "upgraded.arena", progress)
    return folder / "upgraded.arena"


@contextmanager
def _scratch_database(path: Path) -> Iterator[None]:
    """It is this thread's default database meanwhile, since that is the one which migrations use."""
    real = connections[DEFAULT_DB_ALIAS]
    options = {"init_command": "PRAGMA synchronous=OFF"}
    settings = {"ENGINE": "django.db.backends.sqlite3", "NAME": path, "OPTIONS": options}
    with closing(ConnectionHandler({DEFAULT_DB_ALIAS: settings})[DEFAULT_DB_ALIAS]) as scratch:
        connections[DEFAULT_DB_ALIAS] = scratch
        try:
            yield
        finally:
            connections[DEFAULT_DB_ALIAS] = real
