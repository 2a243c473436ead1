import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("events", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Bot",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=40)),
                ("game", models.CharField(max_length=40)),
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
                ("version", models.PositiveIntegerField(default=1)),
                ("strategy", models.CharField(blank=True, max_length=40)),
                ("url", models.CharField(blank=True, max_length=500)),
                ("dialect", models.CharField(blank=True, max_length=20)),
                ("key", models.CharField(blank=True, db_index=True, max_length=500)),
                ("pinned_ip", models.CharField(blank=True, max_length=45)),
                ("ping_id", models.CharField(blank=True, max_length=200)),
                ("fresh_connections", models.BooleanField(default=False)),
                ("owner", models.CharField(blank=True, db_index=True, max_length=40)),
                ("owner_ip", models.CharField(blank=True, max_length=45)),
                ("online", models.BooleanField(default=True)),
                ("latency_ms", models.FloatField(blank=True, null=True)),
                ("last_seen", models.DateTimeField(blank=True, null=True)),
                ("found_by_scan", models.BooleanField(default=False)),
                ("working", models.BooleanField(default=False)),
                ("unlisted", models.BooleanField(default=False)),
                ("approved", models.BooleanField(default=True)),
                ("hidden", models.BooleanField(default=False)),
                ("banned", models.BooleanField(default=False)),
                ("retired", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "event",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="bots",
                        to="events.event",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("kind", "house")),
                        fields=("game", "strategy"),
                        name="one_row_per_house_bot",
                    )
                ],
            },
        ),
    ]
