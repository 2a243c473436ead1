"""What the rows share: figures, a fresh arena, and the peers' own environment."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.support.server import Arena
from tests.support.waiting import wait_for

ROOT = Path(__file__).parents[2]


@dataclass
class Figure:
    """With a `baseline`, which is its name and value, the target applies to the ratio; otherwise to the value."""

    work: str
    value: float
    unit: str
    baseline: tuple[str, float] | None = None
    at_least: float | None = None
    at_most: float | None = None

    @property
    def judged(self):
        return self.value / self.baseline[1] if self.baseline else self.value

    @property
    def met(self):
        if self.at_least is not None:
            return self.judged >= self.at_least
        return None if self.at_most is None else self.judged <= self.at_most

    def __str__(self):
        text = f"{self.work}: {_number(self.value)} {self.unit}"
        if self.baseline:
            text += f"; {self.baseline[0]}: {_number(self.baseline[1])}; ratio {_number(self.judged)}"
        if self.met is not None:
            target = f"at least {self.at_least}" if self.at_most is None else f"at most {self.at_most}"
            text += f"  [{target}: {'met' if self.met else 'MISSED'}]"
        return text


def _number(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def p95(values):
    return statistics.quantiles(values, n=20, method="inclusive")[-1]


def seconds_for(action, *arguments):
    began = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - began


@contextmanager
def fresh_arena(*options, serve=True, **environment):
    """An arena with no data, served on loopback as users run it, with its workers up."""
    with tempfile.TemporaryDirectory() as folder, Arena(Path(folder, "home"), **environment) as arena:
        if serve:
            arena.start(*options)
            wait_for(
                lambda: arena.request("GET", "/api/health").json().get("workers", 0) >= len(arena.workers())
            )
        yield arena


def run_peer(script, *arguments):
    """Runs a script among the `peers` group's packages, which are large and so kept apart. It prints JSON last."""
    uv = [shutil.which("uv")] if shutil.which("uv") else [sys.executable, "-m", "uv"]
    command = [*uv, "run", "-q", "--only-group", "peers", "python", script, *map(str, arguments)]
    folder = os.environ.get("ARENA_TEST_PEERS") or ROOT / ".venv-peers"
    environment = os.environ | {"UV_PROJECT_ENVIRONMENT": str(folder), "VIRTUAL_ENV": ""}
    output = subprocess.run(
        command, cwd=ROOT, env=environment, check=True, stdout=subprocess.PIPE, timeout=1800
    )
    return json.loads(output.stdout.splitlines()[-1])
