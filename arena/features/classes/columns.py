"""Finds the columns of a class list, and judges by their headings what they mean."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from arena.base import limits
from arena.features.classes.cells import Line, Table, possible_tables
from games.errors import Refusal, unknown

LINES_BEFORE_THE_HEADINGS = 20
HEADINGS = {
    "name": "name fullname student studentname participant displayname firstandlastname firstnamesurname "
    "vollstandigername nom nomcomplet nombre nombrecompleto nome nomecompleto naam",
    "first": "firstname givenname forename first vorname prenom voornaam imie fornamn fornavn etunimi имя 名",
    "last": "lastname surname familyname last nachname familienname nomdefamille apellido apellidos cognome "
    "sobrenome apelido achternaam nazwisko efternamn etternavn efternavn sukunimi фамилия 姓",
    "id": "id number studentid studentidnumber idnumber studentnumber studentno userid sisuserid sid identifier "
    "idnummer matrikelnummer numerodidentification numerodeid numerodeidentificacao codiceidentificativo",
    "email": "email emailaddress mail studentemail emailadresse emailadres adressedecourriel adresseemail "
    "courriel correo correoelectronico direcciondecorreo indirizzoemail enderecodeemail",
    "team": "team teamname group groups groupname gruppe equipe equipo",
    "account": "username login sisloginid githubusername anmeldename",
}
"""An `account` is any other name by which a course system knows the person, and so names their files."""
MEANINGS = {heading: meaning for meaning, headings in HEADINGS.items() for heading in headings.split()}
NAMING = {"name", "first", "last"}
# A form's headings are its questions: "What is your name? (required)".
QUESTION_WORDS = re.compile(r"\b(what|is|['’]s|your|please|enter|type|the|school|university)\b|\(.*\)")
# Beside one of these headings, "ID" is not the school's. Canvas has its own, and Microsoft Forms counts responses.
CANVAS = {"sisuserid", "sisloginid", "integrationid"}
MICROSOFT_FORMS = {"starttime", "completiontime", "startzeit", "heurededebut", "horadeinicio", "begintijd"}


class Column(NamedTuple):
    heading: str
    meaning: str
    """A key of `HEADINGS`, or nothing for a column that is left out."""
    example: str


def words(text: str) -> list[str]:
    """Without case, accents or punctuation."""
    letters = (it for it in unicodedata.normalize("NFKD", text.casefold()) if not "\u0300" <= it <= "\u036f")
    return re.findall(r"[^\s!-/:-@\[-`{-~’‐-―]+", "".join(letters))


def plain(text: str) -> str:
    return "".join(words(text))


def is_canvas(headings: Sequence[str]) -> bool:
    return bool(CANVAS & set(map(plain, headings))) or list(headings[:3]) == ["Student", "ID", "Section"]


def read_columns(data: bytes | str, meanings: Mapping[str, str]) -> tuple[list[Column], list[Line]]:
    """The columns, which need not make sense yet, and the lines under their headings."""
    table = max(possible_tables(data), key=_merit, default=Table([]))
    if table.problem or not table.lines:
        raise Refusal(table.problem or "The list has nobody in it.")
    headings, body = _headings_and_body(table.lines)
    if len(body) > limits.CLASS_SIZE + LINES_BEFORE_THE_HEADINGS:
        raise Refusal(f"A class has at most {limits.CLASS_SIZE:,} people, and this list has {len(body):,}.")
    width = len(headings)
    for number, cells in body:
        if any(cells[width:]):
            raise Refusal(f"Line {number} has more cells than headings. Put a name with a comma in quotes.")
        # Microsoft Forms writes "anonymous" for a missing email.
        cells[:] = ["" if it == "anonymous" else it for it in (cells + [""] * width)[:width]]
    examples = [next((it.cells[at] for it in body[2:] + body if it.cells[at]), "") for at in range(width)]
    meant = dict(zip(headings, _guess_meanings(headings, [bool(it) for it in examples]), strict=True))
    for heading, meaning in meanings.items():
        if heading not in meant:
            raise unknown("column", heading, headings)
        if meaning and meaning not in HEADINGS:
            raise unknown("meaning of a column", meaning, HEADINGS)
        meant[heading] = meaning
    return [Column(it, meant[it], example) for it, example in zip(headings, examples, strict=True)], body


def check_meanings(columns: Sequence[Column]) -> None:
    if not any(it.meaning in NAMING or it.heading == "identifier" for it in columns):
        raise Refusal(
            "No column is headed “name”. Say which holds the names, or begin with a line of headings, "
            "such as: name, id, email, team"
        )
    for meaning in HEADINGS.keys() - {"account"}:
        if len(rivals := [f"“{it.heading}”" for it in columns if it.meaning == meaning]) > 1:
            raise Refusal(f"The list has {' and '.join(rivals)}. Say which of them counts.")


def _recognised(line: Line) -> int:
    meanings = set(map(_meaning_of, line.cells)) - {""}
    return len(meanings) if meanings & NAMING or len(meanings) > 1 else 0


def _merit(table: Table) -> tuple[int, int, bool]:
    """The right sheet or delimiter has the most known headings, or failing that the most columns."""
    top = table.lines[:LINES_BEFORE_THE_HEADINGS]
    recognised = max(map(_recognised, top), default=0)
    return recognised, 0 if recognised else sum(len(it.cells) for it in top), not table.problem


def _headings_and_body(lines: list[Line]) -> tuple[list[str], list[Line]]:
    first = max(lines[:LINES_BEFORE_THE_HEADINGS], key=_recognised)
    width = max(len(line.cells) for line in lines)
    if _recognised(first):
        width = max(number for number, heading in enumerate(first.cells, 1) if heading)
    elif not any(any(line.cells[1:]) for line in lines) and not any("@" in line.cells[0] for line in lines):
        return ["Name"], lines
    elif any(cell.isdigit() or "@" in cell for cell in first.cells):
        first = Line(0, [])
    headings: list[str] = []
    for number, cell in enumerate((first.cells + [""] * width)[:width], 1):
        headings.append(f"{cell} (column {number})" if cell in headings else cell or f"Column {number}")
    return headings, [it for it in lines if it.number > first.number and it.cells != first.cells]


def _meaning_of(heading: str) -> str:
    return MEANINGS.get(plain(heading)) or MEANINGS.get(plain(QUESTION_WORDS.sub("", heading.casefold())), "")


def _guess_meanings(headings: Sequence[str], filled: Sequence[bool]) -> list[str]:
    """Of two columns with one meaning, the better keeps it. Equals both do, and the teacher has to choose."""
    keys, meanings = [plain(it) for it in headings], [_meaning_of(it) for it in headings]
    if "id" in keys and (MICROSOFT_FORMS | CANVAS) & set(keys):
        meanings[keys.index("id")] = "account" if CANVAS & set(keys) else ""
    for meaning in set(meanings) - {"", "account"}:
        rivals = [at for at, its in enumerate(meanings) if its == meaning]
        merits = [(filled[at], keys[at] not in ("id", "number"), keys[at] in MEANINGS) for at in rivals]
        for at, merit in zip(rivals, merits, strict=True):
            meanings[at] = meaning if merit == max(merits) else ""
    # Beside a surname, "Name" is the first name, and beside a first name it is the surname.
    if len(missing := {"first", "last"} - set(meanings)) == 1:
        meanings = [min(missing) if meaning == "name" else meaning for meaning in meanings]
    return meanings
