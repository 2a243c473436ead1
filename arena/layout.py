"""Each subpackage of `arena` is a Django app, and its routes are found by the names of its modules."""

from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from types import ModuleType

PACKAGE = Path(__file__).parent


def app_names() -> list[str]:
    return sorted(f"arena.{path.parent.name}" for path in PACKAGE.glob("*/__init__.py"))


def modules_named(name: str) -> Iterator[ModuleType]:
    for path in sorted(PACKAGE.glob(f"*/{name}.py")):
        yield import_module(f"arena.{path.parent.name}.{name}")
