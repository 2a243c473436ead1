"""Brings what earlier releases stored into the forms that moderation now works on."""

from django.db import migrations

LEFT_OUT = "Left out as not ready: "


def share_bans(apps, schema_editor):
    """Unbanning a student used to unban all their bots, and still does for those who are banned now."""
    banned = apps.get_model("events", "Student").objects.filter(banned=True)
    bots = apps.get_model("bots", "Bot").objects.filter(
        banned=True, owner__in=[f"student:{it.pk}" for it in banned]
    )
    SharedBan = apps.get_model("organiser", "SharedBan")
    SharedBan.objects.bulk_create(SharedBan(bot=bot) for bot in bots)


def look_up_names_in_notes(apps, schema_editor):
    """Release 0.1.0 wrote bots' names into the note, where hiding or renaming a bot does not reach them."""
    Bot, Tournament = apps.get_model("bots", "Bot"), apps.get_model("tournaments", "Tournament")
    for tournament in Tournament.objects.filter(note__startswith=LEFT_OUT):
        bots, unknown = Bot.objects.filter(game=tournament.game).order_by("pk"), []
        for name in tournament.note.removeprefix(LEFT_OUT).removesuffix(".").split(", "):
            if (
                bot := bots.filter(name=name, event=tournament.event_id).last()
                or bots.filter(name=name).last()
            ):
                tournament.left_out.append([bot.pk, ""])
            else:
                unknown.append(name)
        tournament.note = f"{LEFT_OUT}{', '.join(unknown)}."[:200] if unknown else ""
        tournament.save(update_fields=["note", "left_out"])


class Migration(migrations.Migration):
    dependencies = [
        ("organiser", "0002_shared_bans"),
        ("events", "0002_classes"),
        ("tournaments", "0004_no_ranking_version"),
    ]

    operations = [
        migrations.RunPython(share_bans, migrations.RunPython.noop),
        migrations.RunPython(look_up_names_in_notes, migrations.RunPython.noop),
    ]
