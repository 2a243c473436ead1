"""Says what a sandboxed bot may read and write, for the launcher to enforce."""

import json
import os
import shutil
import site
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from glob import glob
from pathlib import Path

import psutil

from arena.base.home import home
from arena.features.sandbox import launcher
from arena.features.sandbox.children import Command, users_environment
from arena.features.sandbox.guard import MOST_DISK, MOST_MEMORY, MOST_THREADS
from arena.features.sandbox.languages import HOSTED, Commands, compiled, installation, parts_of
from arena.features.submissions.submission import Submission
from games.errors import Refusal

SYSTEM_PARTS = ("bin", "lib", "lib64", "libexec", "share")
HOMEBREW_PARTS = ("Cellar", "opt", "lib", "etc/openssl*")
SYSTEM = [
    *(f"{top}/{part}" for top in ("", "/usr", "/usr/local") for part in SYSTEM_PARTS),
    *(f"{top}/{part}" for top in ("/opt/homebrew", "/usr/local") for part in HOMEBREW_PARTS),
    *("/nix/store", "/System/Library", "/Library/Apple", "/private/var/db/timezone"),
    *(f"/etc/{it}" for it in ("ld.so.cache", "localtime", "passwd", "java*", "python3*", "crypto-policies")),
    *(f"/etc/{it}" for it in ("ssl/openssl.cnf", "ssl/certs/java", "pki/ca-trust", "pki/tls/openssl.cnf")),
    *("/dev/zero", "/dev/random", "/dev/urandom"),
    # Not all of /proc, where the command's own line shows its seed and token.
    *("/proc/self", "/proc/cpuinfo", "/proc/meminfo", "/sys/devices/system/cpu", "/sys/fs/cgroup"),
]
PASSED_ON = ("PATH", "LANG", "LC_ALL", "TZ", "GEM_HOME", "GEM_PATH", "DOTNET_ROOT")
SETTINGS = {
    "PYTHONUSERBASE": site.getuserbase(),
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
        # Compilers run none of a bot's code, so they can share a cache.
        self._cache = tempfile.mkdtemp(dir=workspace)
        self._system = [path for pattern in SYSTEM for path in glob(pattern)]
        # The guard names a cap that is passed. These only bound what can happen between two of its checks.
        self._limits = {"RLIMIT_CORE": 0, "RLIMIT_FSIZE": MOST_DISK * 2, "RLIMIT_DATA": MOST_MEMORY * 4}
        threads = sum(it.info["num_threads"] or 1 for it in psutil.process_iter(["num_threads"]))
        self._limits["RLIMIT_NPROC"] = threads + 16 * MOST_THREADS
        test = self._command(Submission(""), Commands([]), [])
        tried = subprocess.run(test.words, env=test.environment, capture_output=True, text=True)
        if tried.returncode:
            raise Refusal(f"The sandbox does not work here. {tried.stderr.strip()[-300:]} {OTHER_WAYS}")

    def prepare(self, submission: Submission, host: str) -> Callable[[], Command]:
        """What gives the command for each of its processes. A file must have a `copy`."""
        if submission.path:
            program, readable = installation(submission.language)
            if words := HOSTED.get(submission.language):
                commands = Commands([str(program), *words[1:], host, f"./{submission.path.name}"])
            else:
                commands = compiled(submission, self._workspace)
        else:
            words = [os.path.abspath(it) if os.path.isfile(it) else it for it in submission.command]
            commands, program = Commands(words), Path(shutil.which(words[0]) or words[0])
            readable = [*submission.helpers, *parts_of(program), *parts_of(program.resolve())]
        return partial(self._command, submission, commands, readable)

    def _command(self, submission: Submission, commands: Commands, readable: list[Path]) -> Command:
        """Each process gets a scratch folder, with a copy of the bot's files in it."""
        scratch = tempfile.mkdtemp(dir=self._workspace)
        files = str(submission.copy.path) if submission.copy else ""
        rivals = submission.origin and submission.origin.parent
        plan = launcher.Plan(
            scratch=scratch,
            files=files,
            folder=os.path.relpath(submission.folder, files) if submission.folder else "",
            readable=[*self._system, *map(str, readable), commands.output],
            run=commands.run,
            build=list(commands.build),
            outputs=[commands.output, self._cache],
            secret=[str(it) for it in (self._workspace, home(), rivals) if it and it.is_dir()],
            limits=self._limits,
        )
        environment = {name: value for name, value in users_environment().items() if name in PASSED_ON}
        environment |= {"HOME": scratch, "TMPDIR": scratch, "GOCACHE": self._cache, **SETTINGS}
        # macOS needs a package, and Linux starts sooner without looking for any.
        python = [sys.executable, "-I", "-B", *["-S"] * (sys.platform == "linux")]
        return Command([*python, launcher.__file__, json.dumps(plan)], None, (), environment, scratch)
