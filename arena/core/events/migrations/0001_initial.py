import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Event",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=80)),
                ("game", models.CharField(max_length=40)),
                ("settings", models.JSONField(blank=True, default=dict)),
                ("ends_at", models.DateTimeField(blank=True, null=True)),
                ("needs_approval", models.BooleanField(default=False)),
                ("entries_per_owner", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("scouting_open", models.BooleanField(default=False)),
                ("frozen_at", models.DateTimeField(blank=True, null=True)),
                ("is_demo", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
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
        migrations.CreateModel(
            name="Room",
            fields=[
                (
                    "id",
                    models.PositiveSmallIntegerField(
                        default=1, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("registration_open", models.BooleanField(default=True)),
                ("guest_play", models.BooleanField(default=True)),
                ("advertised_host", models.CharField(blank=True, max_length=255)),
                (
                    "event",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="events.event",
                    ),
                ),
            ],
        ),
    ]
