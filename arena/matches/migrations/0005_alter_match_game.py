from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("matches", "0004_match_match_by_status"),
    ]

    operations = [
        migrations.AlterField(
            model_name="match",
            name="game",
            field=models.CharField(db_index=True, max_length=40),
        ),
    ]
