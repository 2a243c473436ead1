import hashlib
import io
import zipfile

import pytest
from django.test import Client
from django.utils import timezone

from arena.core.accounts.tokens import issue_organiser_token
from arena.core.bots.models import Bot, HandIn
from arena.core.matches.models import Match
from arena.core.tournaments.models import Stage, Tournament
from arena.features.exports.archive.restoring import import_arena
from arena.features.exports.archive.writing import export_arena

ROCK, PAPER = b'def choose_move(turn):\n    return "ROCK"\n', b'def choose_move(turn):\n    return "PAPER"\n'


def holder_of(token):
    return Client(headers={"Authorization": f"Bearer {token}"})


def hand_in(bot, content, filename="bot.py", client=None):
    return (client or holder_of(bot["token"])).post(
        f"/api/bots/{bot['id']}/hand-ins",
        content,
        "application/octet-stream",
        query_params={"filename": filename},
    )


def zipped(**files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name.replace("_", "."), content)
    return packed.getvalue()


@pytest.fixture
def bot(ada):
    return ada.joined()


@pytest.fixture
def organiser(database):
    return holder_of(issue_organiser_token())


def test_changed_code_is_a_new_version_and_each_reads_back_as_it_came(ada, bot):
    versions = [hand_in(bot, code).json()["version"] for code in (ROCK, ROCK, PAPER, ROCK)]
    assert versions == [1, 1, 2, 3]
    assert Bot.objects.get(pk=bot["id"]).version == 3
    assert [ada.get(f"/api/bots/{bot['id']}/hand-ins/{n}").content for n in (1, 2, 3)] == [ROCK, PAPER, ROCK]
    assert [each["version"] for each in ada.get(f"/api/bots/{bot['id']}/hand-ins").json()] == [3, 2, 1]


def test_code_does_not_take_over_the_record_of_a_version_that_has_played(ada, bot):
    started = ada.send("/api/matches", game="dynamite", players=[bot["player"], "house:rock"])
    assert started.status_code == 200
    assert hand_in(bot, ROCK).json()["version"] == 2
    ada.send(f"/api/bots/{bot['id']}/versions")
    assert hand_in(bot, PAPER).json()["version"] == 4


def test_a_kit_whose_file_has_changed_is_a_new_version_unless_the_last_one_is_unused(ada, bot):
    def runs(code):
        body = {"sha256": hashlib.sha256(code).hexdigest()}
        assert holder_of(bot["token"]).post("/api/bots/running-code", body, "application/json").json() == {}
        return Bot.objects.get(pk=bot["id"]).version

    ada.send("/api/matches", game="dynamite", players=[bot["player"], "house:rock"])
    Match.objects.update(status="finished")
    assert [runs(code) for code in (ROCK, ROCK, PAPER, ROCK)] == [1, 1, 2, 2]
    assert (hand_in(bot, ROCK).json()["version"], runs(ROCK), runs(PAPER)) == (2, 2, 3)
    assert ada.get(f"/api/bots/{bot['id']}/draft").json()["superseded"]
    assert hand_in(bot, ROCK).json()["version"] == 3
    assert hand_in(bot, ROCK, "bot.js").json()["version"] == 4
    assert ada.send("/api/bots/running-code", sha256="not a hash").status_code == 400


def test_only_the_owner_and_the_organiser_read_it(bot, eve, organiser):
    hand_in(bot, ROCK)
    rival = holder_of(eve.joined("eve")["token"])
    for path in (f"/api/bots/{bot['id']}/hand-ins/1", f"/api/bots/{bot['id']}/hand-ins", "/api/hand-ins"):
        assert [who.get(path).status_code for who in (eve, rival, organiser)] == [403, 403, 200]
    assert hand_in(bot, PAPER, client=rival).status_code == 403


@pytest.mark.parametrize(
    ("filename", "content", "words"),
    [
        ("report.pdf", b"%PDF", "ends in one of .py"),
        ("bot.py", b" \n", "is empty"),
        ("bot.py", b"#" * 1_000_001, "at most 1 MB"),
        ("bot.zip", b"Rar!", "not a zip"),
        ("bot.zip", zipped(report_pdf="%PDF"), "holds no file"),
        ("b" * 100 + ".py", ROCK, "at most 100 characters"),
    ],
    ids=range(6),
)
def test_what_cannot_be_a_bot_is_refused_with_its_cause(bot, filename, content, words):
    assert words in hand_in(bot, content, filename).json()["detail"]
    assert not HandIn.objects.exists()


@pytest.mark.parametrize("typed", ["../../Bot.ZIP", "C:\\fakepath\\Bot.ZIP", "Bot.ZIP"])
def test_a_name_loses_its_folders(bot, typed):
    assert hand_in(bot, zipped(bot_py=ROCK), typed).json()["filename"] == "Bot.ZIP"


def test_the_organiser_lists_the_newest_and_the_owner_hears_the_check(ada, eve, bot, organiser):
    retired = eve.joined("gone")
    for each, code in ((bot, ROCK), (bot, PAPER), (retired, ROCK)):
        hand_in(each, code)
    eve.send(f"/api/bots/{retired['id']}/retire")
    [newest] = organiser.get("/api/hand-ins").json()
    assert (newest["bot"]["name"], newest["version"], newest["passed"]) == ("ada", 2, None)
    check, found = (
        f"/api/bots/{bot['id']}/hand-ins/2/check",
        {"passed": False, "message": "NameError, line 2"},
    )
    assert ada.send(check, **found).status_code == 403
    organiser.post(check, found, "application/json")
    told = ada.get(f"/api/bots/{bot['id']}/hand-ins").json()[0]
    assert (told["passed"], told["check_message"]) == (False, "NameError, line 2")


def test_an_export_carries_it(bot, tmp_path):
    content = zipped(bot_py=ROCK)
    hand_in(bot, content, "mine.zip")
    export_arena(tmp_path / "all.arena")
    HandIn.objects.all().delete()
    import_arena(tmp_path / "all.arena")
    assert holder_of(bot["token"]).get(f"/api/bots/{bot['id']}/hand-ins/1").content == content


def test_the_code_to_host_skips_a_failed_version_and_is_fixed_during_a_tournament(bot, organiser):
    def plays():
        return organiser.get("/api/hand-ins").json()[0]["plays"]["version"]

    hand_in(bot, ROCK)
    hand_in(bot, PAPER)
    assert plays() == 2
    organiser.post(f"/api/bots/{bot['id']}/hand-ins/2/check", {"passed": False}, "application/json")
    assert plays() == 1
    cup = Tournament.objects.create(
        game="dynamite",
        format="swiss",
        settings={},
        options={},
        status=Stage.RUNNING,
        started_at=timezone.now(),
    )
    cup.entrants.create(bot_id=bot["id"], number=1)
    hand_in(bot, PAPER + b"# better")
    assert plays() == 1
    Tournament.objects.update(format="ladder")
    assert plays() == 3
