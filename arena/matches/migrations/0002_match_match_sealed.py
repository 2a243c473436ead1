from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("events", "0001_initial"),
        ("matches", "0001_initial"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="match",
            index=models.Index(condition=models.Q(("sealed", True)), fields=["sealed"], name="match_sealed"),
        ),
    ]
