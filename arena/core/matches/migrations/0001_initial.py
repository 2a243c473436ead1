import django.db.models.deletion
from django.db import migrations, models

import arena.core.matches.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("bots", "0001_initial"),
        ("events", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Absence",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=500, unique=True)),
                ("back_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Lease",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("expires_at", models.DateTimeField()),
                ("holder", models.CharField(max_length=100)),
            ],
        ),
        migrations.CreateModel(
            name="Match",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("game", models.CharField(db_index=True, max_length=40)),
                ("settings", models.JSONField()),
                ("seed", models.BigIntegerField(default=arena.core.matches.models.secret_seed)),
                ("starter", models.CharField(blank=True, max_length=40)),
                ("starter_ip", models.CharField(blank=True, max_length=45)),
                ("rated", models.BooleanField(default=False)),
                ("sealed", models.BooleanField(default=False)),
                ("pace", models.FloatField(blank=True, null=True)),
                ("rounds_allowed", models.PositiveIntegerField(blank=True, null=True)),
                ("debug", models.BooleanField(default=False)),
                ("time_limited", models.BooleanField(default=False)),
                (
                    "priority",
                    models.PositiveSmallIntegerField(
                        choices=[(1, "Guest"), (2, "Ladder"), (3, "Owner"), (4, "Tournament")], default=3
                    ),
                ),
                ("computed", models.BooleanField(default=False)),
                ("held", models.BooleanField(default=False)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("paused", "Paused"),
                            ("finished", "Finished"),
                            ("void", "Void"),
                        ],
                        default="queued",
                        max_length=8,
                    ),
                ),
                ("note", models.CharField(blank=True, max_length=200)),
                ("attempt", models.PositiveIntegerField(default=0)),
                ("losses", models.PositiveSmallIntegerField(default=0)),
                ("rounds_played", models.PositiveIntegerField(default=0)),
                ("seconds", models.FloatField(default=0)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("ended_at", models.DateTimeField(blank=True, null=True)),
                (
                    "after",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="matches.match",
                    ),
                ),
                (
                    "event",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="matches",
                        to="events.event",
                    ),
                ),
                (
                    "lease",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="matches",
                        to="matches.lease",
                    ),
                ),
                (
                    "reserved_for",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="matches.lease",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "matches",
            },
        ),
        migrations.CreateModel(
            name="Claim",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=500, unique=True)),
                ("priority", models.PositiveSmallIntegerField()),
                ("failing", models.BooleanField(default=False)),
                (
                    "lease",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="claims", to="matches.lease"
                    ),
                ),
                (
                    "match",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="claims",
                        to="matches.match",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Recording",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("data", models.BinaryField()),
                (
                    "match",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="recordings",
                        to="matches.match",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Seat",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveSmallIntegerField()),
                ("name", models.CharField(max_length=40)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("house", "House"),
                            ("http", "Http"),
                            ("socket", "Socket"),
                            ("human", "Human"),
                        ],
                        max_length=8,
                    ),
                ),
                ("bot_version", models.PositiveIntegerField(default=1)),
                ("dialect", models.CharField(blank=True, max_length=20)),
                ("rank", models.PositiveSmallIntegerField(default=1)),
                ("score", models.IntegerField(default=0)),
                ("faults", models.PositiveIntegerField(default=0)),
                ("forfeited", models.BooleanField(default=False)),
                (
                    "bot",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="seats",
                        to="bots.bot",
                    ),
                ),
                (
                    "match",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="seats",
                        to="matches.match",
                    ),
                ),
            ],
            options={
                "ordering": ["match_id", "number"],
            },
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(fields=["status", "computed", "-priority", "id"], name="match_queue"),
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(fields=["status", "computed", "priority", "id"], name="match_computed_queue"),
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(fields=["status", "id"], name="match_by_status"),
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(fields=["starter", "status"], name="match_starter"),
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(condition=models.Q(("sealed", True)), fields=["sealed"], name="match_sealed"),
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(
                condition=models.Q(("lease__isnull", False)), fields=["lease"], name="match_lease"
            ),
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(
                condition=models.Q(("reserved_for__isnull", False)),
                fields=["reserved_for"],
                name="match_reserved",
            ),
        ),
        migrations.AddIndex(
            model_name="seat",
            index=models.Index(fields=["bot", "match"], name="seat_matches_of_bot"),
        ),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.UniqueConstraint(fields=("match", "number"), name="one_player_a_seat"),
        ),
    ]
