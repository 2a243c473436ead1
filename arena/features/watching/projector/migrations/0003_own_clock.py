from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("projector", "0002_interrupted_scenes"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="progress",
            name="started_at",
        ),
        migrations.AddField(
            model_name="progress",
            name="elapsed",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="progress",
            name="live",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="progress",
            name="match_id",
            field=models.BigIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="progress",
            name="result_at",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="progress",
            name="round",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="remote",
            name="round_by_round",
            field=models.BooleanField(default=False),
        ),
    ]
