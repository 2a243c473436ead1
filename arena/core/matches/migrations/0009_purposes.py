from django.db import migrations, models

PURPOSES = [
    ("tournament", "Tournament"),
    ("ladder", "Ladder"),
    ("practice", "Practice"),
    ("challenge", "Challenge"),
    ("debug", "Debug"),
    ("guest", "Guest"),
    ("exhibition", "Exhibition"),
    ("in-person", "In Person"),
    ("in-person-guest", "In Person Guest"),
]


class Migration(migrations.Migration):
    dependencies = [("matches", "0008_people_pace_and_steps")]

    operations = [
        migrations.DeleteModel("Absence"),
        migrations.RemoveIndex("match", "match_queue"),
        migrations.RemoveIndex("match", "match_computed_queue"),
        migrations.RenameField("match", "computed", "house_only"),
        migrations.AddIndex(
            "match", models.Index(fields=["status", "house_only", "-priority", "id"], name="match_queue")
        ),
        migrations.AddIndex(
            "match", models.Index(fields=["status", "house_only", "priority", "id"], name="match_house_queue")
        ),
        migrations.AddField(
            "match", "purpose", models.CharField(choices=PURPOSES, default="practice", max_length=16)
        ),
    ]
