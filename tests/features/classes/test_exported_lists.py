"""Class lists in the shapes that course systems export."""

import io
import zipfile

import pytest
from xlsxwriter import Workbook

from arena.features.classes.columns import read_columns
from arena.features.classes.reading import read_class_list
from games.errors import Refusal

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Bot (77),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,10.00,(read only)
"Lovelace, Ada",4711,001815,alovelace,CS1,9.00,90
"Borel, Émile",4712,,eborel,CS1,,
"Student, Test",4799,,0f3a9c,CS1,,
"""
ADA, EMILE = "Ada Lovelace", "Émile Borel"
BY_EMAIL = [(ADA, None, "ada@example.org", ()), (EMILE, None, "emile@example.org", ())]
BY_ID = [(ADA, "001815", "ada@example.org", ()), (EMILE, "", "emile@example.org", ())]
BY_NAME = [(ADA, None, None, ()), (EMILE, None, None, ())]
MOODLE_ROWS = "\nAda,Lovelace,001815,,,ada@example.org,-\nÉmile,Borel,,,,emile@example.org,-"
EXPORTS = {
    "canvas": (CANVAS, [(ADA, "001815", None, ("4711", "alovelace")), (EMILE, "", None, ("4712", "eborel"))]),
    "moodle": (
        '"First name","Last name","ID number",Institution,Department,"Email address",Total' + MOODLE_ROWS,
        BY_ID,
    ),
    "moodle-de": (
        "Vorname,Nachname,ID-Nummer,Institution,Abteilung,E-Mail-Adresse,Summe" + MOODLE_ROWS,
        BY_ID,
    ),
    "moodle-fr": (
        'Prénom,Nom,"Numéro d’identification",Institution,Département,"Adresse de courriel",Total'
        + MOODLE_ROWS,
        BY_ID,
    ),
    "moodle-es": (
        'Nombre,Apellido(s),"Número de ID",Institución,Departamento,"Dirección de correo",Total'
        + MOODLE_ROWS,
        BY_ID,
    ),
    "google-classroom": (
        "Last Name,First Name,Email Address,Bot\nDate,,,4 Jan\nPoints,,,100\n"
        "Lovelace,Ada,ada@example.org,90\nBorel,Émile,emile@example.org,",
        BY_EMAIL,
    ),
    "google-forms": (
        "Timestamp,Email Address,What is your name?,What is your bot's name?\n"
        "1/4/2027 9:00,ada@example.org,Ada Lovelace,engine\n1/4/2027 9:01,emile@example.org,Émile Borel,monkey\n"
        "1/4/2027 9:05,ada@example.org,Ada Lovelace,loom",
        BY_EMAIL,
    ),
    "microsoft-forms": (
        "ID,Start time,Completion time,Email,Name\n"
        "1,9:00,9:01,ada@example.org,Ada Lovelace\n2,9:00,9:02,emile@example.org,Émile Borel",
        BY_EMAIL,
    ),
    "microsoft-forms-anonymous": (
        "ID,Start time,Completion time,Email,Name,What’s your name?\n"
        "1,9:00,9:01,anonymous,,Ada Lovelace\n2,9:00,9:02,anonymous,,Émile Borel",
        [(ADA, None, "", ()), (EMILE, None, "", ())],
    ),
    "github": (
        '"identifier","github_username","github_id","name"\n"Ada Lovelace","countess","91","xX_ada_Xx"\n'
        '"1871","borel","92","Émile Borel"\n"1912","","",""',
        [(ADA, ADA, None, ("countess",)), (EMILE, "1871", None, ("borel",)), ("1912", "1912", None, ())],
    ),
    "blackboard": (
        '"Last Name"\t"First Name"\t"Username"\t"Student ID"\r\n"Lovelace"\t"Ada"\t"al1"\t""\r\n'
        '"Lovelace"\t"Ada"\t"al2"\t""\r\n'.encode("utf-16"),
        [(ADA, "", None, ("al1",)), (ADA, "", None, ("al2",))],
    ),
    "gradescope": (
        "Name,SID,Email\nAda Lovelace,001815,ada@example.org\nÉmile Borel,,emile@example.org",
        BY_ID,
    ),
    "german": ("Name;Vorname\nLovelace;Ada\nBorel;Émile", BY_NAME),
    "german-quoted": ('"Nachname","Vorname"\n"Lovelace","Ada"\n"Borel","Émile"', BY_NAME),
    "french": ("Nom\nAda Lovelace\nÉmile Borel", BY_NAME),
    "a-surname-like-a-gradebook-row": ("Last Name,First Name\nDate,Chris", [("Chris Date", None, None, ())]),
}


def people(data, meanings=None):
    return [(it.name, it.id, it.email, it.accounts) for it in read_class_list(data, meanings).rows]


def workbook(**sheets):
    file = io.BytesIO()
    with Workbook(file) as book:
        for name, cells in sheets.items():
            page = book.add_worksheet(name)
            for place, row in cells.items():
                page.write_row(place, row)
    return file.getvalue()


@pytest.mark.parametrize("system", EXPORTS)
def test_each_systems_export_gives_its_people(system):
    data, expected = EXPORTS[system]
    assert people(data) == expected


def test_canvas_keeps_the_order_of_names_that_its_files_use():
    assert [it.sort_name for it in read_class_list(CANVAS).rows] == ["Lovelace, Ada", "Borel, Émile"]


def test_a_workbook_is_read_from_the_sheet_that_has_the_class():
    listed = {
        "B1": ["Class 5b"],
        "B3": ["Name", "Vorname", "ID"],
        "B4": ["Lovelace", "Ada", 1815],
        "B6": ["Borel"],
    }
    rows = read_class_list(workbook(notes={"A1": ["Bring", "laptops"]}, people=listed)).rows
    assert [(it.line, it.name, it.id) for it in rows] == [(4, ADA, "1815"), (6, "Borel", "")]


def test_a_workbook_that_would_fill_the_memory_or_is_none_is_refused():
    with pytest.raises(Refusal, match="too large"):
        people(workbook(people={"A1": ["Name"], "XFD1048576": ["Ada"]}))
    other = io.BytesIO()
    with zipfile.ZipFile(other, "w") as archive:
        archive.writestr("bot.py", "pass")
    with pytest.raises(Refusal, match="is no workbook"):
        people(other.getvalue())


def test_the_teacher_says_what_unknown_columns_mean():
    text = '"Cyfenw","Enw","Rhif"\n"Lovelace","Ada","1815"'
    with pytest.raises(Refusal, match="Say which holds the names"):
        people(text)
    assert read_columns(text, {})[0] == [("Cyfenw", "", "Lovelace"), ("Enw", "", "Ada"), ("Rhif", "", "1815")]
    assert people(text, {"Cyfenw": "last", "Enw": "first", "Rhif": "id"}) == [(ADA, "1815", None, ())]
    assert people("Ada,1815\nAlan,1912", {"Column 1": "name"}) == [
        (it, None, None, ()) for it in ("Ada", "Alan")
    ]
    with pytest.raises(Refusal, match="Cyfenw"):
        people(text, {"Surname": "last"})
