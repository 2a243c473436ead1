from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("projector", "0001_initial")]

    operations = [
        migrations.AlterField(
            model_name="progress", name="started_at", field=models.DateTimeField(null=True)
        ),
    ]
