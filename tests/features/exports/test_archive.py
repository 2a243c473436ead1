import gzip
import json
import random
import tracemalloc
from pathlib import Path

import pytest
from django.apps import apps

from arena.base.actors import OPERATOR
from arena.base.home import home
from arena.base.web.models import SharedSecret
from arena.core.accounts.tokens import find_token, issue_owner_token
from arena.core.matches.leases import HeldLease
from arena.core.matches.models import Match, Recording
from arena.core.matches.operations import start_match
from arena.core.matches.transcripts import load_transcript
from arena.core.tournaments.operations import Plan, create_tournament
from arena.features.classes import marks, students
from arena.features.exports import archive
from arena.features.exports.archive.restoring import import_arena
from arena.features.exports.archive.tables import exported_columns, exported_tables
from arena.features.exports.archive.writing import export_arena
from arena.features.exports.models import Webhook
from arena.features.exports.outbox import subscribe
from arena.features.exports.sheets import Sheet
from arena.features.organiser.operations import open_event
from games.errors import Refusal
from tests.support.records import new_bot, record
from tests.support.server import Arena
from tests.support.waiting import wait_for

PLAYERS = ["house:random", "house:champion", "house:random"]
ODD_VALUES = [
    None,
    True,
    -1,
    2**63,
    1e308,
    "",
    "\0",
    "x" * 600,
    [],
    {},
    [[[]]],
    "0001-01-01T00:00+23:00",
    0,
    "human",
]


def contents():
    return {
        label: list(model._base_manager.order_by("pk").values(*exported_columns(model)))
        for label, model in exported_tables().items()
    }


@pytest.fixture
def exported(play, organiser, tmp_path):
    open_event(OPERATOR, {"game": "rpsls", "name": "Zoë's 王 cup", "minutes": 5})
    students.load(OPERATOR, "name,username\nZoë,zo1")
    subscribe(Webhook(url="http://receiver.invalid/"))
    create_tournament(OPERATOR, "rpsls", PLAYERS, Plan(), at_once=True, seed=2**63 - 1)
    play()
    export_arena(tmp_path / "arena.gz")
    return tmp_path / "arena.gz"


def lines_of(path):
    return [json.loads(line) for line in gzip.decompress(path.read_bytes()).splitlines()]


def packed(lines):
    return gzip.compress("".join(json.dumps(line) + "\n" for line in lines).encode())


def edited(lines, table, change):
    """`change` takes the table's heading and its rows."""
    start = next(n for n, line in enumerate(lines) if isinstance(line, dict) and line.get("table") == table)
    change(lines[start], lines[start + 1 : start + 1 + lines[start]["rows"]])
    return packed(lines)


def with_value(table, column, value):
    def change(heading, rows):
        rows[0][heading["columns"].index(column)] = value

    return lambda lines: edited(lines, table, change)


def test_an_import_gives_back_every_row_as_it_was_and_tokens_keep_working(exported):
    token = issue_owner_token(ada := new_bot("ada"))
    ada.hand_ins.create(version=1, filename="bot.zip", content=bytes(range(256)), size=256, sha256="0" * 64)
    marks.keep(OPERATOR, "Week 1", Sheet(["name", "mark"], [["Zoë", 0.5]]))
    export_arena(exported)
    before = contents()
    assert all(before[table] for table in ("bots.handin", "classes.mark", "classes.gradedsheet"))
    assert exported.stat().st_mode & 0o077 == 0
    record(new_bot("later"), new_bot("later still"))
    import_arena(exported)
    assert contents() == before
    assert find_token(token).bot.name == "ada"
    assert new_bot("next").pk > before["bots.bot"][-1]["id"]


def test_only_what_belongs_to_one_machine_is_left_out():
    own = [model for model in apps.get_models() if model.__module__.startswith("arena.")]
    for model in exported_tables().values():
        dropped = [
            field for field in model._meta.concrete_fields if field.attname not in exported_columns(model)
        ]
        assert all(field.null and field.related_model._meta.label == "matches.Lease" for field in dropped)
    left_out = {model.__name__ for model in own if model not in exported_tables().values()}
    of_processes = {"Lease", "Claim", "Presence", "Scan", "SharedSecret"}
    of_open_pages = {"Party", "Person", "SignInCode", "RoomCheck", "Remote", "Progress"}
    assert left_out <= of_processes | of_open_pages


