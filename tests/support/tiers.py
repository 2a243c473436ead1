"""Sorts the tests by what they use, so that a new test needs no mark, and runs them in parallel.

`database` marks a test that uses the database, in its own process or through an arena that it starts.
`browser` marks one that drives Chromium.
`quick` marks one that uses no database, starts no other process, and is not marked `slow`.
"""

import functools
import gc
import os
import sys
from types import CodeType, FunctionType

import pytest

# Some containers turn Python's cache of compiled modules off, and then each process compiles Django afresh.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False

DATABASE_FIXTURES = {"db", "transactional_db"}
STARTS_A_PROCESS = {"Arena", "subprocess", "processes", "multiprocessing", "sync_playwright"}
# These play thousands of matches, or wait for real deadlines.
SLOW_FILES = (
    "tests/base/calls/test_hostile_bots.py",
    "tests/base/calls/test_loop.py",
    "tests/base/calls/test_real_",
    "tests/games/competition/test_formats.py",
    "tests/games/competition/test_sequential.py",
    "tests/games/strategies/test_champions.py",
    "tests/games/test_attrition_bots.py",
    "tests/games/test_contract.py",
    "tests/games/test_python_interface.py",
    "tests/games/test_scouting_report.py",
)
# These have the longest files, so they go first.
LONGEST = ("tests/play/outages", "tests/crashes", "tests/stored", "tests/features/kits", "tests/access")


@pytest.hookimpl(wrapper=True)
def pytest_cmdline_main(config):
    """Three workers a core, since many tests mostly wait. A few tests are not worth any."""
    option = config.option
    few = option.file_or_dir or option.markexpr == "quick"
    if option.numprocesses is None and not (few or option.usepdb or hasattr(config, "workerinput")):
        option.numprocesses = min(3 * (os.cpu_count() or 1), 12)
    return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """The garbage collector would walk all the loaded code and tests again and again, and free none of it."""
    gc.set_threshold(50_000)
    try:
        return (yield)
    finally:
        gc.freeze()


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(items):
    with_processes = set()
    for item in items:
        if item.nodeid.startswith(SLOW_FILES):
            item.add_marker("slow")
        fixtures = [
            it.func for definitions in item._fixtureinfo.name2fixturedefs.values() for it in definitions
        ]
        names = set().union(*map(_names_reached_from, [item.function, *fixtures]))
        if (
            "Arena" in names
            or DATABASE_FIXTURES & {*item.fixturenames}
            or item.get_closest_marker("django_db")
        ):
            item.add_marker("database")
        elif not names & STARTS_A_PROCESS and not item.get_closest_marker("slow"):
            item.add_marker("quick")
        if "browser" in item.fixturenames:
            item.add_marker("browser")
        if names & STARTS_A_PROCESS:
            with_processes.add(item.path)
    yield
    # The long files go first, so that no worker is still in one when the others have run out of work.
    items.sort(
        key=lambda item: (not item.nodeid.startswith(LONGEST), item.path not in with_processes, item.path)
    )


@functools.cache
def _names_reached_from(start):
    """The names in a function's code, and in that of the test helpers that it uses, however indirectly."""
    names, seen, waiting = set(), set(), [start]
    while waiting:
        thing = waiting.pop()
        thing = getattr(thing, "__wrapped__", thing)
        if thing in seen or not thing.__module__.startswith("tests."):
            continue
        seen.add(thing)
        if isinstance(thing, type):
            found = [*vars(thing).values(), *thing.__bases__]
        else:
            used = _names_in(thing.__code__)
            names |= used
            found = [thing.__globals__.get(name) for name in used]
        waiting += [it for it in found if isinstance(it, FunctionType | type)]
    return names


def _names_in(code):
    return set(code.co_names).union(*(_names_in(it) for it in code.co_consts if isinstance(it, CodeType)))
