"""`python -m arena.features.kits.running GAME FILE` plays a file on the standard streams, for `games.play`."""

import subprocess
import sys
from pathlib import Path

from arena.features.kits.writing import write_host
from arena.features.sandbox.languages import HOSTED, WHOLE_KITS, find_program
from arena.features.submissions.submission import LANGUAGES
from games.errors import Refusal, unknown
from games.registry import get_game


def command_for(game: str, file: Path) -> list[str]:
    if not (language := LANGUAGES.get(file.suffix.lower())):
        raise unknown("kind of file", file.suffix, LANGUAGES)
    _, *words = (HOSTED | WHOLE_KITS)[language]
    host = [write_host(language, get_game(game)), str(file)] if language in HOSTED else []
    return [find_program(language), *(word.format(file=file) for word in words), *host]


if __name__ == "__main__":
    try:
        sys.exit(subprocess.call(command_for(sys.argv[1], Path(sys.argv[2]))))
    except Refusal as error:
        sys.exit(str(error))
