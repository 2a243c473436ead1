"""A script that confines its own process, tests that, and then becomes the bot.

It runs before each process of a bot, so it imports little, and nothing of Arena's but `linux.py` beside it.
"""

import _socket
import json
import os
import shutil
import sys
from contextlib import suppress
from typing import TypedDict

if sys.platform != "win32":
    import fcntl
    import resource


class Plan(TypedDict):
    scratch: str
    files: str
    """Copied into the scratch folder, unless it is empty."""
    folder: str
    """The working folder, within that copy."""
    readable: list[str]
    run: list[str]
    build: list[str]
    """Run first, unless it is empty or an earlier process has run it."""
    outputs: list[str]
    """Writable only for the build. The first is this bot's own."""
    secret: list[str]
    """Folders that must be out of reach."""
    limits: dict[str, int]


def launch(plan: Plan) -> None:
    os.chdir(plan["scratch"])
    if plan["files"]:
        shutil.copytree(plan["files"], "bot", copy_function=shutil.copyfile)
        os.chdir(os.path.join("bot", plan["folder"]))
    if plan["build"]:
        _build_once(plan)
    _become(plan, plan["run"])


def _build_once(plan: Plan) -> None:
    with open(f"{plan['outputs'][0]}.built", "a") as built:
        fcntl.flock(built, fcntl.LOCK_EX)
        if not os.path.getsize(built.name):
            if not (compiler := os.fork()):
                os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
                _become(plan, plan["build"], *plan["outputs"])
            if os.waitpid(compiler, 0)[1]:
                sys.exit(1)
            built.write("done")


def _become(plan: Plan, command: list[str], *writable: str) -> None:
    for name, most in plan["limits"].items():
        # The limit that the user has may be lower already.
        with suppress(ValueError):
            resource.setrlimit(getattr(resource, name), (most, most))
    try:
        _confine(list(filter(os.path.exists, plan["readable"])), [os.devnull, plan["scratch"], *writable])
        _test(plan["secret"])
        if command:
            os.execvp(command[0], command)
    except (OSError, ImportError, RuntimeError) as error:
        sys.exit(f"Cannot start {command[0] if command else 'a bot'} in the sandbox: {error}")


def _confine(readable: list[str], writable: list[str]) -> None:
    if sys.platform == "linux":
        sys.path.append(os.path.dirname(__file__))
        __import__("linux").confine(readable, writable)
    else:
        import nono_py

        allowed = nono_py.CapabilitySet()
        for paths, mode in (readable, nono_py.AccessMode.READ), (writable, nono_py.AccessMode.READ_WRITE):
            for path in paths:
                (allowed.allow_path if os.path.isdir(path) else allowed.allow_file)(path, mode)
        allowed.block_network()
        nono_py.apply(allowed)


def _test(secret: list[str]) -> None:
    for folder in secret:
        with suppress(PermissionError, FileNotFoundError):
            os.listdir(folder)
            raise RuntimeError(f"A bot could read {folder}. Move it out of the language's installation.")
    with suppress(PermissionError):
        os.mkdir(os.path.join(secret[0], f"test-{os.getpid()}"))
        raise RuntimeError("A bot could write outside its folder.")
    for kind in _socket.SOCK_STREAM, _socket.SOCK_DGRAM:
        with suppress(PermissionError):
            _socket.socket(_socket.AF_INET, kind).bind(("127.0.0.1", 0))
            raise RuntimeError("A bot could use the network.")


if __name__ == "__main__":
    launch(json.loads(sys.argv[1]))
