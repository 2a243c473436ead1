from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("bots", "0007_code_in_browser")]

    operations = [
        migrations.AddField(
            model_name="bot",
            name="code_sha256",
            field=models.CharField(blank=True, default="", max_length=64),
        ),
    ]
