"""Records the marks of the tournaments played so far, and moves each countdown's plan to its event."""

from django.db import migrations


def record_marks(apps, schema_editor):
    """Who the class was then is not known, so it is taken as it is now."""
    Mark, students = (
        apps.get_model("classes", "Mark"),
        list(apps.get_model("events", "Student").objects.all()),
    )
    side_of = {f"student:{it.pk}": it.team or it.pk for it in students}
    played = apps.get_model("tournaments", "Tournament").objects.exclude(started_at=None)
    for tournament in played.exclude(event__is_demo=True) if students else ():
        entrants = {}
        for entrant in tournament.entrants.select_related("bot"):
            if entrant.bot.owner in side_of:
                entrants.setdefault(side_of[entrant.bot.owner], []).append(entrant)
        if entrants or tournament.event_id:
            Mark.objects.bulk_create(
                Mark(
                    tournament=tournament,
                    student=student,
                    name=student.name,
                    number=student.number,
                    email=student.email,
                    team=student.team,
                    entrant=entrant,
                    bot=entrant.bot.name if entrant else "",
                    problem="" if entrant else "not entered",
                )
                for student in students
                for entrant in entrants.get(student.team or student.pk, [None])
            )


def move_plans(apps, schema_editor):
    """A plan whose countdown was removed goes with it."""
    Event = apps.get_model("events", "Event")
    Event.objects.filter(ends_at=None).update(closes_entries=False)
    for plan in apps.get_model("classes", "PlannedStart").objects.exclude(event__ends_at=None):
        Event.objects.filter(pk=plan.event_id).update(
            starts=plan.tournament_id, enters_everyone=plan.enter_everyone
        )


class Migration(migrations.Migration):
    dependencies = [("classes", "0002_marks"), ("events", "0003_plans_and_accounts")]

    operations = [
        migrations.RunPython(record_marks, migrations.RunPython.noop),
        migrations.RunPython(move_plans, migrations.RunPython.noop),
    ]
