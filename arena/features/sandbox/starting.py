"""Decides how each bot is started: as the user, in the sandbox, or behind the command of `--run-with`."""

import codecs
import shutil
import subprocess
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

from arena.features.sandbox import Sandboxing
from arena.features.sandbox.children import Command
from arena.features.sandbox.confining import Sandbox
from arena.features.sandbox.languages import HOSTED, WHOLE_KITS, compiled, find_program
from arena.features.submissions.players import split_command
from arena.features.submissions.submission import Submission
from arena.features.submissions.unpacking import with_a_copy
from games.errors import Refusal


class Starter:
    def __init__(self, run_with: str, workspace: Path) -> None:
        """`run_with` is a prefix for each command, or a `Sandboxing`."""
        self._run_with, self._workspace = run_with, workspace
        self._sandbox = cache(partial(Sandbox, workspace))
        self._prefix = [] if run_with in tuple(Sandboxing) else split_command(run_with, "--run-with")
        if self._prefix and not shutil.which(self._prefix[0]):
            raise Refusal(f"--run-with names {self._prefix[0]}, which is not installed.")

    def sandbox_for(self, *, is_own: bool) -> Sandbox | None:
        """Raises `Refusal` if such code needs one and there is none."""
        is_needed = self._run_with == Sandboxing.ALL or (self._run_with == Sandboxing.OTHERS and not is_own)
        return self._sandbox() if is_needed else None

    def prepare(self, submission: Submission, host: str) -> Callable[[], Command]:
        """What gives the command for each of its processes. `host` runs a script. Raises `Refusal`."""
        language, path = submission.language, submission.path
        if path and language in WHOLE_KITS and "--stdio" not in submission.source():
            raise Refusal(f"{path.name} is no whole kit. Put its function in one from `arena new`.")
        sandbox = self.sandbox_for(is_own=submission.is_own)
        has_a_mark = path and path.read_bytes().startswith(codecs.BOM_UTF8)
        if sandbox or (language == "java" and (submission.helpers or has_a_mark)):
            submission = with_a_copy(submission)
        if submission.problem:
            raise Refusal(submission.problem)
        if sandbox:
            return sandbox.prepare(submission, host)
        words, folder = self._words(submission, host), submission.folder or Path.cwd()
        prefix = [word.replace("{folder}", str(folder)) for word in self._prefix]
        # Through the submission, whose copy lasts as long as something refers to it.
        return lambda: Command(words, submission.folder, prefix)

    def _words(self, submission: Submission, host: str) -> list[str]:
        language, path = submission.language, str(submission.path)
        if submission.command:
            return list(submission.command)
        if language == "java" and submission.helpers and not self._prefix:
            # Before Java 22, only javac takes several files.
            run, build, _ = compiled(submission, self._workspace)
            said = subprocess.run(build, cwd=submission.folder, capture_output=True)
            if said.returncode:
                raise Refusal(said.stderr.decode(errors="replace").partition("\n")[0])
            return run
        program, *words = [*HOSTED[language], host, "{file}"] if language in HOSTED else WHOLE_KITS[language]
        words[words.index("{file}")] = path
        return [program if self._prefix else find_program(language), *words]
