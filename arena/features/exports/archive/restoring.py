"""Puts an archive in the place of this arena's data, in one transaction: all of it, or nothing."""

from pathlib import Path
from tempfile import TemporaryDirectory

from django.apps import apps
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection

from arena.base.database import exclusive
from arena.base.home import home
from arena.base.web.models import SharedSecret
from arena.core.bots.house import enrol_house_bots
from arena.core.bots.models import Bot, Kind
from arena.core.events.models import Event
from arena.core.matches.lifecycle import put_back, rests_between_steps
from arena.core.matches.models import Match, Status
from arena.core.tournaments.models import Tournament
from arena.features.exports.archive.reading import Archive
from arena.features.exports.archive.tables import Progress, exported_tables, last_migrations, own_tables
from arena.features.exports.archive.upgrading import upgrade
from arena.features.exports.models import Webhook
from games.errors import Refusal
from games.registry import all_games

OF_ACCOUNTS = ("sessions.session", "admin.logentry", "auth.user_groups", "auth.user_user_permissions")


def holds_records() -> bool:
    """House bots, scanned bots and organisers' sign-ins do not count, since the arena makes them again."""
    added = Bot.objects.exclude(kind=Kind.HOUSE).exclude(found_by_scan=True, tokens=None)
    tables = (Match.unfiltered, Tournament.objects, Event.objects, Webhook.objects)
    return added.exists() or any(table.exists() for table in tables)


def import_arena(path: Path, progress: Progress = lambda done, total: None) -> dict[str, int]:
    """Returns the rows by table."""
    try:
        with path.open("rb") as file:
            archive = Archive(file, path.stat().st_size, progress)
            if archive.migrations != last_migrations():
                with TemporaryDirectory(prefix="import-", dir=home()) as folder:
                    return import_arena(upgrade(archive, Path(folder), progress), progress)
            with exclusive():
                _clear()
                counts = archive.load(exported_tables())
                # The leases' sequence is not reset, so that a running worker's old lease id is never reused.
                resets = connection.ops.sequence_reset_sql(no_style(), list(exported_tables().values()))
                connection.ops.execute_sql_flush(resets)
                _requeue()
                enrol_house_bots()
    except OSError as error:
        raise Refusal(f"Cannot read {path}: {error.strerror}.") from None
    except (IntegrityError, DataError) as error:
        cause = str(error).partition("\n")[0]
        raise Refusal(f"This file is damaged: its records contradict each other ({cause:.200}).") from None
    return counts


def _clear() -> None:
    # Without their leases, a running server's workers start afresh, and forget the matches that they knew.
    # Sessions are deleted with their accounts. The signing key stays, since a running server uses it.
    of_accounts = map(apps.get_model, OF_ACCOUNTS)
    tables = [model._meta.db_table for model in (*own_tables(), *of_accounts) if model is not SharedSecret]
    connection.ops.execute_sql_flush([f'DELETE FROM "{table}"' for table in tables])


def _requeue() -> None:
    """Matches that were in play are queued again, as after a restart."""
    in_play = Match.unfiltered.filter(status__in=[Status.RUNNING, Status.PAUSED])
    if missing := in_play.exclude(game__in=all_games()).values_list("game", flat=True).first():
        raise Refusal(f"This file has a match of {missing!r} in play. Install that game first.")
    paused = in_play.filter(status=Status.PAUSED)
    resting = [match.pk for match in paused if not match.rounds_played or rests_between_steps(match)]
    put_back(in_play.exclude(pk__in=resting))
