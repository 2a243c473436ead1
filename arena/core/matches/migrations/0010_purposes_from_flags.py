from django.db import migrations

GUEST, LADDER, TOURNAMENT = 1, 2, 4
# A later line overrules an earlier one.
FLAGS = [
    ("challenge", {"time_limited": True}),
    ("exhibition", {"priority": GUEST}),
    ("guest", {"priority": GUEST, "time_limited": True}),
    ("in-person", {"with_people": True}),
    ("in-person-guest", {"with_people": True, "time_limited": True}),
    ("debug", {"debug": True}),
    ("ladder", {"priority": LADDER}),
    ("tournament", {"priority": TOURNAMENT}),
]


def name_purposes(apps, schema_editor):
    matches = apps.get_model("matches", "Match")._base_manager.using(schema_editor.connection.alias)
    for purpose, flags in FLAGS:
        matches.filter(**flags).update(purpose=purpose)


class Migration(migrations.Migration):
    dependencies = [("matches", "0009_purposes")]

    operations = [migrations.RunPython(name_purposes, migrations.RunPython.noop)]