def test_a_match_in_play_keeps_its_rounds_and_a_stepped_war_keeps_its_battles(play, tmp_path):
    war = start_match(OPERATOR, "attrition", ["house:one-soldier"] * 2, stepped=True)
    Match.objects.update(rounds_allowed=3, status="queued")
    play()
    duel = start_match(OPERATOR, "rps", PLAYERS[:2], pace=200)
    play(lambda: Recording.objects.filter(match=duel).exists())
    stored_rounds = Match.objects.get(pk=duel.pk).rounds_played
    export_arena(tmp_path / "file")
    import_arena(tmp_path / "file")
    states = {
        row[0]: row[1:]
        for row in Match.objects.values_list("pk", "status", "rounds_played", "lease", "losses")
    }
    assert states == {war.pk: ("paused", 3, None, 0), duel.pk: ("queued", stored_rounds, None, 0)}
    assert len(load_transcript(duel.pk).moves) == stored_rounds > 0


def test_a_file_from_before_a_column_existed_gets_its_default(exported):
    def drop(heading, rows):
        place = heading["columns"].index("needs_approval")
        for values in (heading["columns"], *rows):
            del values[place]

    before = contents()
    exported.write_bytes(edited(lines_of(exported), "events.event", drop))
    import_arena(exported)
    assert contents() == before


def test_an_older_file_that_is_damaged_changes_nothing_and_leaves_nothing_behind(exported):
    before, older = contents(), lines_of(Path(__file__).parents[2] / "stored/0.2.0/export.arena")
    exported.write_bytes(with_value("matches.seat", "match_id", 10**9)(older))
    with pytest.raises(Refusal, match="contradict"):
        import_arena(exported)
    assert (contents(), list(home().glob("import-*"))) == (before, [])


def test_the_header_fits_what_every_release_reads_of_it(exported):
    header = gzip.decompress(exported.read_bytes()).partition(b"\n")[0]
    assert len(header) < 1024 and json.loads(header)["migrations"]["bots"] > 5


FLAWS = {
    "empty": (lambda lines: b"", "not an arena's export"),
    "unpacked": (lambda lines: gzip.decompress(packed(lines)), "not unpacked"),
    "foreign": (lambda lines: packed([{"format": "other", "version": 1}]), "not an arena's export"),
    "newer format": (lambda lines: packed([lines[0] | {"version": 3}]), "version 3.*Upgrade"),
    "newer migration": (
        lambda lines: packed([lines[0] | {"arena": "9.0", "migrations": {"bots": 999}}]),
        "newer Arena, '9.0'.*Upgrade",
    ),
    "newer table": (
        lambda lines: packed([lines[0], {"table": "a.b", "columns": [], "rows": 0}]),
        "'a.b'.*Upgrade",
    ),
    "newer column": (
        lambda it: edited(it, "bots.bot", lambda top, _: top["columns"].append("x")),
        "'x'.*Upgrade",
    ),
    "cut short": (lambda lines: packed(lines)[:-200], "cut short"),
    "no end": (lambda lines: packed(lines[:-1]), "cut short"),
    "wrong checksum": (lambda lines: packed(lines)[:-8] + bytes(8), "CRC"),
    "two files in one": (lambda lines: packed(lines) * 2, "after its end"),
    "a row lost": (lambda lines: packed(lines[:-2] + lines[-1:]), "a row of"),
    "endless line": (lambda lines: packed(lines[:1]) + gzip.compress(b" " * 2**26, 1), "too large"),
    "crowded line": (lambda lines: packed([lines[0], [0] * 10**6]), "too many values"),
    "deep nesting": (lambda lines: packed(lines[:1]) + gzip.compress(b"[" * 10**5 + b"]" * 10**5), "damaged"),
    "wrong type": (with_value("matches.seat", "score", "many"), "'many' is no score for matches.seat"),
    "unknown status": (with_value("matches.match", "status", "won"), "'won' is no status"),
    "no time zone": (with_value("events.event", "created_at", "2027-01-08T17:02"), "is no created_at"),
    "too long": (with_value("events.event", "name", "x" * 81), "is no name"),
    "a NUL": (with_value("events.event", "settings", {"a": ["\0"]}), "is no settings"),
    "missing match": (with_value("matches.seat", "match_id", 10**9), "contradict"),
    "seat taken twice": (with_value("matches.seat", "number", 1), "contradict"),
}


def test_a_flawed_file_is_refused_by_name_and_changes_nothing(exported):
    before, sound = contents(), lines_of(exported)
    for flaw, cause in FLAWS.values():
        exported.write_bytes(flaw(json.loads(json.dumps(sound))))
        with pytest.raises(Refusal, match=cause):
            import_arena(exported)
        assert contents() == before


