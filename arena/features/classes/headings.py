"""What the columns of a class list mean, judged by their headings."""

import re
import unicodedata
from collections.abc import Sequence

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


def words(text: str) -> list[str]:
    """Without case, accents or punctuation."""
    letters = (it for it in unicodedata.normalize("NFKD", text.casefold()) if not "\u0300" <= it <= "\u036f")
    return re.findall(r"[^\s!-/:-@\[-`{-~’‐-―]+", "".join(letters))


def plain(text: str) -> str:
    return "".join(words(text))


def meaning_of(heading: str) -> str:
    return MEANINGS.get(plain(heading)) or MEANINGS.get(plain(QUESTION_WORDS.sub("", heading.casefold())), "")


def is_canvas(headings: Sequence[str]) -> bool:
    return bool(CANVAS & set(map(plain, headings))) or list(headings[:3]) == ["Student", "ID", "Section"]


def guess_meanings(headings: Sequence[str], filled: Sequence[bool]) -> list[str]:
    """Of two columns with one meaning, the better keeps it. Equals both do, and the teacher has to choose."""
    keys, meanings = [plain(it) for it in headings], [meaning_of(it) for it in headings]
    if "id" in keys and MICROSOFT_FORMS & set(keys):
        meanings[keys.index("id")] = ""
    elif "id" in keys and CANVAS & set(keys):
        meanings[keys.index("id")] = "account"
    merits = [
        (it, key not in ("id", "number"), key in MEANINGS) for it, key in zip(filled, keys, strict=True)
    ]
    for meaning in set(meanings) - {"", "account"}:
        rivals = [column for column, its in enumerate(meanings) if its == meaning]
        for column in rivals:
            if merits[column] < max(merits[rival] for rival in rivals):
                meanings[column] = ""
    # Beside a surname, "Name" is the first name, and beside a first name it is the surname.
    if len(missing := {"first", "last"} - set(meanings)) == 1:
        meanings = [min(missing) if meaning == "name" else meaning for meaning in meanings]
    return meanings
