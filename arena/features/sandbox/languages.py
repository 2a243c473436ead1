"""Where each language is installed, and the commands that compile and run a bot in it."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from arena.features.sandbox.children import users_environment
from arena.features.submissions.submission import Submission, read_code
from games.errors import Refusal

# The host comes as an argument and not as a file, so that a container need show nothing but the bot's own folder.
HOSTED = {
    "python": ["python3", "-c"],
    "javascript": ["node", "--input-type=module", "-e"],
    "ruby": ["ruby", "-e"],
}
WHOLE_KITS = {
    "go": ["go", "run", "{file}", "--stdio"],
    "java": ["java", "{file}", "--stdio"],
    "csharp": ["dotnet", "run", "{file}", "--disable-build-servers", "--", "--stdio"],
}
# What is on the PATH may be a version manager's script, so each language is asked where it really is.
ASK_WHERE = {
    "python": [
        "-c",
        "import site, sys; print(sys.executable, sys.base_prefix + '/bin/python3', *site.getsitepackages(),"
        " site.getusersitepackages(), sep='\\n')",
    ],
    "javascript": ["-p", "process.execPath"],
    "ruby": ["-e", "puts RbConfig.ruby, Gem.path"],
    "go": ["env", "GOROOT"],
    "java": ["-XshowSettings:properties", "-version"],
    "csharp": ["--list-sdks"],
}
SMALL_JVM = ["-Xmx700m", "-XX:+UseSerialGC", "-XX:-UsePerfData"]
IMPLICIT_USINGS = ("", ".IO", ".Linq", ".Collections.Generic", ".Net.Http", ".Threading", ".Threading.Tasks")
IS_NO_HELPER = re.compile(r'"--stdio"|org\.junit|"testing"|using (?:Xunit|NUnit)')


class Commands(NamedTuple):
    run: list[str]
    build: Sequence[str] = ()
    """Compiles it into the folder `output`. Both start in the bot's own folder."""
    output: str = ""


def find_program(language: str) -> str:
    name, path = (HOSTED | WHOLE_KITS)[language][0], users_environment().get("PATH")
    if language == "python":
        # The author's own Python has their packages. Ours is for a machine that has no other.
        return shutil.which("py" if os.name == "nt" else name, path=path) or sys.executable
    if found := shutil.which(name, path=path):
        return found
    raise Refusal(f"It needs {name}, which is not installed.")


@cache
def installation(language: str) -> tuple[Path, list[Path]]:
    """The language's program, and all that it must be able to read."""
    # In an empty folder, or a file named like a library would run here, outside the sandbox.
    with tempfile.TemporaryDirectory() as empty:
        words = [find_program(language), *ASK_WHERE[language]]
        said = subprocess.run(words, capture_output=True, text=True, cwd=empty, env=users_environment())
    found = re.findall(r"java\.home = (.+)", said.stderr) if language == "java" else said.stdout.splitlines()
    if said.returncode or not found:
        raise Refusal(f"{words[0]} does not work here. {said.stderr[-200:]}")
    first, *others = map(Path, found)
    if language == "csharp":
        root = Path(found[-1].partition("[")[2].rstrip("]")).parent
        # conda keeps its libraries one folder up.
        return root / "dotnet", [root, *[root.parent] * (root.parent.name == "lib")]
    if language in WHOLE_KITS:
        return first / "bin" / language, [first, *parts_of(first / "bin" / language)]
    programs = [first, first.resolve(), *others[:1] * (language == "python")]
    return first, [*others, *(part for program in programs for part in parts_of(program))]


def parts_of(program: Path) -> list[Path]:
    """Not the whole folder above `bin`, which may be a home or a project."""
    parts = ("bin", "lib", "lib64", "pyvenv.cfg", "Python", "Resources")
    return [program, *(program.parent.parent / part for part in parts if program.parent.name == "bin")]


def compiled(submission: Submission, workspace: Path) -> Commands:
    """For a whole kit."""
    assert submission.path
    bot, program = submission.path, installation(submission.language)[0]
    output = tempfile.mkdtemp(dir=workspace)
    helpers = [it for it in submission.helpers if it.suffix == bot.suffix]
    helpers = [it for it in helpers if not IS_NO_HELPER.search(read_code(it))]
    # Each begins with a dot, so that no name is taken for an option.
    files = [os.path.join(".", os.path.relpath(file, bot.parent)) for file in (bot, *helpers)]
    if submission.language == "go":
        package = [file for file in files if os.path.dirname(file) == "."]
        build = [str(program), "build", "-p=4", f"-o={output}/bot", *package]
        return Commands([f"{output}/bot", "--stdio"], build, output)
    if submission.language == "java":
        package = re.findall(r"(?m)^[ \t]*package +([\w.]+)", submission.source())[:1]
        main = re.findall(r"(?m)^(?:public +|final +)*class +(\w+)", submission.source())
        main_class = ".".join([*package, bot.stem if bot.stem in main or not main else main[0]])
        options = [*(f"-J{it}" for it in SMALL_JVM), "-proc:none", "-encoding", "UTF-8", "-d", output]
        run = [str(program), *SMALL_JVM, "-cp", output, main_class, "--stdio"]
        return Commands(run, [str(program.with_name("javac")), *options, *files], output)
    return _csharp(program, files, Path(output))


def _csharp(dotnet: Path, files: list[str], output: Path) -> Commands:
    """With the compiler alone: `dotnet run` needs sockets, and runs whatever build steps a file asks for."""
    compiler = _newest(dotnet.parent, "sdk/*") / "Roslyn" / "bincore" / "csc.dll"
    libraries = _newest(dotnet.parent, "packs/Microsoft.NETCore.App.Ref/*")
    framework = {"name": "Microsoft.NETCore.App", "version": libraries.name}
    (output / "bot.runtimeconfig.json").write_text(json.dumps({"runtimeOptions": {"framework": framework}}))
    (output / "usings.cs").write_text("".join(f"global using System{it};" for it in IMPLICIT_USINGS))
    (output / "libraries.rsp").write_text("".join(f'-r:"{it}"\n' for it in libraries.glob("ref/*/*.dll")))
    options = ["-nologo", "-warn:0", "-optimize", "-debug:embedded", "-features:FileBasedProgram"]
    inputs = [f"@{output}/libraries.rsp", f"{output}/usings.cs", *files]
    build = [str(dotnet), str(compiler), *options, f"-out:{output}/bot.dll", *inputs]
    return Commands([str(dotnet), f"{output}/bot.dll", "--stdio"], build, str(output))


def _newest(folder: Path, pattern: str) -> Path:
    if found := list(folder.glob(pattern)):
        return max(found, key=lambda it: [int(number) for number in re.findall(r"\d+", it.name)])
    raise Refusal(f"The .NET SDK in {folder} has no {pattern[:-2]}.")
