"""Fails if `uv run arena` would have to compile anything on a machine that the README names.

uv resolves for all platforms at once, into uv.lock. This takes each platform's share of that, and looks for a wheel
of each package in it. Run it by `uv run python .ci/wheels.py`.
"""

import os
import subprocess
import sys
import tomllib
from pathlib import Path

from packaging import tags
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import parse_wheel_filename


def manylinux(processor):
    """With glibc 2.28 or later, as in Debian 10 and Ubuntu 20.04."""
    names = ["manylinux1", "manylinux2010", "manylinux2014", *(f"manylinux_2_{n}" for n in range(5, 29))]
    return [f"{name}_{processor}" for name in names]


MACHINES = {
    "macOS 13 on Intel": ("darwin", "x86_64", list(tags.mac_platforms((13, 0), "x86_64"))),
    "macOS 13 on Apple silicon": ("darwin", "arm64", list(tags.mac_platforms((13, 0), "arm64"))),
    "Windows on x64": ("win32", "AMD64", ["win_amd64"]),
    "Windows on Arm": ("win32", "ARM64", ["win_arm64"]),
    "Linux on x64": ("linux", "x86_64", manylinux("x86_64")),
    "Linux on Arm": ("linux", "aarch64", manylinux("aarch64")),
}
# Some of the tools for tests have no build for it, so there the command is `uv run --no-dev arena`.
WITHOUT_TOOLS = {"Windows on Arm"}
# Where it finds no compiler, it installs its pure Python.
NEEDS_NO_WHEEL = {"pyyaml"}
SYSTEMS = {"darwin": "Darwin", "win32": "Windows", "linux": "Linux"}


def resolved(*options):
    command = [
        os.environ["UV"],
        "export",
        "-q",
        "--no-hashes",
        "--no-header",
        "--no-annotate",
        "--no-emit-project",
    ]
    return list(map(Requirement, subprocess.check_output([*command, *options], text=True).splitlines()))


def without_a_wheel(requirements, wheels, minor, system, processor, platforms):
    fitting = {
        *tags.cpython_tags((3, minor), [f"cp3{minor}"], platforms),
        *tags.compatible_tags((3, minor), f"cp3{minor}", platforms),
    }
    environment = {
        "sys_platform": system,
        "platform_system": SYSTEMS[system],
        "os_name": "nt" if system == "win32" else "posix",
        "platform_machine": processor,
        "python_version": f"3.{minor}",
        "python_full_version": f"3.{minor}.0",
    }
    needed = [
        f"{it.name}{it.specifier}"
        for it in requirements
        if it.name not in NEEDS_NO_WHEEL and (not it.marker or it.marker.evaluate(environment))
    ]
    assert len(needed) > 30, needed
    return [package for package in needed if not wheels[package] & fitting]


def main():
    with_tools, without_tools = resolved(), resolved("--no-dev")
    lock = tomllib.loads(Path("uv.lock").read_text())
    wheels = {
        f"{package['name']}=={package.get('version')}": {
            tag for it in package.get("wheels", []) for tag in parse_wheel_filename(Path(it["url"]).name)[3]
        }
        for package in lock["package"]
    }
    minors = [minor for minor in range(8, 20) if f"3.{minor}" in SpecifierSet(lock["requires-python"])]
    failed = False
    for name, machine in MACHINES.items():
        requirements = without_tools if name in WITHOUT_TOOLS else with_tools
        for minor in minors:
            missing = without_a_wheel(requirements, wheels, minor, *machine)
            print(
                f"{name}, Python 3.{minor}:", f"no wheel of {', '.join(missing)}" if missing else "all wheels"
            )
            failed |= bool(missing)
    return failed


if __name__ == "__main__":
    sys.exit(main())
