"""Reads the files, folders and `run:` commands among a command's players."""

import codecs
import hashlib
import os
import re
import shlex
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from arena.base.limits import NAME_LENGTH
from arena.base.names import printable, read_name
from games.errors import Refusal

LANGUAGES = {
    ".py": "python",
    ".js": "javascript",
    ".mjs": "javascript",
    ".cjs": "javascript",
    ".rb": "ruby",
    ".go": "go",
    ".java": "java",
    ".cs": "csharp",
}
ARCHIVES = (".zip", ".7z", ".rar", ".tar", ".gz", ".tgz")
LARGEST_FILE = 10_000_000
DEEPEST_FOLDER = 4
NOT_THEIR_CODE = ("__MACOSX", "__pycache__", "node_modules", "venv", "obj", "Thumbs.db", "desktop.ini")
LABELLED = re.compile(r"(?:(?!run:)([^=/\\?]*)=)?(.*)", re.DOTALL | re.IGNORECASE)
URL_WITH_A_PORT = re.compile(r"\w+://|[^/\\]{2,}:")
# Moodle names a download "Ada Lovelace_1234_assignsubmission_file_".
COURSE_SUFFIX = re.compile(r"_\d+_assignsubmission.*")
NAMES_THE_FUNCTION = re.compile(rb"(?i)(?<![.\w])choose_?[a-z]+ *[(=]")
DEFINES_THE_FUNCTION = re.compile(rb"(?i)\b(?:def|function|const|let|var) +choose_?[a-z]+")
ASKS_FOR_ONE_MATCH = re.compile(r"(?im)^[\w ]*matches_?at_?once *= *1\b")
USES_MEMORY = re.compile(
    r"(?m)^(?!.*kept from match to match)(?!\s*(?:#|//)).*\b(?:MEMORY\b|memory\[|Memory[.\[])"
)
KITS_OWN_PART = re.compile(r"(?m)^ *(?:#|//) ---- The rest talks")


@dataclass(frozen=True)
class Submission:
    name: str
    path: Path | None = None
    """The bot's file. `None` for a command, or for a submission with a `problem`."""
    command: tuple[str, ...] = ()
    helpers: tuple[Path, ...] = ()
    """The other code in its own folder, or the files that its command names."""
    problem: str = ""

    @property
    def language(self) -> str:
        return LANGUAGES[self.path.suffix.lower()] if self.path else ""

    @property
    def files(self) -> tuple[Path, ...]:
        return (self.path, *self.helpers) if self.path else self.helpers

    def source(self) -> str:
        return self.path.read_text("utf-8-sig", "replace") if self.path else ""

    def code_hash(self) -> str:
        """The SHA-256 of its file, or of its files' hashes if it has several."""
        hashes = [hashlib.sha256(file.read_bytes()).hexdigest() for file in self.files]
        return hashlib.sha256("".join(hashes).encode()).hexdigest() if len(hashes) > 1 else "".join(hashes)

    def plays_one_match(self) -> bool:
        """A bot that remembers between matches needs them all in one process, and so one after another."""
        own_part = KITS_OWN_PART.split(self.source())[0]
        return bool(ASKS_FOR_ONE_MATCH.search(own_part) or USES_MEMORY.search(own_part))


def is_whole(word: str) -> bool:
    """Whether it is one player even if it holds commas."""
    target = _split_label(word)[1]
    return target.lower().startswith("run:") or os.path.lexists(os.path.expanduser(target))


def read_submissions(typed: str) -> list[Submission] | None:
    """Those that one player stands for, which for a folder are many. `None` for a house bot, a URL or the like."""
    label, target = _split_label(typed)
    path = Path(os.path.abspath(os.path.expanduser(target)))
    if target.lower().startswith("run:"):
        found = _command(target[4:])
    elif not target or (URL_WITH_A_PORT.match(target) and not os.path.lexists(path)):
        return None
    elif os.path.isdir(path):
        if not label:
            return _field(path, target)
        found = _subfolder(path)
    elif os.path.isfile(path):
        found = _file(path)
    elif path.suffix.lower() in LANGUAGES or re.match(r"[.~/\\]|[^.]*[/\\]$", target):
        raise Refusal(f"There is no {'file' if path.suffix else 'folder'} {target} (looked for {path}).")
    else:
        return None
    return [replace(found, name=read_name(label)) if label else found]


def _split_label(typed: str) -> tuple[str, str]:
    if os.path.lexists(typed):
        return "", typed
    label, target = LABELLED.findall(typed.strip())[0]
    return label.strip(), target.strip()


