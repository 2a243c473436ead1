"""A new database is made from the models, and must be the one that the migrations would make."""

import json
import subprocess
import sys

from tests.support.template import environment_for

DESCRIBE = """
import json
from django.db import connection
look, cursor = connection.introspection, connection.cursor()
def rules(table):
    kinds = ("columns", "unique", "foreign_key", "check", "index", "orders")
    return sorted(str([it.get(kind) for kind in kinds]) for it in look.get_constraints(cursor, table).values())
def columns(table):
    found = look.get_table_description(cursor, table)
    return sorted(str((it.name, it.type_code, it.null_ok, it.default)) for it in found)
applied = sorted(cursor.execute("SELECT app, name FROM django_migrations").fetchall())
print(json.dumps({"applied": applied} | {it: [columns(it), rules(it)] for it in look.table_names()}))
"""


def schema(home, made_by):
    command = [sys.executable, "-c", f"from arena.entry.boot import boot, setup\n{made_by}\n{DESCRIBE}"]
    return json.loads(subprocess.check_output(command, env=environment_for(home)))


def test_it_has_the_tables_indexes_and_constraints_that_migrating_gives(tmp_path):
    migrate = "setup(site=True); import django.core.management as it; it.call_command('migrate', verbosity=0)"
    created = schema(tmp_path / "created", "boot(site=True)")
    assert created == schema(tmp_path / "migrated", migrate)
    assert "matches_match" in created
