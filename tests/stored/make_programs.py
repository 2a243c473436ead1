"""Stores the programs that a release gives its users: its kits, and the example game from its guide.

    python -m tests.stored.make_programs NAME BUILT_CHECKOUT_OF_THE_RELEASE

Add a set whenever a release changes them. Never make an existing one again.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ARENA, TOKEN = "arena.invalid:3100", "stored-token"
LANGUAGES = ["python", "javascript", "ruby", "go", "java", "csharp", "softwire"]
KITS = [
    *(("dynamite", kit, "listens") for kit in LANGUAGES),
    *(("dynamite", kit, "connects") for kit in LANGUAGES),
    ("attrition", "python", "listens"),
    ("attrition", "python", "connects"),
    # It reads messages with patterns of its own, having no JSON library.
    ("attrition", "java", "connects"),
    ("four", "python", "connects"),
    ("dilemma", "javascript", "listens"),
]


def write_kits(checkout, target, home):
    for game, kit, way in KITS:
        folder = target / f"{game} {kit} {way}"
        command = [checkout / ".venv/bin/arena", "new", game, "-l", kit, "--name", "stored", "-o", folder]
        command += ["--connect", ARENA, "--token", TOKEN] * (way == "connects")
        said = subprocess.check_output(command, env=os.environ | {"ARENA_HOME": home}, text=True)
        (folder / "command").write_text(re.search(r"^    (.+)", said, re.M)[1])


def write_example_game(checkout, target):
    guide = (checkout / "docs/new-game.md").read_text(encoding="utf-8")
    (target / "undercut").mkdir(parents=True)
    files = re.findall(r"^`(\S+)`:\n\n```\w+\n(.*?)^```", guide, re.M | re.S)
    for name, text in [*files, ("undercut/__init__.py", "")]:
        (target / name).write_text(text, encoding="utf-8")


def main(name, checkout):
    target = Path(__file__).with_name(f"{name}-programs")
    target.mkdir()
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as home:
        write_kits(Path(checkout), Path(folder, "kits"), home)
        write_example_game(Path(checkout), Path(folder, "game"))
        shutil.make_archive(target / "programs", "zip", folder)


if __name__ == "__main__":
    main(*sys.argv[1:])
