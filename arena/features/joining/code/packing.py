"""Makes a file or a folder on the author's machine into what is handed in."""

import re
from io import BytesIO
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from arena.base.limits import HAND_IN_BYTES
from arena.features.submissions.folders import files_in
from games.errors import Refusal

# Source shrinks to about a fifth in a zip, so a larger folder cannot fit.
LARGEST_FOLDER_BYTES = 20 * HAND_IN_BYTES


class Packed(NamedTuple):
    filename: str
    content: bytes
    sources: list[bytes]
    """Its files as they are on disk."""

    def kit_setting(self, name: str) -> str:
        """The value of a kit's `ARENA` or `TOKEN`, in any language. Nothing unless its files agree on one."""
        setting = re.compile(rb'(?im)^[\w \t]*\b%b *= *"([!#-~]+)"' % name.encode())
        values = {found[1] for source in self.sources if (found := setting.search(source))}
        return values.pop().decode() if len(values) == 1 else ""


def pack(path: Path) -> Packed:
    try:
        files = list(files_in(path)) if path.is_dir() else [path]
        if sum(file.stat().st_size for file in files) > LARGEST_FOLDER_BYTES:
            raise _too_large(path, files)
        sources = [file.read_bytes() for file in files]
    except OSError as error:
        raise Refusal(f"Cannot read {error.filename}: {error.strerror}.") from None
    if not any(sources):
        raise Refusal(f"{path} is empty.")
    if path.is_dir():
        packed = Packed(f"{path.name}.zip", _zipped(path, dict(zip(files, sources, strict=True))), sources)
    else:
        packed = Packed(path.name, sources[0], sources)
    if len(packed.content) > HAND_IN_BYTES:
        raise _too_large(path, files)
    return packed


def _zipped(folder: Path, sources: dict[Path, bytes]) -> bytes:
    """Without the files' dates, so that an unchanged folder is no new version."""
    with ZipFile(content := BytesIO(), "w") as archive:
        for file, source in sources.items():
            archive.writestr(ZipInfo(file.relative_to(folder).as_posix()), source, ZIP_DEFLATED)
    return content.getvalue()


def _too_large(path: Path, files: list[Path]) -> Refusal:
    largest = max(files, key=lambda file: file.stat().st_size)
    return Refusal(
        f"{path.name} is too large: a hand-in has at most {HAND_IN_BYTES // 10**6} MB, "
        f"and {largest.name} has {largest.stat().st_size:,} bytes."
    )
