"""Every way to a bot gives the same answer, since they all ask one module."""

import re
from contextlib import contextmanager
from pathlib import Path

import pytest

from arena.base.actors import OPERATOR
from arena.base.errors import Conflict, Forbidden
from arena.core.accounts.tokens import issue_owner_token
from arena.core.bots.models import Bot
from arena.core.events.models import Room
from arena.core.matches import operations
from arena.core.matches.models import Match, Seat
from arena.features.organiser import freezing
from arena.features.organiser.operations import open_event
from tests.support.records import new_bot, record
from tests.support.roster import guest, owner_of
from tests.support.visitors import Visitor

SOURCE = Path(__file__).parents[3] / "arena"


@pytest.mark.parametrize(
    ("flags", "seen"),
    [
        ({}, True),
        ({"retired": True}, True),
        ({"unlisted": True}, False),
        ({"approved": False}, False),
        ({"hidden": True}, False),
        ({"banned": True}, False),
    ],
)
def test_a_guest_gets_a_bots_report_exactly_when_they_get_its_page(client, database, flags, seen):
    bot = new_bot("ada", **flags)
    paths = [f"{root}/bots/{bot.pk}{part}" for root in ("", "/api") for part in ("", "/scouting")]
    assert {client.get(path).status_code for path in paths} == {200 if seen else 404}
    owner = {"Authorization": f"Bearer {issue_owner_token(bot)}"}
    assert {client.get(path, headers=owner).status_code for path in paths} == {200}


def test_with_guest_play_closed_a_party_opens_only_if_it_can_start(database):
    ada, bob = Visitor("198.51.100.1"), Visitor("198.51.100.2")
    own = ada.joined("ada", "attrition")
    Room(guest_play=False).save()
    refused = ada.send("/api/parties", name="Ada", game="attrition", friends=1)
    assert (refused.status_code, refused.json()["detail"]) == (403, "The organiser has closed guest play.")
    code = ada.send("/api/parties", name="Ada", game="attrition", friends=1, bots=[own["player"]]).json()[
        "code"
    ]
    assert bob.send(f"/api/parties/{code}/join", name="Bob").status_code == 200
    assert ada.send(f"/api/parties/{code}/start").json()["match"]


@pytest.fixture
def just_before_the_lock(monkeypatch):
    """Has something happen after a match's players are read, and before it takes the lock."""
    lock = operations.exclusive

    def arrange(happening):
        @contextmanager
        def late_lock():
            happening()
            with lock():
                yield

        monkeypatch.setattr(operations, "exclusive", late_lock)

    return arrange


def test_a_ban_that_comes_while_a_match_is_being_started_stops_it(database, just_before_the_lock):
    bot = new_bot("ada")
    just_before_the_lock(lambda: Bot.objects.filter(pk=bot.pk).update(banned=True))
    with pytest.raises(Forbidden, match="ada is banned"):
        operations.start_match(owner_of(bot), "dynamite", [bot.player, "house:rock"])
    assert not Match.objects.exists()


def test_so_does_a_freeze(database, just_before_the_lock):
    event = open_event(OPERATOR, {"game": "dynamite"})
    bot = new_bot("ada", event=event)
    just_before_the_lock(lambda: freezing.freeze(OPERATOR, event.pk))
    with pytest.raises(Conflict, match="out of reach while the standings are frozen"):
        operations.start_match(guest(), "dynamite", [bot.player, "house:rock"])
    assert not Match.objects.exists()


def test_a_query_sees_a_sealed_match_only_by_asking_for_it(database):
    event = open_event(OPERATOR, {"game": "dynamite"})
    record(new_bot("ada", event=event), new_bot("bob", event=event), sealed=True)
    assert [rows.count() for rows in (Match.objects, event.matches, Seat.objects)] == [0, 0, 0]
    assert [rows.count() for rows in (Match.unfiltered, Seat.unfiltered)] == [1, 2]


def test_one_module_writes_whether_a_bot_is_online():
    writes = re.compile(
        r"(update|create|Bot)\([^)]*\bonline=|\.online\b[\w., ]* = |update_rows\(Bot[^)]*\"online"
    )
    writers = [path for path in SOURCE.rglob("*.py") if writes.search(path.read_text(encoding="utf-8"))]
    assert writers == [SOURCE / "core" / "bots" / "presence.py"]


def test_only_the_policy_reads_a_bots_flags():
    reads = re.compile(r"\bbot\.(unlisted|approved|hidden|banned|retired)\b(?![\w., ]* = )")
    readers = [path for path in SOURCE.rglob("*.py") if reads.search(path.read_text(encoding="utf-8"))]
    assert readers == [SOURCE / "core" / "bots" / "policy.py"]
