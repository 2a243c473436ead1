"""Each subpackage of `arena` is a Django app, and its routes are found by the names of its modules."""

from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from types import ModuleType

PACKAGE = Path(__file__).parent


def app_names() -> list[str]:
    return sorted(f"arena.{path.parent.name}" for path in PACKAGE.glob("*/__init__.py"))


def shipped_folder(name: str) -> Path:
    """A wheel carries `templates`, `static` and `docs` inside the package; a checkout has them beside it."""
    return PACKAGE / name if (PACKAGE / name).is_dir() else PACKAGE.parent / name


def modules_named(name: str) -> Iterator[ModuleType]:
    for path in sorted(PACKAGE.glob(f"*/{name}.py")):
        yield import_module(f"arena.{path.parent.name}.{name}")
