import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("events", "0001_initial"),
        ("matches", "0002_match_match_sealed"),
    ]

    operations = [
        migrations.AlterField(
            model_name="match",
            name="lease",
            field=models.ForeignKey(
                blank=True,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="matches",
                to="matches.lease",
            ),
        ),
        migrations.AlterField(
            model_name="match",
            name="reserved_for",
            field=models.ForeignKey(
                blank=True,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="matches.lease",
            ),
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
    ]
