from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0004_no_ranking_version"),
    ]

    operations = [
        migrations.AddField(
            model_name="fixture",
            name="released",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="tournament",
            name="held_ties",
            field=models.JSONField(blank=True, default=list),
        ),
    ]
