import csv
import io

import pytest
from django.test import Client

from arena.base.actors import OPERATOR
from arena.core.bots.models import Bot
from arena.core.events.models import Student
from arena.core.tournaments import entries, operations
from arena.features.classes import students
from arena.features.classes.marks import keep
from arena.features.exports.sheets import Sheet
from arena.features.organiser.moderation import moderate
from arena.features.organiser.operations import edit_event, open_event
from games.errors import Refusal
from tests.features.classes.conftest import call

CLASS = "name,id,team\nAda,1,Red\nBob,2,red\nCy,3,Blue\nDi,4,-\nEd,5,-\nFlo,6,"


@pytest.fixture(autouse=True)
def event(database):
    return open_event(OPERATOR, {"game": "rps"})


@pytest.fixture
def browsers(event):
    students.load(OPERATOR, CLASS)
    signed_in = {student.name: Client() for student in Student.objects.all()}
    for student in Student.objects.all():
        signed_in[student.name].get(f"/class/{student.secret}")
    return signed_in


def enter(browser, name, **state):
    bot = call(browser, "post", "/api/bots", name=name, game="rps").json()
    Bot.objects.filter(pk=bot["id"]).update(**{"online": True} | state)
    return bot


def opens(browser, bot):
    return browser.get(f"/api/bots/{bot['id']}/kits/python").status_code == 200


def kit_of(bot):
    return Client(headers={"Authorization": f"Bearer {bot['token']}"})


def pk_of(name):
    return Student.objects.get(name=name).pk


def draft(*bots, **plan):
    return operations.create_tournament(
        OPERATOR, "rps", [f"bot:{it['id']}" for it in bots], operations.Plan(**plan)
    )


def marks(organiser, query, *columns):
    sheet = organiser.get(f"/results/class/results.csv?{query}").content.decode("utf-8-sig")
    return sorted(" ".join(filter(None, map(row.get, columns))) for row in csv.DictReader(io.StringIO(sheet)))


def test_either_members_link_opens_the_teams_bot_and_limits_go_by_the_team(browsers, event):
    red, own = enter(browsers["Ada"], "red"), enter(browsers["Di"], "own")
    assert [name for name, it in browsers.items() if opens(it, red)] == ["Ada", "Bob"]
    assert [name for name, it in browsers.items() if opens(it, own)] == ["Di"]
    assert Client().get(f"/class/{Student.objects.get(name='Bob').secret}").url == f"/bots/{red['id']}"
    with pytest.raises(Refusal, match="one bot from each owner"):
        draft(red, enter(browsers["Bob"], "red 2"), one_per_owner=True)
    edit_event(OPERATOR, event.pk, {"entries_per_owner": 2})
    assert "Each owner" in call(browsers["Bob"], "post", "/api/bots", name="red 3", game="rps").text


@pytest.mark.parametrize(
    ("leave", "still_in"),
    [
        (lambda: students.load(OPERATOR, "name,team\nBob,Blue"), ["Ada"]),
        (lambda: students.remove(OPERATOR, pk_of("Ada")), ["Bob"]),
        (lambda: students.set_banned(OPERATOR, pk_of("Ada"), True), ["Bob"]),
        (lambda: students.replace_link(OPERATOR, pk_of("Bob")), ["Ada"]),
    ],
    ids=["moved", "removed", "banned", "new link"],
)
def test_whoever_leaves_a_team_loses_its_bot_and_the_others_keep_it(browsers, leave, still_in):
    red, blue = enter(browsers["Ada"], "red"), enter(browsers["Cy"], "blue")
    assert opens(browsers["Bob"], red)
    leave()
    assert [name for name, it in browsers.items() if opens(it, red)] == still_in
    assert (opens(kit_of(red), red), opens(kit_of(blue), blue)) == (False, True)


def test_renaming_a_team_or_joining_one_revokes_nothing_and_opens_no_earlier_work(browsers):
    earlier = enter(browsers["Ada"], "earlier")
    open_event(OPERATOR, {"game": "rps"})
    red = enter(browsers["Ada"], "red")
    students.load(OPERATOR, "name,team\nAda,Rouge\nBob,Rouge\nDi,Rouge")
    assert [opens(kit_of(red), red), opens(browsers["Di"], red), opens(browsers["Di"], earlier)] == [
        True,
        True,
        False,
    ]


def test_marks_say_who_is_left_out_and_stay_as_they_were(browsers, organiser, event):
    red, blue = enter(browsers["Ada"], "red"), enter(browsers["Cy"], "blue")
    away, _ = enter(browsers["Di"], "away", online=False), enter(browsers["Ed"], "new", approved=False)
    tournament = draft(red, blue)
    warned = organiser.get(tournament.control_url).context["by_problem"]
    assert warned == [("no bot", ["Flo"]), ("not approved", ["Ed"]), ("offline", ["Di"])]
    operations.start(OPERATOR, tournament.pk)
    columns, query = ("name", "team", "bot", "rank", "problem"), f"event={event.pk}"
    recorded = [
        "Ada Red red 1",
        "Bob Red red 1",
        "Cy Blue blue 1",
        "Di away offline",
        "Ed new not approved",
        "Flo no bot",
    ]
    assert marks(organiser, query, *columns) == recorded

    entries.add_entrants(OPERATOR, tournament.pk, [f"bot:{away['id']}"])
    recorded[3] = "Di away 1"
    open_event(OPERATOR, {"game": "rps"})
    students.load(OPERATOR, "name,id,team\nBob Gray,2,Blue\nGus,7,Red", answers={2: pk_of("Bob")})
    moderate(OPERATOR, red["id"], name="crimson")
    students.remove(OPERATOR, pk_of("Ada"))
    assert marks(organiser, query, *columns) == recorded
    students.remove(OPERATOR)
    assert all(
        text in organiser.get("/admin/class/").text for text in (tournament.name, "Ada", "Not approved")
    )


def test_graded_marks_are_shown_and_downloaded_as_they_were_given(organiser, event):
    sheet = Sheet(["name", "id", "house:rock"], [["<b>Ada", "001815", 0.75], ["Bob", "2", None]])
    pk = keep(OPERATOR, "Week 1", sheet).pk
    page = organiser.get("/admin/class/").text
    assert all(text in page for text in ("Week 1", "&lt;b&gt;Ada", "0.75"))
    assert marks(organiser, f"graded={pk}", *sheet.columns) == ["<b>Ada 001815 0.75", "Bob 2"]
    organiser.delete(f"/api/class/marks/{pk}")
    assert "Week 1" not in organiser.get("/admin/class/").text


def test_a_graded_value_has_its_range_under_it(organiser, event):
    sheet = Sheet(["name", "place", "place low", "place high"], [["Ada", 2, 1, 5], ["Bob", 9, 9, 9]])
    keep(OPERATOR, "Week 1", sheet)
    page = organiser.get("/admin/class/").text
    assert "1 to 5" in page and "9 to 9" not in page and "place low" not in page
