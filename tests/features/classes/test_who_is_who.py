"""A link never changes hands."""

import random

import pytest

from arena.base.actors import OPERATOR
from arena.core.events.models import Student
from arena.features.classes import students
from games.errors import Refusal

pytestmark = pytest.mark.usefixtures("database")

FORMS = "ID,Start time,Completion time,Email,Name\n"


def links():
    return dict(Student.objects.values_list("secret", "name"))


def preview(text, **options):
    return [change.outcome for change in students.load(OPERATOR, text, preview=True, **options).changes]


@pytest.mark.parametrize(
    ("first", "second", "outcomes"),
    [
        ("Number,Name\n1,Ada\n2,Alan", "Number,Name\n1,Ada\n2,Grace\n3,Alan", "same unclear unclear"),
        ("Number,Name\n1,Ada\n2,Alan", "Number,Name\n1,Alan\n2,Ada", "unclear unclear"),
        ("Number,Name\n1,Ada Smith", "Number,Name\n1,Bob Smith", "unclear"),
        ("Number,Name\n1,Ada Smith\n2,Ada Jones", "Number,Name\n1,Ada Jones", "unclear"),
        ("id,name,email\n1,Ada Smith,s@x", "id,name,email\n1,Ada Jones,j@x", "unclear"),
        ("id,name,email\n1,Li Wei,a@x\n2,Li Wei,b@x", "id,name,email\n1,Li Wei,b@x", "unclear"),
        ("id,name,email\n1,Li Wei,a@x", "id,name,email\n1,Li Wei,new@x\n2,Li Wei,a@x", "unclear unclear"),
        ("name,email\nAda Smith,home@x", "name,email\nBob Smith,home@x", "unclear"),
        ("name,email\nAda Smith,home@x", "name,email\nBob Smith,home@x\nAda Smith,home@x", "new same"),
        ("id,name,email\n1,Ada Smith,home@x", "id,name,email\n2,Bob Smith,home@x", "new"),
        ("id,name\n1,Li Wei", "id,name\n2,Li Wei", "new"),
        ("id,name\n1,Ada Lovelace", 'id,name\n001,"LOVELACE, Ada"', "changed"),
        ("id,name,email\n1815,Bill Gray,b@x", "id,name,email\n1815,William Gray,b@x", "changed"),
        ("Name,Username\nLi Wei,lw1\nLi Wei,lw2", "Name,Username\nLi Wei,lw2", "same"),
        (FORMS + "1,,,a@x,Ada\n2,,,b@x,Bob", FORMS + "1,,,c@x,Cy\n2,,,a@x,Ada", "new same"),
    ],
)
def test_a_row_is_merged_only_if_nothing_points_to_somebody_else(first, second, outcomes):
    students.load(OPERATOR, first)
    before = list(Student.objects.values())
    assert preview(second) == outcomes.split()
    if "unclear" in outcomes:
        with pytest.raises(Refusal, match="It is unclear who line"):
            students.load(OPERATOR, second)
        assert list(Student.objects.values()) == before


def test_the_teacher_settles_a_doubt_by_an_answer_or_by_leaving_out_a_column():
    students.load(OPERATOR, "Number,Name\n1,Ada\n2,Alan")
    ada, alan = Student.objects.all()
    before, shifted = links(), "Number,Name\n1,Ada\n2,Grace\n3,Alan"
    assert preview(shifted, meanings={"Number": ""}) == ["same", "new", "same"]
    with pytest.raises(Refusal, match="Lines 3 and 4 cannot both be Alan"):
        preview(shifted, answers={3: alan.pk, 4: alan.pk})
    with pytest.raises(Refusal, match="not among the choices for line 3"):
        preview(shifted, answers={3: ada.pk})
    students.load(OPERATOR, shifted, answers={3: 0, 4: alan.pk})
    assert before.items() < links().items() and preview(shifted) == ["same"] * 3


@pytest.mark.parametrize("seed", range(5))
def test_however_a_numbered_list_changes_each_link_stays_with_its_person(seed):
    dice = random.Random(seed)
    people = [f"{first} {last}" for first in ("Ada", "Bob", "Cy") for last in ("Gray", "Hill", "Ito")]
    for _ in range(6):
        before, chosen = links(), dice.sample(people, dice.randint(1, 5))
        text = "Number,Name\n" + "\n".join(f"{number},{name}" for number, name in enumerate(chosen, 1))
        meanings = {"Number": ""} if "unclear" in preview(text) else {}
        if "unclear" not in preview(text, meanings=meanings):
            students.load(OPERATOR, text, meanings=meanings)
        assert before.items() <= links().items()
