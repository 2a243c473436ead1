"""Makes a program a bot that the command's own worker can seat."""

import math
import secrets
from functools import partial

from arena.core.bots.models import Bot, Kind
from arena.features.files.line import FileLine
from arena.features.files.programs import CORES, Program
from arena.features.sandbox.languages import WHOLE_KITS
from arena.play.workers.seating import file_lines

# More than the cores, so that bots think while the referee scores, and matches are stored a few at a time.
MATCHES_AT_ONCE = min(2 * CORES + 12, 32)


def enrol(program: Program) -> Bot:
    """A row for this run alone. It names no file, and only this process knows how to seat it."""
    # A compiler takes seconds to start each copy.
    most = CORES if program.submission.language in WHOLE_KITS else MATCHES_AT_ONCE
    # In a large field each bot's share keeps the machine busy, and more would only start more processes.
    most = min(most, math.ceil(2 * MATCHES_AT_ONCE / len(program.programs.all)))
    bot = Bot.objects.create(
        name=program.submission.name,
        game=program.game.slug,
        kind=Kind.FILE,
        key=f"file:{secrets.token_hex(8)}:{program.code_hash}",
        capacity=1 if program.plays_one_match else most,
        unlisted=True,
    )
    file_lines[bot.pk] = partial(FileLine, program)
    return bot
