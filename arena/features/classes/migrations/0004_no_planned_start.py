from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("classes", "0003_marks_and_plans_so_far")]

    operations = [migrations.DeleteModel(name="PlannedStart")]
