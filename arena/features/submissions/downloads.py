"""Reads a folder or zip of submissions, as a course system hands it out: one bot for each student."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from os.path import commonprefix
from pathlib import Path

from arena.base.names import listed
from arena.features.submissions.folders import entries_of, may_hold_code
from arena.features.submissions.submission import Author, Submission, TemporaryFolder, bot_name
from arena.features.submissions.unpacking import Quota, files_by_name, unpacked, unzip
from games.errors import Refusal

MOODLE = re.compile(r"(?P<name>.+?)_(?P<key>\d+)_assignsubmission_(?P<kind>[a-z]+)_?(?P<file>.*)")
BLACKBOARD = re.compile(r"(?P<name>.+?)_attempt_(?P<attempt>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))")
CANVAS = re.compile(
    r"(?P<name>.*?)_(?P<late>(?i:late)_)?(?P<key>\d+)_(?:(?P<upload>\d+)_(?P<file>.+)|(?:text|link)\.html)"
)
GRADESCOPES_LIST = "submission_metadata.yml"
# Canvas numbers a file that is uploaded again, and a browser one that is downloaded again.
NUMBERED = re.compile(r"(?s)(.+?)(?:-\d{1,3}| ?\(\d{1,3}\))*(\.\w+)")
MOST_MEGABYTES, MOST_FILES = 4_000, 100_000


@dataclass
class Upload:
    """What a download holds of one student or group."""

    name: str
    origin: Path
    authors: list[Author]
    attempts: defaultdict[str, dict[str, Path]] = field(default_factory=lambda: defaultdict(dict))
    """By their time, if the download tells it. Each has its files by their own names."""
    notes: set[str] = field(default_factory=set)


def read_download(place: Path) -> list[Submission]:
    folder = place
    if not place.is_dir():
        opened = TemporaryFolder()
        unzip(place, folder := opened.path, Quota(MOST_MEGABYTES, MOST_FILES))
        while len(inside := entries_of(folder)) == 1 and inside[0].is_dir() and not _shape_of(inside[0]):
            folder = inside[0]
    found = [_submission(student) for student in _students(folder)]
    if not found:
        raise Refusal(f"The {'folder' if place.is_dir() else 'archive'} {place.name} is empty.")
    return [replace(it, origin=place / it.origin.name) for it in found if it.origin]


def _shape_of(entry: Path) -> re.Match[str] | None:
    return MOODLE.fullmatch(entry.name) or BLACKBOARD.fullmatch(entry.name) or CANVAS.fullmatch(entry.name)


def _students(folder: Path) -> list[Upload]:
    shapes = {entry: _shape_of(entry) for entry in entries_of(folder)}
    people = _gradescopes_people(folder / GRADESCOPES_LIST)
    plain = [entry for entry, shape in shapes.items() if not shape]
    bots = [entry for entry in plain if entry.is_dir() or may_hold_code(entry.name)]
    with_code = set(map(_stem, bots))
    # A document stands for a student who handed in nothing else, unless it belongs to the download itself.
    if not people and not any(shapes.values()):
        bots = [entry for entry in plain if entry in bots or _stem(entry) not in with_code]
    prefix = commonprefix(list(with_code))  # noqa: RUF071
    students: dict[object, Upload] = {}
    for entry in bots:
        authors = people.get(entry.name) or [Author(_stem(entry), _accounts(_stem(entry), prefix, "-"))]
        name = listed([author.name for author in authors])
        if entry.is_dir() and len(bots) > 1 and (prefix.count("-") > 1 or (entry / ".git").exists()):
            # GitHub Classroom puts the assignment's name before each account.
            name = authors[0].ids[-1]
        students[entry] = Upload(name, entry, authors)
        students[entry].attempts[""] = files_by_name(entry)
    known = {entry: shape for entry, shape in shapes.items() if shape}
    prefix = commonprefix([shape["name"] for shape in known.values()])  # noqa: RUF071
    for entry, shape in known.items():
        _add(students, entry, shape, prefix)
    return list(students.values())


def _add(students: dict[object, Upload], entry: Path, shape: re.Match[str], prefix: str) -> None:
    parts = shape.groupdict("")
    author = Author(parts["name"], (parts["key"],) if shape.re is CANVAS else ())
    if shape.re is BLACKBOARD:
        accounts = _accounts(author.name, prefix, "_")
        author = Author(accounts[-1], accounts)
    key = parts["name"], parts.get("key")
    student = students.setdefault(key, Upload(author.name or parts["key"], entry, [author]))
    if parts.get("late"):
        student.notes.add("It was handed in late.")
    if parts.get("kind", "file") == "file" and (entry.is_dir() or parts["file"]):
        files = student.attempts[parts.get("attempt", "")]
        for name, file in (files_by_name(entry) if entry.is_dir() else {parts["file"]: entry}).items():
            files[name] = max(file, files.get(name, file), key=_age)


def _accounts(name: str, shared_prefix: str, separator: str) -> tuple[str, ...]:
    """The name, and what is left of it without each part of the prefix that all names in the download share."""
    starts = [at + 1 for at, letter in enumerate(shared_prefix) if letter == separator]
    return (name, *(name[start:] for start in starts if name.startswith(shared_prefix) and name[start:]))


def _gradescopes_people(path: Path) -> dict[str, list[Author]]:
    if not path.is_file():
        return {}
    import yaml

    try:
        # This loader makes only text, so a student's number keeps its zeros.
        about = yaml.load(path.read_bytes(), getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        return {
            folder: [
                Author(it[":name"], (it.get(":sid", ""), it.get(":email", ""))) for it in its[":submitters"]
            ]
            for folder, its in about.items()
        }
    except (yaml.YAMLError, LookupError, TypeError, AttributeError):
        raise Refusal(f"{path.name} does not list the submitters as Gradescope does.") from None


def _submission(student: Upload) -> Submission:
    attempts = [files for _, files in sorted(student.attempts.items(), reverse=True)] or [{}]
    files = next((files for files in attempts if any(map(may_hold_code, files))), attempts[0])
    if len(attempts) > 1:
        student.notes.add(f"Of {len(attempts)} attempts, the last with code is played.")
    found = unpacked(bot_name(student.name), _newest(files, student))
    notes = (*sorted(student.notes), *found.notes)
    return replace(found, origin=student.origin, is_own=False, authors=tuple(student.authors), notes=notes)


def _newest(files: dict[str, Path], student: Upload) -> dict[str, Path]:
    """Of bot.py and bot-1.py the later is kept, under the name that its author's other files know."""
    versions, is_renumbered = defaultdict(list), CANVAS.fullmatch(student.origin.name)
    for name in files:
        original = NUMBERED.sub(r"\1\2", name)
        versions[original if is_renumbered or original in files else name].append(name)
    # Data files may be numbered on purpose.
    kept = {name: file for name, file in files.items() if not may_hold_code(name)}
    for original, names in versions.items():
        *older, newest = sorted(names, key=lambda name: _age(files[name]))
        if may_hold_code(original) or is_renumbered:
            kept[original] = files[newest]
        if older and may_hold_code(original):
            student.notes.add(f"{newest} is played, as it is newer than {listed(older)}.")
    return kept


def _age(file: Path) -> list[int]:
    """Greater for a later upload: by the numbers in its name, of which Canvas's own come first."""
    return [int(number) for number in re.findall(r"\d+", file.name)]


def _stem(entry: Path) -> str:
    return entry.name if entry.is_dir() else entry.stem
