"""What a Dynamite match at the default settings adds to the database, with its replay, rows and indexes."""

from tests.benchmarks.harness import Figure, fresh_arena
from tests.benchmarks.tournaments import watched_round_robin
from tests.support.bots import bot_process
from tests.support.server import SCRIPTS

USED_BYTES = """
from django.db import connection
pragmas = "pragma_page_count, pragma_freelist_count, pragma_page_size"
print(*connection.cursor().execute(f"SELECT (page_count - freelist_count) * page_size FROM {pragmas}").fetchone())
"""


def measure():
    champion = (SCRIPTS / "arena", "bot", "dynamite", "champion", "--host", "127.0.0.1", "--port", 0)
    with (
        fresh_arena(DATABASE_URL="") as arena,
        bot_process(*champion) as one,
        bot_process(*champion) as other,
    ):
        before = int(arena.python(USED_BYTES))
        matches = watched_round_robin(arena, "dynamite", [one, other], {}, {"repeats": 20})["matches"]
        grown = int(arena.python(USED_BYTES)) - before
    rounds = sum(match["rounds_played"] for match in matches) / len(matches)
    work = f"two champions over HTTP, {rounds:,.0f} rounds a match"
    yield Figure(work, grown / len(matches) / 1000, "KB a match", at_most=10)
