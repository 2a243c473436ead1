"""Limits, bans and results go by the person."""

import csv
import io
import zipfile

import pytest
from django.test import Client

from arena.base import limits
from arena.base.actors import OPERATOR
from arena.core.bots.models import Bot, Kind
from arena.core.events.models import Student
from arena.core.tournaments.operations import Plan, create_tournament
from arena.features.classes import students
from arena.features.organiser.moderation import moderate
from arena.features.organiser.operations import open_event
from tests.features.classes.conftest import CAMPUS, call


@pytest.fixture(autouse=True)
def event(database):
    return open_event(OPERATOR, {"game": "dynamite", "entries_per_owner": 1})


def enter(browser, name):
    return call(browser, "post", "/api/bots", name=name, game="dynamite")


def another_device(student):
    browser = Client(REMOTE_ADDR="192.0.2.99")
    browser.get(f"/class/{student.secret}")
    return browser


def test_each_person_behind_one_address_has_their_own_limit_which_follows_them(signed_in):
    assert [enter(browser, name).status_code for browser, name in zip(signed_in, "ab", strict=True)] == [
        200
    ] * 2
    phone = another_device(Student.objects.first())
    assert "Each owner may enter 1 bot, and you have" in enter(phone, "c").json()["detail"]
    own = Bot.objects.get(name="a")
    assert phone.get(f"/api/bots/{own.pk}/kits/python").status_code == 200
    assert signed_in[1].get(f"/api/bots/{own.pk}/kits/python").status_code == 403


def test_entering_takes_a_link_until_the_organiser_says_otherwise(signed_in, organiser, client):
    assert "personal link" in enter(client, "guest").json()["detail"]
    assert "personal link" in client.get("/join").text
    call(organiser, "patch", "/api/class", class_only=False)
    assert enter(client, "guest").status_code == 200


def test_one_students_flood_slows_no_other(signed_in):
    for _ in range(limits.SIGN_INS.per_minute + 5):
        last = call(signed_in[0], "post", "/api/sign-in", code="ABCDEF")
    assert (last.status_code, call(signed_in[1], "post", "/api/sign-in", code="ABCDEF").status_code) == (
        429,
        403,
    )


def test_a_banned_bot_bars_its_owner_on_every_device_and_nobody_else(signed_in):
    moderate(OPERATOR, enter(signed_in[0], "rude").json()["id"], banned=True)
    assert "from you was banned" in enter(another_device(Student.objects.first()), "again").json()["detail"]
    assert enter(signed_in[1], "polite").status_code == 200


def test_a_person_is_banned_with_their_bots_and_let_back(signed_in, organiser):
    ada, emile = Student.objects.all()
    enter(signed_in[0], "a")
    for student in (ada, emile):
        call(organiser, "patch", f"/api/class/{student.pk}", banned=True)
    assert Bot.objects.get(name="a").banned
    assert "banned" in enter(signed_in[1], "b").json()["detail"]
    assert Client().get(f"/class/{ada.secret}").status_code == 403
    call(organiser, "patch", f"/api/class/{ada.pk}", banned=False)
    assert not Bot.objects.get(name="a").banned


def test_a_new_link_signs_out_whoever_had_the_old(signed_in, organiser):
    ada, bot = Student.objects.first(), enter(signed_in[0], "a").json()
    link = call(organiser, "post", f"/api/class/{ada.pk}/link").json()["link"]
    assert Client().get(f"/class/{ada.secret}").status_code == 403
    assert call(signed_in[0], "patch", f"/api/bots/{bot['id']}", name="b").status_code == 403
    assert Client().get("/api/bots", headers={"Authorization": f"Bearer {bot['token']}"}).status_code == 401
    assert signed_in[0].get(link).url == f"/bots/{bot['id']}"
    assert call(signed_in[0], "patch", f"/api/bots/{bot['id']}", name="b").status_code == 200


def test_the_next_student_at_a_lab_computer_gets_none_of_the_last_ones_bots(signed_in):
    lab, bot = signed_in[0], enter(signed_in[0], "a").json()
    lab.get(f"/class/{Student.objects.last().secret}")
    assert call(lab, "patch", f"/api/bots/{bot['id']}", name="b").status_code == 403
    assert Bot.objects.get(pk=enter(lab, "b").json()["id"]).owner == Student.objects.last().visitor
    call(lab, "post", "/api/sign-out")
    assert "personal link" in enter(lab, "c").json()["detail"]


