"""Decides how each bot is started: as the user, in the sandbox, or behind the command of `--run-with`."""

import codecs
import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path

from arena.features.sandbox import Sandboxing
from arena.features.sandbox.children import Command
from arena.features.sandbox.confining import Sandbox
from arena.features.sandbox.languages import (
    HOSTED,
    WHOLE_KITS,
    CannotRun,
    compiled,
    find_program,
    installation,
    parts_of,
)
from arena.features.submissions.players import split_command
from arena.features.submissions.submission import Submission
from arena.features.submissions.unpacking import with_a_copy
from games.errors import Refusal


class Starter:
    def __init__(self, run_with: str, workspace: Path, host: Callable[[str], str]) -> None:
        """`run_with` is a prefix for each command, or a `Sandboxing`. `host` gives a language's hosting program."""
        self._run_with, self._workspace, self._host = run_with, workspace, host
        self._sandbox = cache(partial(Sandbox, workspace))
        self._prefix = [] if run_with in tuple(Sandboxing) else split_command(run_with, "--run-with")
        if self._prefix and not shutil.which(self._prefix[0]):
            raise Refusal(f"--run-with names {self._prefix[0]}, which is not installed.")

    def require_a_way(self, submission: Submission) -> None:
        """Raises `Refusal` if it needs a sandbox and there is none."""
        if self.is_sandboxed(submission):
            self._sandbox()

    def is_sandboxed(self, submission: Submission) -> bool:
        return self._run_with == Sandboxing.ALL or (
            self._run_with == Sandboxing.OTHERS and not submission.is_own
        )

    def prepare(self, submission: Submission) -> Callable[[], Command]:
        """What gives the command for each of its processes. Raises `CannotRun`."""
        language, is_sandboxed = submission.language, self.is_sandboxed(submission)
        if submission.path and language in WHOLE_KITS and "--stdio" not in submission.source():
            raise CannotRun(
                f"{submission.path.name} is no whole kit. Put its function in one from `arena new`."
            )
        has_a_mark = submission.path and submission.path.read_bytes().startswith(codecs.BOM_UTF8)
        if is_sandboxed or (language == "java" and (submission.helpers or has_a_mark)):
            submission = with_a_copy(submission)
        if submission.problem:
            raise CannotRun(submission.problem)
        return (
            partial(self._confined, submission, self._build(submission))
            if is_sandboxed
            else self._free(submission)
        )

    def _build(self, submission: Submission) -> tuple[list[str], list[str], Path] | None:
        if submission.language not in WHOLE_KITS:
            return None
        output = Path(tempfile.mkdtemp(dir=self._workspace))
        return *compiled(submission, output), output

    def _confined(self, submission: Submission, build: tuple[list[str], list[str], Path] | None) -> Command:
        if not submission.path or not submission.copy:
            typed = [os.path.abspath(it) if os.path.isfile(it) else it for it in submission.command]
            program = Path(shutil.which(typed[0]) or typed[0])
            return self._sandbox().command(
                typed, [*submission.helpers, *parts_of(program), *parts_of(program.resolve())]
            )
        language, files = submission.language, submission.copy.path
        program, readable = installation(language)
        words: Sequence[str | Path]
        if build:
            words = build[1]
        else:
            words = [
                str(program),
                *HOSTED[language][1:],
                self._host(language),
                submission.path.relative_to(files),
            ]
        folder, rivals = (
            submission.path.parent.relative_to(files),
            submission.origin and submission.origin.parent,
        )
        return self._sandbox().command(
            words, readable, files, folder, rivals=rivals, build=(build[0], build[2]) if build else None
        )

    def _free(self, submission: Submission) -> Callable[[], Command]:
        language, path = submission.language, submission.path
        if path is None:
            words = list(submission.command)
        elif language in HOSTED:
            words = [*HOSTED[language], self._host(language), str(path)]
        else:
            words = [word.replace("{file}", str(path)) for word in WHOLE_KITS[language]]
        if path and not self._prefix:
            words[0] = find_program(language)
            if language == "java" and submission.helpers and (build := self._build(submission)):
                # Before Java 22, only javac takes several files.
                said = subprocess.run(
                    build[0], cwd=path.parent, capture_output=True, text=True, errors="replace"
                )
                if said.returncode:
                    raise CannotRun(said.stderr.partition("\n")[0])
                words = build[1]
        prefix = [word.replace("{folder}", str(path.parent if path else Path.cwd())) for word in self._prefix]
        # Through the submission, whose copy lasts as long as something refers to it.
        return lambda: Command(words, submission.path and submission.path.parent, prefix)
