from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("events", "0001_initial"),
        ("matches", "0003_alter_match_lease_alter_match_reserved_for_and_more"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="match",
            index=models.Index(fields=["status", "id"], name="match_by_status"),
        ),
    ]