def test_results_carry_ids_and_teams_for_the_organiser_alone(signed_in, organiser, play):
    students.load(OPERATOR, "name,id,team\n=Mallory,0042,{=1+1}")
    bots = [
        Bot.objects.get(pk=enter(it, name).json()["id"]) for it, name in zip(signed_in, "ab", strict=True)
    ]
    # House strategies stand in for the students' programs.
    for bot, strategy in zip(bots, ("rock", "random"), strict=True):
        Bot.objects.filter(kind=Kind.HOUSE, game="dynamite", strategy=strategy).delete()
        Bot.objects.filter(pk=bot.pk).update(kind=Kind.HOUSE, strategy=strategy, key="")
    plan = Plan(settings={"max_rounds": 3})
    tournament = create_tournament(OPERATOR, "dynamite", ["house:rock", "house:random"], plan, at_once=True)
    play()
    rows = csv.DictReader(
        io.StringIO(organiser.get("/results/class/results.csv").content.decode("utf-8-sig"))
    )
    assert sorted([row[key] for key in ("name", "id", "email", "team", "bot", "points")] for row in rows) == [
        ["'=Mallory", "0042", "", "{=1+1}", "", ""],
        ["Ada Lovelace", "001815", "ada@example.org", "Red", "a", "0.5"],
        ["Émile Borel", "1871", "emile@example.org", "Blue", "b", "0.5"],
    ]
    book = zipfile.ZipFile(
        io.BytesIO(organiser.get(f"/results/class/results.xlsx?tournament={tournament.pk}").content)
    )
    texts, cells = (book.read(f"xl/{part}.xml").decode() for part in ("sharedStrings", "worksheets/sheet1"))
    assert all(f"<t>{text}</t>" in texts for text in ("001815", "Émile Borel", "=Mallory", "{=1+1}"))
    assert "<v>0.5</v>" in cells and "<f" not in cells
    for path in (
        "/bots",
        f"/bots/{bots[0].pk}",
        "/api/bots",
        f"/api/tournaments/{tournament.pk}",
        "/projector",
    ):
        seen = Client(REMOTE_ADDR=CAMPUS).get(path).text
        assert not any(secret in seen for secret in ("001815", "example.org", "Lovelace"))
    assert signed_in[0].get("/results/class/results.csv").status_code == 403


def test_every_student_has_a_card_and_a_row_with_their_link(signed_in, organiser):
    cards, sheet = organiser.get("/admin/class/cards/").text, organiser.get("/results/class/links.csv").text
    assert cards.count("QR code for") == 2
    assert all(
        f"/class/{student.secret}" in text for student in Student.objects.all() for text in (cards, sheet)
    )


def test_cards_that_no_phone_could_open_say_so(signed_in, organiser, monkeypatch):
    for addresses in ([], ["192.168.1.20"]):
        monkeypatch.setattr("arena.core.events.address.lan_addresses", addresses.copy)
        page = organiser.get("/admin/class/cards/", headers={"host": "localhost"}).text
        assert ("only on this machine" in page) == (not addresses)


def test_removing_everyone_keeps_their_bots_and_lets_guests_in_again(signed_in, organiser, client):
    enter(signed_in[0], "a")
    assert organiser.delete("/api/class").json() == {"class_only": False, "students": []}
    assert not Bot.objects.get(name="a").owner.startswith("student")
    assert enter(client, "guest").status_code == 200


def test_unbanning_a_student_leaves_a_bot_that_was_banned_by_itself(signed_in, organiser, event):
    call(organiser, "patch", f"/api/events/{event.pk}", entries_per_owner=3)
    before, _, meanwhile = (
        enter(signed_in[0], name).json()["id"] for name in ("before", "polite", "meanwhile")
    )
    ada = Student.objects.first()
    moderate(OPERATOR, before, banned=True)
    students.set_banned(OPERATOR, ada.pk, True)
    moderate(OPERATOR, meanwhile, banned=True)
    students.set_banned(OPERATOR, ada.pk, False)
    assert set(Bot.objects.filter(banned=True).values_list("name", flat=True)) == {"before", "meanwhile"}


def test_a_removed_student_is_out_with_their_browser_and_their_kit(signed_in, organiser):
    kit = Client(headers={"Authorization": f"Bearer {enter(signed_in[0], 'a').json()['token']}"})
    code = call(organiser, "put", "/api/room/door").json()["code"]
    assert signed_in[0].get(f"/join?door={code}").status_code == 200, "they scan the wall's QR code"
    organiser.delete(f"/api/class/{Student.objects.first().pk}")
    assert [it.get("/projector").status_code for it in (signed_in[0], kit, signed_in[1])] == [403, 401, 200]
