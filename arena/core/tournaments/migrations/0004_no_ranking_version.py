from django.db import migrations


class Migration(migrations.Migration):
    """Apart from the one before, since PostgreSQL cannot alter a table in the transaction that changed its rows."""

    dependencies = [("tournaments", "0003_places_as_data")]

    operations = [migrations.RemoveField("tournament", "ranking_version")]
