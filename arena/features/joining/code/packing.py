"""Makes a file or a folder on the author's machine into what is handed in."""

import re
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from arena.base.limits import HAND_IN_BYTES
from arena.features.submissions.folders import files_in
from games.errors import Refusal


def pack(path: Path) -> tuple[str, bytes]:
    """Its name and its content."""
    try:
        name, content = (
            (f"{path.name}.zip", _zipped(path)) if path.is_dir() else (path.name, path.read_bytes())
        )
    except OSError as error:
        raise Refusal(f"Cannot read {error.filename}: {error.strerror}.") from None
    if not content:
        raise Refusal(f"{path} is empty.")
    if len(content) > HAND_IN_BYTES:
        raise Refusal(f"{name} is too large: a hand-in has at most {HAND_IN_BYTES // 10**6} MB.")
    return name, content


def kit_setting(source: bytes, name: str) -> str:
    """The value of a kit's `ARENA` or `TOKEN`, in any language."""
    found = re.search(rb'(?im)^[\w \t]*\b%b *= *"([!#-~]+)"' % name.encode(), source)
    return found[1].decode() if found else ""


def _zipped(folder: Path) -> bytes:
    """Without the files' dates, so that an unchanged folder is no new version."""
    with ZipFile(content := BytesIO(), "w") as archive:
        for file in files_in(folder):
            archive.writestr(ZipInfo(file.relative_to(folder).as_posix()), file.read_bytes(), ZIP_DEFLATED)
            if content.tell() > HAND_IN_BYTES:
                raise Refusal(
                    f"A hand-in has at most {HAND_IN_BYTES // 10**6} MB, which {file.name} takes it past."
                )
    return content.getvalue()