def _command(text: str) -> Submission:
    try:
        words = (
            [word.strip('"') for word in shlex.split(text, posix=False)]
            if os.name == "nt"
            else shlex.split(text)
        )
    except ValueError as error:
        raise Refusal(f"run:{text} is no command: {str(error).lower()}.") from None
    if not words:
        raise Refusal("Give a command after run:, as in 'run:./my-bot --fast'.")
    files = tuple(Path(word).absolute() for word in words if os.path.isfile(word))
    return Submission(
        _name(files[-1].stem if files else Path(words[0]).name), command=tuple(words), helpers=files
    )


def _field(folder: Path, typed: str) -> list[Submission]:
    entries = _entries(folder)
    if not entries:
        raise Refusal(f"The folder {typed} is empty.")
    found = {
        entry: _subfolder(entry) if entry.is_dir() else _file(entry, in_a_field=True) for entry in entries
    }
    # A report that was handed in beside a bot is no second submission, and must not take its name.
    playing = {it.name for it in found.values() if it.path}
    return [
        it for entry, it in found.items() if it.name not in playing or entry.is_dir() or _may_hold_code(entry)
    ]


def _may_hold_code(file: Path) -> bool:
    return file.suffix.lower() in (*LANGUAGES, *ARCHIVES)


def _entries(folder: Path) -> list[Path]:
    try:
        entries = sorted(folder.iterdir(), key=lambda entry: printable(entry.name))
    except OSError as error:
        raise Refusal(f"Cannot read {folder}: {error.strerror}.") from None
    return [entry for entry in entries if not entry.name.startswith(".") and entry.name not in NOT_THEIR_CODE]


def _file(path: Path, *, in_a_field: bool = False) -> Submission:
    """A kit is always named `bot`, so one in another folder goes by that folder's name."""
    by_folder = path.stem.lower() == "bot" and path.parent != Path.cwd() and not in_a_field
    name = _name(path.parent.name if by_folder else path.stem)
    if path.suffix.lower() in ARCHIVES:
        return Submission(name, problem=f"{path.name} is an archive. Unpack it first.")
    if path.suffix.lower() not in LANGUAGES:
        kinds = ", ".join(LANGUAGES)
        return Submission(
            name, problem=f"{path.name} is none of {kinds}. Play another program with run:COMMAND."
        )
    if not path.is_file() or not os.access(path, os.R_OK):
        return Submission(name, problem=f"{path.name} cannot be read.")
    if path.stat().st_size > LARGEST_FILE:
        return Submission(name, problem=f"{path.name} is above {LARGEST_FILE // 1_000_000} MB.")
    if path.read_bytes().startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        # As Windows PowerShell's `>` writes it. Each language would fail in words that hide the cause.
        return Submission(name, problem=f"{path.name} is saved as UTF-16. Save it as UTF-8.")
    return Submission(name, path)


def _subfolder(folder: Path) -> Submission:
    name = _name(folder.name)
    try:
        found = [_file(file) for file in _files_in(folder, DEEPEST_FOLDER) if _may_hold_code(file)]
    except Refusal as refusal:
        return Submission(name, problem=str(refusal))
    code = [each.path for each in found if each.path]
    if not code:
        return Submission(name, problem=found[0].problem if found else "Its folder holds no code.")
    bots = [file for file in code if NAMES_THE_FUNCTION.search(file.read_bytes())] or code
    bots = [file for file in bots if file.stem.lower() == "bot"] or bots
    # Its author's tests call the function too.
    bots = [file for file in bots if DEFINES_THE_FUNCTION.search(file.read_bytes())] or bots
    if len(bots) > 1:
        choices = ", ".join(str(file.relative_to(folder)) for file in bots[:5])
        return Submission(name, problem=f"It could be any of {choices}. Name one of them bot.")
    return Submission(name, bots[0], helpers=tuple(file for file in code if file != bots[0]))


def _files_in(folder: Path, levels: int) -> Iterator[Path]:
    for entry in _entries(folder):
        if not entry.is_dir():
            yield entry
        elif levels and not entry.is_symlink():
            yield from _files_in(entry, levels - 1)


def _name(text: str) -> str:
    """A Mac stores an accent apart from its letter, which is not how anyone typed it."""
    return printable(unicodedata.normalize("NFC", COURSE_SUFFIX.sub("", text)))[:NAME_LENGTH].strip() or "bot"
