"""A script that runs beside a command. It stops a bot that passes a cap, and all bots when the command ends.

Each line of its input is a `Child` as JSON, and the last is `null`. Without that, the command has been killed.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import NamedTuple

import psutil

MEGABYTE = 1024 * 1024
MOST_MEMORY, MOST_DISK = 1024 * MEGABYTE, 500 * MEGABYTE
MOST_PROCESSES, MOST_THREADS, MOST_FILES = 32, 512, 5_000
CAPS = {
    "memory": "It used more than 1 GB of memory, and was stopped.",
    "processes": f"It ran more than {MOST_PROCESSES} processes or {MOST_THREADS} threads, and was stopped.",
    "disk": f"It filled more than {MOST_DISK // MEGABYTE} MB of disk or {MOST_FILES:,} files, and was stopped.",
}
SECONDS_BETWEEN_CHECKS = 0.1
SECONDS_TO_END = 2


class Child(NamedTuple):
    pid: int
    """Also that of its process group."""
    scratch: str = ""
    """The folder of a sandboxed child. The cap that it passes is written to a file beside that, named `.cap`."""
    is_wrapped: bool = False
    """It runs behind `--run-with`, which needs the time to end what it has started."""
    remove_container: tuple[str, ...] = ()
    is_done: bool = False


def kill_with_descendants(pid: int) -> None:
    with suppress(OSError):
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(pid)], capture_output=True)
            os.kill(pid, signal.SIGTERM)
        else:
            os.killpg(pid, signal.SIGKILL)


def guard(workspace: str) -> None:
    running: dict[int, Child] = {}
    threading.Thread(target=_enforce_caps, args=(running,), daemon=True).start()
    with ThreadPoolExecutor(MOST_THREADS) as endings:
        for fields in map(json.loads, sys.stdin):
            if fields is None:
                break
            child = running[fields[0]] = Child(*fields)
            if child.is_done:
                endings.submit(_end, running.pop(child.pid))
        else:
            # Nobody else will delete the command's other temporary folders.
            workspace = os.path.dirname(workspace)
        endings.map(_end, running.values())
    _remove(workspace)


def _end(child: Child) -> None:
    if child.is_wrapped and sys.platform != "win32":
        with suppress(OSError):
            os.killpg(child.pid, signal.SIGTERM)
            give_up = time.monotonic() + SECONDS_TO_END * (not child.remove_container)
            while time.monotonic() < give_up:
                time.sleep(0.02)
                os.killpg(child.pid, 0)
    if child.is_wrapped or not child.is_done:
        kill_with_descendants(child.pid)
    if child.remove_container:
        subprocess.run(child.remove_container, capture_output=True)
    if child.scratch:
        _remove(child.scratch)


def _remove(folder: str) -> None:
    with suppress(RecursionError):
        shutil.rmtree(folder, ignore_errors=True)
    if os.path.exists(folder) and sys.platform != "win32":
        # A bot can make folders that are very deep, or closed to their owner.
        subprocess.run(["chmod", "-R", "u+rwx", folder], capture_output=True)
        subprocess.run(["rm", "-rf", folder], capture_output=True)


def _enforce_caps(running: dict[int, Child]) -> None:
    worked: dict[int, object] = {}
    while True:
        time.sleep(SECONDS_BETWEEN_CHECKS)
        sandboxed = {child.pid: child for child in list(running.values()) if child.scratch}
        groups = defaultdict(list)
        for pid in psutil.pids() if sandboxed else ():
            with suppress(OSError):
                groups[os.getpgid(pid)].append(pid)
        earlier, worked = worked, {}
        for group, child in sandboxed.items():
            # A bot that has not run since the last check cannot have grown.
            worked[group] = [processor_seconds(pid) for pid in groups[group]]
            if worked[group] != earlier.get(group) and (cap := _cap_passed(groups[group], child.scratch)):
                with suppress(OSError), open(f"{child.scratch}.cap", "w") as file:
                    file.write(cap)
                kill_with_descendants(group)


def processor_seconds(pid: int) -> float:
    """Of all its threads so far, or 0 if it has ended."""
    with suppress(OSError, psutil.Error):
        if sys.platform == "linux":
            # The clock that `clock_getcpuclockid` gives.
            return time.clock_gettime(~pid << 3 | 2)
        return sum(psutil.Process(pid).cpu_times()[:2])
    return 0


def _cap_passed(pids: list[int], scratch: str) -> str:
    if len(pids) > MOST_PROCESSES:
        return "processes"
    memory = threads = 0
    for pid in pids:
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            memory, threads = memory + process.memory_info().rss, threads + process.num_threads()
    if threads > MOST_THREADS:
        return "processes"
    return "memory" if memory > MOST_MEMORY else "disk" if _fills_the_disk(pids, scratch) else ""


def _fills_the_disk(pids: list[int], scratch: str) -> bool:
    sizes: dict[int, int] = {}
    # A deleted file takes its room for as long as it is open.
    for pid in pids:
        with suppress(OSError):
            opened = (entry.stat() for entry in list(os.scandir(f"/proc/{pid}/fd")))
            sizes |= {file.st_ino: file.st_size for file in opened if not file.st_nlink}
    folders = [scratch]
    while folders and len(sizes) <= MOST_FILES:
        try:
            for entry in list(os.scandir(folders.pop())):
                sizes[entry.inode()] = entry.stat(follow_symlinks=False).st_size
                folders += [entry.path] * entry.is_dir(follow_symlinks=False)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            return True  # What cannot be measured could hold anything.
    return len(sizes) > MOST_FILES or sum(sizes.values()) > MOST_DISK


if __name__ == "__main__":
    guard(sys.argv[1])
