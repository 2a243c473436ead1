"""One bot's code, and who handed it in."""

import atexit
import hashlib
import re
import shutil
import tempfile
import unicodedata
import weakref
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from arena.base.limits import NAME_LENGTH
from arena.base.names import printable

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
ASKS_FOR_ONE_MATCH = re.compile(r"(?im)^[\w ]*matches_?at_?once *= *1\b")
USES_MEMORY = re.compile(
    r"(?m)^(?!.*kept from match to match)(?![ \t]*(?:#|//)).*\b(?:MEMORY\b|memory\[|Memory[.\[])"
)
KITS_OWN_PART = re.compile(r"(?m)^ *(?:#|//) ---- The rest talks")


@cache
def temporary_root() -> Path:
    """Holds all of this command's temporary folders, so that they can be deleted even if it is killed."""
    root = Path(tempfile.mkdtemp(prefix="arena-")).resolve()
    atexit.register(shutil.rmtree, root, ignore_errors=True)
    return root


class TemporaryFolder:
    """It is deleted when nothing refers to it any more."""

    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp(dir=temporary_root()))
        weakref.finalize(self, shutil.rmtree, self.path, ignore_errors=True)


class Author(NamedTuple):
    """A person as a download knows them."""

    name: str
    ids: tuple[str, ...] = ()
    """What may be their account, number or email, the likeliest first."""


@dataclass(frozen=True, eq=False)
class Submission:
    name: str
    path: Path | None = None
    """The bot's file. `None` for a command, or for a submission with a `problem`."""
    command: tuple[str, ...] = ()
    helpers: tuple[Path, ...] = ()
    """The other code in its own folder, or the files that its command names."""
    problem: str = ""
    origin: Path | None = None
    """The file or folder that it was read from."""
    copy: TemporaryFolder | None = None
    """If set, `path` and `helpers` are in there, with all its other files and nobody else's."""
    is_own: bool = True
    """The user named it by itself. Other code is sandboxed by default."""
    authors: tuple[Author, ...] = ()
    notes: tuple[str, ...] = ()
    """What was decided in reading it, such as which of two files is played."""

    @property
    def language(self) -> str:
        return LANGUAGES[self.path.suffix.lower()] if self.path else ""

    @property
    def folder(self) -> Path | None:
        return self.path and self.path.parent

    @property
    def handed_in_as(self) -> str:
        return self.origin.name if self.origin else self.name

    @property
    def files(self) -> tuple[Path, ...]:
        return (self.path, *self.helpers) if self.path else self.helpers

    def source(self) -> str:
        return read_code(self.path) if self.path else ""

    def code_hash(self) -> str:
        """The SHA-256 of its file, or of its files' hashes if it has several."""
        hashes = [hashlib.sha256(file.read_bytes()).hexdigest() for file in self.files]
        return hashlib.sha256("".join(hashes).encode()).hexdigest() if len(hashes) > 1 else "".join(hashes)

    def plays_one_match(self) -> bool:
        """A bot that remembers between matches needs them all in one process, and so one after another."""
        own_part = authors_part(self.source())
        return bool(ASKS_FOR_ONE_MATCH.search(own_part) or USES_MEMORY.search(own_part))


def read_code(file: Path) -> str:
    return file.read_text("utf-8-sig", "replace")


def authors_part(source: str) -> str:
    """Without the part of a kit that talks to the arena."""
    return KITS_OWN_PART.split(source)[0]


def bot_name(text: str) -> str:
    """A long name loses its middle, since names in one download often differ only at the end."""
    # A Mac stores an accent apart from its letter, which is not how anyone typed it.
    name, half = printable(unicodedata.normalize("NFC", text)) or "bot", NAME_LENGTH // 2
    return name if len(name) <= NAME_LENGTH else f"{name[: half - 1]}…{name[-half:]}"
