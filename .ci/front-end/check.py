"""Checks the pages' source: format and lint (Biome, djLint), line length, types (tsc), and what Safari 16.4 lacks.

    uv run python .ci/front-end/check.py [--fix] [PATH ...]

It needs Node.js 20 or later, and installs the tools in package.json at its first run.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
COLUMNS = 120
TOOLS = os.pathsep.join(
    [str(ROOT / "node_modules/.bin"), str(Path(sys.executable).parent), os.environ["PATH"]]
)


def run(tool, *arguments, **options):
    program = shutil.which(tool, path=TOOLS) or sys.exit(f"This check needs {tool}, which is not installed.")
    return subprocess.run([program, *map(str, arguments)], cwd=ROOT, text=True, **options)


def write_api_types():
    """From the same records that build the API's replies, so the two cannot drift apart."""
    import django

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ.update(ARENA_HOME=home, DJANGO_SETTINGS_MODULE="arena.entry.settings.site")
        django.setup()
        from arena.entry.api_root import api

        schema = Path(home, "openapi.json")
        schema.write_text(json.dumps(api.get_openapi_schema()))
        run("openapi-typescript", schema, "-o", HERE / "api.d.ts", check=True, stdout=subprocess.DEVNULL)


def types_pass(paths):
    write_api_types()
    checked = run("tsc", "--pretty", "false", stdout=subprocess.PIPE)
    if not paths:
        print(checked.stdout, end="")
        return checked.returncode == 0
    # tsc reads every file, and its errors in the others are left out.
    errors = [line for line in checked.stdout.splitlines() if line.startswith(tuple(paths))]
    print(*errors, sep="\n")
    return not errors


def lines_are_short(paths):
    """The formatters leave long comments, strings and prose alone. A line of a <pre> cannot be broken."""
    listed = run("git", "ls-files", "-co", "--exclude-standard", *paths, stdout=subprocess.PIPE, check=True)
    long = [
        f"{name}:{number}: {len(line)} columns, and the limit is {COLUMNS}"
        for name in listed.stdout.splitlines()
        if name.endswith((".js", ".mjs", ".ts", ".css", ".html"))
        if not name.startswith("tests/stored/") and (ROOT / name).exists()
        for number, line in enumerate((ROOT / name).read_text("utf-8").splitlines(), 1)
        if len(line) > COLUMNS and "<pre" not in line
    ]
    print(*long, sep="\n")
    return not long


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--fix", action="store_true", help="format the files, and make the safe fixes")
    parser.add_argument("paths", nargs="*", help="files or folders (default: all)")
    args = parser.parse_args()
    paths = [Path(path).resolve().relative_to(ROOT).as_posix() for path in args.paths]
    templates = [path for path in paths or ["templates"] if path.startswith("templates")]
    others = [path for path in paths if path not in templates]

    if not (ROOT / "node_modules").exists():
        run("npm", "install", "--silent", "--no-audit", "--no-fund", check=True)
    passed = {}
    if templates:
        if args.fix:
            run("djlint", "--reformat", "--quiet", *templates)
        passed["djLint"] = run("djlint", "--lint", "--check", *templates).returncode == 0
    if others or not paths:
        options = ["--error-on-warnings", "--max-diagnostics=200", *(["--write"] if args.fix else [])]
        passed["Biome"] = run("biome", "check", *options, *others).returncode == 0
        passed["tsc"] = types_pass(others)
        passed["Safari"] = run("node", HERE / "old-safari.mjs", "static", "games").returncode == 0
    passed["line length"] = lines_are_short(paths)
    print(", ".join(f"{name} {'passed' if good else 'FAILED'}" for name, good in passed.items()))
    return not all(passed.values())


if __name__ == "__main__":
    sys.exit(main())
