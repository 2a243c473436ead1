from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("bots", "0001_initial"),
        ("matches", "0006_match_match_computed_queue"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="seat",
            index=models.Index(fields=["bot", "match"], name="seat_matches_of_bot"),
        ),
    ]
