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

CANNOT_CONFINE = 97


class Step(TypedDict):
    command: list[str]
    folder: str
    """The working folder."""
    readable: list[str]
    writable: list[str]


class Plan(TypedDict):
    files: str
    """Copied to `copy`, unless it is empty."""
    copy: str
    build: Step | None
    """Run only if no earlier process has run it, as the file `built` tells."""
    built: str
    run: Step
    secret: list[str]
    """Folders that must be out of reach."""
    limits: dict[str, int]


def launch(plan: Plan) -> None:
    if plan["files"]:
        shutil.copytree(plan["files"], plan["copy"], copy_function=shutil.copyfile, dirs_exist_ok=True)
    if plan["build"]:
        _build_once(plan, plan["build"])
    _become(plan, plan["run"])


def _build_once(plan: Plan, build: Step) -> None:
    import fcntl

    with open(plan["built"], "a") as built:
        fcntl.flock(built, fcntl.LOCK_EX)
        if not os.path.getsize(plan["built"]):
            if not (compiler := os.fork()):
                os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
                _become(plan, build)
            if os.waitpid(compiler, 0)[1]:
                sys.exit(1)
            built.write("done")


def _become(plan: Plan, step: Step) -> None:
    os.chdir(step["folder"])
    try:
        _limit(plan["limits"])
        _confine(step)
        _test(plan["secret"])
    except (OSError, ImportError, RuntimeError) as error:
        print(error, file=sys.stderr, flush=True)
        os._exit(CANNOT_CONFINE)
    try:
        if step["command"]:
            os.execvp(step["command"][0], step["command"])
    except OSError as error:
        sys.exit(f"Cannot start {step['command'][0]} in the sandbox: {error.strerror}.")


def _confine(step: Step) -> None:
    readable, writable = (list(filter(os.path.exists, it)) for it in (step["readable"], step["writable"]))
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


def _limit(limits: dict[str, int]) -> None:
    import resource

    for name, most in limits.items():
        # The limit that the user has may be lower already.
        with suppress(ValueError):
            resource.setrlimit(getattr(resource, name), (most, most))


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
