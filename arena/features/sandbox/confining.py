"""Says what a sandboxed bot may read and write, for the launcher to enforce."""

import json
import os
import site
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from glob import glob
from pathlib import Path

import psutil

from arena.base.home import home
from arena.features.sandbox import launcher
from arena.features.sandbox.children import Command, users_environment
from arena.features.sandbox.guard import MOST_DISK, MOST_MEMORY, MOST_THREADS
from arena.features.sandbox.launcher import Plan, Step
from games.errors import Refusal

SYSTEM = [
    *(
        f"{top}/{part}"
        for top in ("", "/usr", "/usr/local")
        for part in ("bin", "lib", "lib64", "libexec", "share")
    ),
    *(f"/etc/{it}" for it in ("ld.so.cache", "localtime", "passwd", "java*", "python3*", "ssl/openssl.cnf")),
    *(
        "/etc/ssl/certs/java",
        "/etc/pki/ca-trust",
        "/etc/crypto-policies",
        "/etc/pki/tls/openssl.cnf",
        "/nix/store",
        "/dev/zero",
        "/dev/random",
        "/dev/urandom",
    ),
    # Not all of /proc, where the command's own line shows its seed and token.
    *("/proc/self", "/proc/cpuinfo", "/proc/meminfo", "/sys/devices/system/cpu", "/sys/fs/cgroup"),
    *(
        f"{top}/{part}"
        for top in ("/opt/homebrew", "/usr/local")
        for part in ("Cellar", "opt", "etc/openssl*")
    ),
    *("/opt/homebrew/lib", "/System/Library", "/Library/Apple", "/private/var/db/timezone"),
]
PASSED_ON = ("PATH", "LANG", "LC_ALL", "TZ", "GEM_HOME", "GEM_PATH", "DOTNET_ROOT")
SETTINGS = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "CGO_ENABLED": "0",
    "GOTOOLCHAIN": "local",
    "GOFLAGS": "-buildvcs=false",
    "DOTNET_EnableDiagnostics": "0",
    "DOTNET_EnableWriteXorExecute": "0",
    "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
}
OTHER_WAYS = "Give --run-with a container to run other people's code in, or --trust to run it as yourself."


class Sandbox:
    def __init__(self, workspace: Path) -> None:
        """Tests that there is one, and raises `Refusal` if not."""
        if sys.platform not in ("linux", "darwin"):
            raise Refusal(f"This system has no sandbox. {OTHER_WAYS}")
        self._workspace = workspace
        self._system = [path for pattern in SYSTEM for path in glob(pattern)]
        # The guard names a cap that is passed. These only bound what can happen between two of its looks.
        self._limits = {"RLIMIT_CORE": 0, "RLIMIT_FSIZE": MOST_DISK * 2, "RLIMIT_DATA": MOST_MEMORY * 4}
        threads = sum(it.info["num_threads"] or 1 for it in psutil.process_iter(["num_threads"]))
        self._limits["RLIMIT_NPROC"] = threads + 16 * MOST_THREADS
        test = self.command([], [])
        tried = subprocess.run(test.words, env=test.environment, capture_output=True, text=True)
        if tried.returncode:
            raise Refusal(f"The sandbox does not work here. {tried.stderr.strip()[-300:]} {OTHER_WAYS}")

    def command(
        self,
        words: Sequence[str | Path],
        readable: Iterable[Path],
        files: Path | None = None,
        folder: Path = Path(),
        *,
        rivals: Path | None = None,
        build: tuple[Sequence[str], Path] | None = None,
    ) -> Command:
        """Runs in `folder` of a scratch copy of `files`, to which a `Path` among the words is relative.

        `build` is a command to run first, and the folder that it writes to.
        """
        scratch, cache = Path(tempfile.mkdtemp(dir=self._workspace)), self._workspace / "cache"
        copy, temporary = scratch / "bot", scratch / "tmp"
        for each in copy, temporary, cache:
            each.mkdir(exist_ok=True)
        reads = [*self._system, *map(str, readable), *([str(build[1])] if build else [])]

        def step(command: Sequence[str], *writable: Path) -> Step:
            writes = [os.devnull, str(scratch), *map(str, writable)]
            return Step(command=list(command), folder=str(copy / folder), readable=reads, writable=writes)

        plan = Plan(
            files=str(files or ""),
            copy=str(copy),
            # Compilers run none of a bot's code, so they can share a cache.
            build=step(build[0], build[1], cache) if build else None,
            built=f"{build[1]}.built" if build else "",
            run=step([str(copy / word) if isinstance(word, Path) else word for word in words]),
            secret=[str(it) for it in (self._workspace, home(), rivals) if it and it.is_dir()],
            limits=self._limits,
        )
        environment = {name: value for name, value in users_environment().items() if name in PASSED_ON}
        environment |= {"HOME": str(temporary), "TMPDIR": str(temporary), "GOCACHE": str(cache)}
        environment |= {"PYTHONUSERBASE": site.getuserbase(), **SETTINGS}
        # macOS needs a package, and Linux starts sooner without looking for any.
        python = [sys.executable, "-I", "-B", *["-S"] * (sys.platform == "linux")]
        return Command(
            [*python, launcher.__file__, json.dumps(plan)], environment=environment, scratch=str(scratch)
        )
