"""What a class stored with release 0.2.0 is there after the migrations."""

import gzip
import json
from datetime import timedelta
from pathlib import Path

from django.utils import timezone

from arena.base.actors import OPERATOR
from arena.core.bots.models import Bot
from arena.core.events.models import Event
from arena.core.tournaments.models import Tournament
from arena.core.tournaments.overview import Overview
from arena.features.classes import marks, students
from arena.features.exports.archive.restoring import import_arena

RELEASED = Path(__file__).parents[2] / "stored/0.2.0/export.arena"


def read_tables(path):
    header, *lines = map(json.loads, gzip.decompress(path.read_bytes()).splitlines())
    tables = {}
    for at, line in enumerate(lines):
        if "table" in line and isinstance(line, dict):
            tables[line["table"]] = [
                dict(zip(line["columns"], it, strict=True)) for it in lines[at + 1 :][: line["rows"]]
            ]
    return header, tables


def write_tables(path, header, tables):
    lines = [header]
    for label, rows in tables.items():
        if rows:
            lines += [
                {"table": label, "columns": list(rows[0]), "rows": len(rows)},
                *(list(it.values()) for it in rows),
            ]
    path.write_bytes(gzip.compress("\n".join(map(json.dumps, [*lines, {"end": True}])).encode()))


def test_marks_plans_bans_and_notes_survive(database, tmp_path):
    header, tables = read_tables(RELEASED)
    played, event = tables["tournaments.tournament"][0], tables["events.event"][0]
    bots = {bot["id"]: bot for bot in tables["bots.bot"]}
    entered = next(
        bots[it["bot_id"]] for it in tables["tournaments.entrant"] if it["tournament_id"] == played["id"]
    )
    rude = entered | {"id": 9000, "kind": "socket", "name": "rude", "owner": "student:3", "banned": True}
    for bot in bots.values():
        bot["owner"] = "student:1" if bot is entered else ""
    tables["bots.bot"].append(rude)
    tables["events.student"] = [
        {"id": pk, "name": name, "team": team, "secret": name, "banned": name == "Cy"}
        for pk, name, team in [(1, "Ada", "Red"), (2, "Bob", "Red"), (3, "Cy", "")]
    ]
    played |= {"note": "Left out as not ready: rude, long gone.", "left_out": []}
    event["ends_at"] = (timezone.now() + timedelta(days=1)).isoformat()
    plan = {"id": 1, "event_id": event["id"], "tournament_id": played["id"], "enter_everyone": False}
    tables["classes.plannedstart"] = [plan]
    write_tables(tmp_path / "old", header, tables)

    import_arena(tmp_path / "old")
    tournament = Tournament.objects.get(pk=played["id"])
    rows = {row["name"]: (row["bot"], row["rank"]) for row in marks.results([tournament]).records()}
    assert rows["Ada"] == rows["Bob"] and rows["Ada"][0] == entered["name"] and rows["Cy"] == ("", None)
    assert Event.objects.values_list("starts", "enters_everyone").get(pk=event["id"]) == (played["id"], False)
    students.set_banned(OPERATOR, 3, False)
    assert not Bot.objects.get(pk=9000).banned
    Bot.objects.filter(pk=9000).update(hidden=True)
    assert (
        Overview(tournament).note
        == "Left out as not ready: long gone. Left out as not ready: Hidden bot 9000."
    )
