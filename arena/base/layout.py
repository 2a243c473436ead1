"""Finds Django's apps and the site's routes by the names of their modules, so that no list of them is kept."""

from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from types import ModuleType

PACKAGE = Path(__file__).parents[1]
MARKS_OF_AN_APP = ("models.py", "apps.py", "admin", "templatetags")


def app_names() -> list[str]:
    packages = (path.parent for path in PACKAGE.rglob("__init__.py"))
    return sorted(_dotted(it) for it in packages if any((it / mark).exists() for mark in MARKS_OF_AN_APP))


def modules_named(name: str) -> Iterator[ModuleType]:
    for path in sorted(PACKAGE.rglob(f"{name}.py")):
        yield import_module(_dotted(path.with_suffix("")))


def shipped_folder(name: str) -> Path:
    """A wheel carries `templates`, `static` and `docs` inside the package; a checkout has them beside it."""
    return PACKAGE / name if (PACKAGE / name).is_dir() else PACKAGE.parent / name


def _dotted(path: Path) -> str:
    return ".".join(path.relative_to(PACKAGE.parent).parts)
