"""Finds the bot among one author's files."""

import codecs
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from arena.base.names import listed, printable
from arena.features.submissions.submission import LANGUAGES, Submission

ARCHIVES = (".zip", ".7z", ".rar", ".tar", ".gz", ".tgz")
NOTEBOOK = ".ipynb"
LARGEST_FILE = 10_000_000
DEEPEST_FOLDER = 16
NOT_THEIR_CODE = ("__MACOSX", "__pycache__", "node_modules", "venv", "obj", "Thumbs.db", "desktop.ini")
NAMES_THE_FUNCTION = re.compile(rb"(?i)(?<![.\w])choose_?[a-z]+ *[(=]|\bmakeMove\b")
# The last three are those of a Battlesnake, a Kaggle agent and a whole kit.
DEFINES_THE_FUNCTION = re.compile(
    rb'(?i)\b(?:def|function|const|let|var) +choose_?[a-z]+|(?m:^def (?:move\(game_state|\w+\(obs))|"--stdio"'
)


def entries_of(folder: Path) -> list[Path]:
    entries = sorted(folder.iterdir(), key=lambda entry: printable(entry.name))
    return [entry for entry in entries if not entry.name.startswith(".") and entry.name not in NOT_THEIR_CODE]


def files_in(folder: Path, levels: int = DEEPEST_FOLDER, *, links: bool = False) -> Iterator[Path]:
    """Links to files count only on request, since a student's link could lead to a rival's code."""
    for entry in entries_of(folder):
        if entry.is_file() and (links or not entry.is_symlink()):
            yield entry
        elif levels and entry.is_dir() and not entry.is_symlink() and not (entry / "pyvenv.cfg").exists():
            yield from files_in(entry, levels - 1, links=links)


def may_hold_code(name: str) -> bool:
    return name.lower().endswith((*LANGUAGES, *ARCHIVES, NOTEBOOK))


def why_unplayable(path: Path) -> str:
    if path.suffix.lower() in ARCHIVES:
        return f"{path.name} is an archive that cannot be opened here. Unpack it first."
    if path.suffix.lower() not in LANGUAGES:
        return f"{path.name} is none of {', '.join(LANGUAGES)}. Play another program with run:COMMAND."
    if not path.is_file() or not os.access(path, os.R_OK):
        return f"{path.name} cannot be read."
    if path.stat().st_size > LARGEST_FILE:
        return f"{path.name} is above {LARGEST_FILE // 1_000_000} MB."
    if path.read_bytes().startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        # As Windows PowerShell's `>` writes it. Each language would fail in words that hide the cause.
        return f"{path.name} is saved as UTF-16. Save it as UTF-8."
    return ""


def bot_in(folder: Path, name: str) -> Submission:
    files = list(files_in(folder, links=True))
    problems = {file: why_unplayable(file) for file in files if may_hold_code(file.name)}
    code = [file for file, problem in problems.items() if not problem]
    if not code:
        only = f", only {listed([file.name for file in files], 3)}" if files else ""
        return Submission(name, problem=next(iter(problems.values()), f"It holds no code{only}."))

    def defines_it(file: Path) -> object:
        return DEFINES_THE_FUNCTION.search(file.read_bytes())

    def shown(some: list[Path]) -> str:
        return listed([file.relative_to(folder).as_posix() for file in some], 5)

    # In turn, since its author's tests name the function too.
    signs: list[Callable[[Path], object]] = [
        lambda file: defines_it(file) or NAMES_THE_FUNCTION.search(file.read_bytes()),
        lambda file: file.stem.lower() == "bot",
        defines_it,
    ]
    bots = code
    for sign in signs:
        bots = list(filter(sign, bots)) or bots
    if len(bots) > 1:
        return Submission(name, problem=f"It could be any of {shown(bots)}. Name just one of them bot.")
    helpers = [file for file in code if file != bots[0]]
    passed_over = list(filter(defines_it, helpers)) if defines_it(bots[0]) else []
    notes = (f"{shown(bots)} is played, and not {shown(passed_over)}.",) if passed_over else ()
    return Submission(name, bots[0], helpers=tuple(helpers), origin=folder, notes=notes)
