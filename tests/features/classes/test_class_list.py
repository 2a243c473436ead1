import random

import pytest

from arena.base.actors import OPERATOR
from arena.core.events.models import Student
from arena.features.classes import students
from arena.features.classes.reading import read_class_list
from games.errors import Refusal
from tests.features.classes.conftest import CLASS

PEOPLE = [
    ("Ada Lovelace", "001815", "ada@example.org", "Red"),
    ("Émile Borel", "1871", "emile@example.org", "Blue"),
]


def stored():
    return list(Student.objects.values_list("name", "number", "email", "team"))


def outcomes(text, **options):
    return [outcome for outcome, *_ in students.load(OPERATOR, text, **options).changes]


@pytest.mark.parametrize("seed", range(20))
def test_a_list_reads_the_same_however_it_was_saved(seed):
    dice = random.Random(seed)
    headings = [
        dice.choice(each)
        for each in (["name", "Full Name"], ["ID", "Student number"], ["E-mail", "EMAIL "], ["Team", "group"])
    ]
    order, delimiter = dice.sample(range(5), 5), dice.choice([",", ";", "\t", ", "])
    quote = dice.choice(["", '"'])
    rows = [(*headings, "Notes"), *((*person, "late") for person in PEOPLE)]
    lines = [delimiter.join(f"{quote}{row[column]}{quote}" for column in order) for row in rows]
    for _ in range(dice.randrange(3)):
        lines.insert(dice.randrange(len(lines) + 1), dice.choice(["", delimiter * 4]))
    title = dice.choice([[], ["Class 5b, autumn; by name"], ["Students" + delimiter * 4], ["sep=;"]])
    text = dice.choice(["", "\ufeff"]) + dice.choice(["\n", "\r\n", "\r"]).join(title + lines)
    rows, columns = read_class_list(text)
    assert ([row[1:5] for row in rows], [it.heading for it in columns if not it.meaning]) == (
        PEOPLE,
        ["Notes"],
    )


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Ada Lovelace\n\n Alan Turing ", ["Ada Lovelace", "Alan Turing"]),
        ("Surname;First name\nLovelace;Ada", ["Ada Lovelace"]),
        ("Name,Surname\nAda,Lovelace", ["Ada Lovelace"]),
        ('name\n"Lovelace, Ada"', ["Lovelace, Ada"]),
        ("name\nLovelace, Ada", ["Lovelace, Ada"]),
        ("name;id\nLovelace, Ada;1\nname;id\nAlan", ["Lovelace, Ada", "Alan"]),
        ('name\tid\nAda "Countess" King\t1', ['Ada "Countess" King']),
    ],
)
def test_names_as_people_write_them(text, names):
    assert [row.name for row in read_class_list(text).rows] == names


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "nobody"),
        ("name,id\n", "nobody"),
        ("Ada,1815\nAlan,1912", "No column is headed"),
        ("name,id\nLovelace, Ada,1", "Line 2 has more cells"),
        ("name,id\nAda,1\n,2", "Line 3 has no name"),
        ("name,email\nAda,1815", "“1815” as its email"),
        ("name,id,number\nAda,1,2", "“id” and “number”"),
        ('name,id\nAda,1\n"Alan,2\nGrace,3', "Line 3 has a quotation mark"),
        ("name\n" + "x" * 201, "over 200"),
        ("name\nÉmile".encode("cp1252").decode(errors="replace"), "CSV UTF-8"),
        ("name\n" + "\n".join(map(str, range(2001))), "at most 2,000"),
        ("name,id\nAda,1\nAlan,1", "Lines 2 and 3"),
        ("name\nAda\nada", "Lines 2 and 3"),
    ],
    ids=lambda value: ascii(value[:25]),
)
def test_a_list_that_is_unclear_is_refused_with_its_line_and_nothing_is_stored(database, text, cause):
    with pytest.raises(Refusal, match=cause):
        students.load(OPERATOR, text)
    assert stored() == []


def test_a_preview_stores_nothing_and_loading_again_updates_and_never_duplicates(database):
    assert (outcomes(CLASS, preview=True), stored()) == (["new", "new"], [])
    assert (outcomes(CLASS), outcomes(CLASS), stored()) == (["new"] * 2, ["same"] * 2, PEOPLE)
    links = list(Student.objects.values_list("secret", flat=True))
    assert outcomes("id;name\n1815;Ada King\n7;Grace") == ["changed", "new"]
    assert outcomes("name,email,team\nEmile B,EMILE@example.org,") == ["changed"]
    assert outcomes("name,email\ngrace,grace@example.org") == ["changed"]
    assert stored() == [
        ("Ada King", "001815", "ada@example.org", "Red"),
        ("Emile B", "1871", "EMILE@example.org", ""),
        ("grace", "7", "grace@example.org", ""),
    ]
    assert list(Student.objects.values_list("secret", flat=True))[:2] == links


def test_people_who_share_a_name_are_told_apart_by_id(database):
    text = "name,id\nLi Wei,1\nLi Wei,2\nLi Wei,2"
    assert (outcomes(text), outcomes(text)) == (["new"] * 2, ["same"] * 2)
    with pytest.raises(Refusal, match=r"Li Wei \(1\) and Li Wei \(2\)"):
        outcomes("name\nLi Wei")
