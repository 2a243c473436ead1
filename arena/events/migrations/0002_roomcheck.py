from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("events", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="RoomCheck",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("host", models.CharField(max_length=255)),
                ("ip", models.CharField(max_length=45, unique=True)),
                ("socket_works", models.BooleanField()),
                ("reached_back", models.BooleanField()),
                ("checked_at", models.DateTimeField(auto_now=True)),
            ],
        ),
    ]
