from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("matches", "0007_seat_seat_matches_of_bot"),
    ]

    operations = [
        migrations.AddField(
            model_name="match",
            name="starter_ip",
            field=models.CharField(blank=True, max_length=45),
        ),
    ]
