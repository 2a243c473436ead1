from django.db import migrations, models


def keep_the_pause(apps, schema_editor):
    remotes = apps.get_model("projector", "Remote").objects.using(schema_editor.connection.alias)
    remotes.exclude(paused_at=None).update(paused=True)


class Migration(migrations.Migration):
    dependencies = [("projector", "0003_own_clock")]

    operations = [
        migrations.AddField("remote", "paused", models.BooleanField(default=False)),
        migrations.RunPython(keep_the_pause, migrations.RunPython.noop),
        migrations.RemoveField("remote", "paused_at"),
    ]