def test_a_file_that_unpacks_beyond_the_limit_is_refused(exported, monkeypatch):
    monkeypatch.setattr(archive, "FILE_BYTES", 2000)
    with pytest.raises(Refusal, match="unpacks to over 2,000 bytes"):
        import_arena(exported)


def mutated(sound, dice):
    lines = json.loads(json.dumps(sound))
    place = dice.randrange(len(lines))
    match dice.randrange(6):
        case 0:
            data = bytearray(packed(lines))
            data[dice.randrange(len(data))] ^= 1 << dice.randrange(8)
            return bytes(data)
        case 1:
            text = bytearray(gzip.decompress(packed(lines)))
            text[dice.randrange(len(text))] = dice.randrange(256)
            return gzip.compress(text)
        case 2:
            lines.insert(
                dice.randrange(len(lines)), lines.pop(place) if dice.random() < 0.5 else lines[place]
            )
        case _:
            # By table, or most changes would fall on the house bots.
            headings = [n for n, line in enumerate(lines) if isinstance(line, dict)]
            line = lines[min(dice.choice(headings) + dice.randrange(3), len(lines) - 1)]
            line[dice.choice(list(line) if isinstance(line, dict) else range(len(line)))] = dice.choice(
                ODD_VALUES
            )
    return packed(lines)


def test_a_fuzzed_file_is_taken_whole_or_refused_with_nothing_changed(exported):
    sound, dice, refused = lines_of(exported), random.Random(5), 0
    before = contents()
    for _ in range(100):
        exported.write_bytes(mutated(sound, dice))
        try:
            import_arena(exported)
        except Refusal:
            refused += 1
            assert contents() == before
        else:
            before = contents()
    assert 50 < refused < 100


def test_memory_does_not_grow_with_the_arena(database, tmp_path):
    match = record(new_bot("ada"), new_bot("bob"))
    Recording.objects.bulk_create(Recording(match=match, data=bytes(10_000)) for _ in range(3000))
    tracemalloc.start()
    try:
        export_arena(tmp_path / "file")
        import_arena(tmp_path / "file")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert Recording.objects.count() == 3000 and peak < 30_000_000 / 3


def test_an_arena_moves_in_the_middle_of_a_tournament_and_finishes_it_alike(arena, tmp_path):
    file = tmp_path / "moving.arena"
    plan = {
        "game": "rps",
        "players": ["house:random"] * 8,
        "format": "swiss",
        "settings": {"throws": 20},
        "pace": 20,
    }
    arena.start().post("/api/tournaments", plan)
    wait_for(lambda: arena.get("/api/tournaments/1")["matches_played"])
    token = arena.token
    assert arena.run("export", file).returncode == 0
    assert "exists" in arena.run("export", file).stderr
    assert "--replace" in arena.run("import", file).stderr

    # Always SQLite, so that on PostgreSQL this moves between the two.
    with Arena(tmp_path / "other", DATABASE_URL="") as other:
        assert other.run("import", file).returncode == 0
        moved = other.start().until_ended("/api/tournaments/1")
        assert moved["standings"] == arena.until_ended("/api/tournaments/1")["standings"]
        assert other.request("POST", "/api/events", {"game": "rps"}, token).ok
        assert other.run("export", file, "--force").returncode == 0

    assert arena.run("import", file, "--replace").returncode == 0
    assert arena.get("/api/room")["event"]["game"] == "rps"
    assert arena.play("rps", "house:random", "house:random")["id"] == 13
    assert len(list(arena.home.glob("arena-before-import-*"))) == 1


def test_a_running_server_forgets_the_battles_that_an_import_takes_back(arena, tmp_path):
    arena.start("--workers", "1")
    war = arena.post(
        "/api/matches", {"game": "attrition", "players": ["house:one-soldier"] * 2, "stepped": True}
    )
    path = f"/api/matches/{war['id']}"

    def step(after):
        arena.post(f"{path}/step", {"after": after})
        wait_for(lambda: (now := arena.get(path))["status"] == "paused" and now["rounds_played"] > after)

    step(0)
    arena.run("export", tmp_path / "file").check_returncode()
    step(1), step(2)
    arena.run("import", tmp_path / "file", "--replace").check_returncode()
    step(1)
    assert arena.get(path)["rounds_played"] == len(arena.get(f"{path}?rounds=true")["rounds"]) == 2


def test_an_import_keeps_the_signing_key_and_never_reuses_a_lease(exported):
    SharedSecret.objects.create(key="in use")
    earlier = HeldLease("worker").lease
    import_arena(exported)
    assert SharedSecret.objects.get().key == "in use"
    assert HeldLease("worker").lease.pk > earlier.pk
