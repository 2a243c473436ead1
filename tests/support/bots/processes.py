"""Bots in processes of their own."""

import contextlib
import re
import shutil
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent


@contextlib.contextmanager
def bot_process(program, *arguments):
    """Runs a bot whose first line of output holds its URL, and yields that URL."""
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    with subprocess.Popen([program, *map(str, arguments)], stdout=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http://\S+", process.stdout.readline())[0]
        finally:
            process.kill()


def node_bot(*moves, delay_ms=0, jitter_ms=0, host="127.0.0.1", port=0):
    """A keep-alive bot for any game, which picks among `moves`. The same moves give the same picks."""
    return bot_process("node", HERE / "keep_alive.js", host, port, delay_ms, jitter_ms, *(moves or ["ROCK"]))
