from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("events", "0002_roomcheck"),
        ("matches", "0005_alter_match_game"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="match",
            index=models.Index(fields=["status", "computed", "priority", "id"], name="match_computed_queue"),
        ),
    ]
