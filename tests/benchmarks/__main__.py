"""Measures Arena beside its baselines, in one run. Each module in `rows/` has a `measure()` that yields figures."""

import argparse
import os
import platform
from importlib import import_module
from pathlib import Path

ROWS = sorted(path.stem for path in Path(__file__).with_name("rows").glob("[a-z]*.py"))


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    parser.add_argument("rows", metavar="ROW", nargs="*", help=f"any of {', '.join(ROWS)}; by default all")
    chosen = parser.parse_args().rows or ROWS
    if unknown := set(chosen).difference(ROWS):
        parser.error(f"no row {', '.join(unknown)}; choose from {', '.join(ROWS)}")
    print(
        f"{os.cpu_count()} cores, {platform.system()} {platform.machine()}, Python {platform.python_version()}"
    )
    # The tests fork a warm process to save time. A benchmark starts each command as a user does.
    os.environ["ARENA_TEST_NO_FORKS"] = "1"
    missed = 0
    for name in chosen:
        row = import_module(f"tests.benchmarks.rows.{name}")
        print(f"\n{name}: {row.__doc__.splitlines()[0]}", flush=True)
        for figure in row.measure():
            missed += figure.met is False
            print(f"  {figure}", flush=True)
    print(f"\n{missed} targets missed")
    return bool(missed)


if __name__ == "__main__":
    raise SystemExit(main())
