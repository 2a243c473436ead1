"""Copies one author's files to a folder of their own, with zips opened and notebooks turned into Python."""

import codecs
import json
import lzma
import re
import shutil
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path

from arena.features.submissions.folders import DEEPEST_FOLDER, NOT_THEIR_CODE, NOTEBOOK, bot_in, files_in
from arena.features.submissions.submission import Submission, TemporaryFolder, read_code
from games.errors import Refusal

ZIPS_WITHIN_ZIPS = 3
DOCUMENTS = (".pdf", ".doc", ".docx", ".odt", ".md", ".html")
BROKEN_ZIP = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, ValueError, RuntimeError, OSError)
NOTEBOOK_COMMAND = re.compile(r"(?m)^([ \t]*)(?=%%?[a-z]+\b(?: |$)|![a-z])")
PUBLIC_CLASS = re.compile(r"(?m)^public +(?:final +|abstract +)?(?:class|interface|enum|record) +(\w+)")


@dataclass
class Quota:
    """How much may be unpacked in all."""

    megabytes: int = 200
    files: int = 2_000
    _bytes_used = _files_used = 0

    def spend(self, size: int, name: str) -> None:
        self._bytes_used += size
        self._files_used += 1
        if self._bytes_used > self.megabytes * 1_000_000 or self._files_used > self.files:
            raise Refusal(f"With {name}, it is above {self.megabytes:,} MB or {self.files:,} files.")


def unzip(archive: Path, folder: Path, quota: Quota) -> None:
    """Writes only plain files, and only inside `folder`. Raises `Refusal`."""
    try:
        with _open_zip(archive) as zipped:
            for member in zipped.infolist():
                *folders, name = parts = re.split(r"[/\\]", member.filename.replace(":", "_"))
                if ".." in parts or len(parts) > DEEPEST_FOLDER:
                    raise Refusal(f"{archive.name} holds a path that leads outside it, or is too deep.")
                if name and not any(it in NOT_THEIR_CODE or re.match(r"\..", it) for it in parts):
                    # No more than the stated size is ever read from a member.
                    quota.spend(member.file_size, archive.name)
                    folder.joinpath(*folders).mkdir(parents=True, exist_ok=True)
                    with zipped.open(member) as source, folder.joinpath(*parts).open("wb") as target:
                        shutil.copyfileobj(source, target)
    except BROKEN_ZIP as error:
        why = "It has a password" if "password" in str(error) else getattr(error, "strerror", None) or error
        raise Refusal(f"{archive.name} cannot be unpacked. {why}.") from None


def _open_zip(archive: Path) -> zipfile.ZipFile:
    try:
        # A Mac writes names in UTF-8 without saying so.
        return zipfile.ZipFile(archive, metadata_encoding="utf-8")
    except UnicodeDecodeError:
        return zipfile.ZipFile(archive)


def files_by_name(entry: Path) -> dict[str, Path]:
    if not entry.is_dir():
        return {entry.name: entry}
    return {file.relative_to(entry).as_posix(): file for file in files_in(entry)}


def unpacked(name: str, files: Mapping[str, Path]) -> Submission:
    """The bot among these files, which are given by the names that their author gave them."""
    copy, quota = TemporaryFolder(), Quota()
    try:
        for own_name, file in files.items():
            quota.spend(file.stat().st_size, own_name)
            (copy.path / own_name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy.path / own_name)
        for _ in range(ZIPS_WITHIN_ZIPS):
            for archive in _ending_in(".zip", copy.path):
                unzip(archive, archive.with_suffix(""), quota)
                archive.unlink()
        for notebook in _ending_in(NOTEBOOK, copy.path):
            _convert_notebook(notebook)
        for file in _ending_in(".java", copy.path):
            _make_compilable(file)
        return replace(bot_in(copy.path, name), copy=copy)
    except Refusal as refusal:
        return Submission(name, problem=str(refusal))
    except OSError as error:
        file_name = Path(error.filename or name).name
        return Submission(name, problem=f"{file_name} cannot be read: {error.strerror}.")


def with_a_copy(submission: Submission) -> Submission:
    if submission.copy or submission.problem or not submission.origin:
        return submission
    copied = unpacked(submission.name, files_by_name(submission.origin))
    return replace(copied, origin=submission.origin, is_own=submission.is_own)


def fingerprint(submission: Submission) -> str:
    """Equal for bots that must play alike: their code and data are the same, whatever the files are called."""
    files = files_in(submission.copy.path) if submission.copy else submission.files
    hashes = (sha256(it.read_bytes()).hexdigest() for it in files if it.suffix.lower() not in DOCUMENTS)
    return submission.problem + submission.code_hash() + "".join(sorted(hashes))


def _ending_in(suffix: str, folder: Path) -> list[Path]:
    return [file for file in files_in(folder) if file.suffix.lower() == suffix]


def _convert_notebook(notebook: Path) -> None:
    """Its code cells in order, unless its author has exported them already."""
    if not (target := notebook.with_suffix(".py")).exists():
        try:
            cells = json.loads(notebook.read_bytes())["cells"]
            code = "\n\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
        except (ValueError, LookupError, TypeError, RecursionError):
            raise Refusal(f"{notebook.name} is no Jupyter notebook.") from None
        target.write_text(NOTEBOOK_COMMAND.sub(r"\1pass  # ", code) + "\n", "utf-8", "replace")
    notebook.unlink()


def _make_compilable(file: Path) -> None:
    """javac takes no byte order mark, and wants a file named after its public class."""
    file.write_bytes(file.read_bytes().removeprefix(codecs.BOM_UTF8))
    if (public := PUBLIC_CLASS.search(read_code(file))) and not file.with_stem(public[1]).exists():
        file.rename(file.with_name(f"{public[1]}.java"))
