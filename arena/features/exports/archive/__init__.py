"""A whole arena as one file: gzip around lines of JSON.

    {"format": "arena", "version": 2, "arena": "0.3.0", "migrations": {"bots": 6, ...}, "exported_at": "..."}
    {"table": "bots.bot", "columns": ["id", "name", ...], "rows": 2}
    [1, "ada", ...]
    [2, "bob", ...]
    ... further tables ...
    {"end": true}

Times are ISO 8601 and bytes are base64. `migrations` has the number of each app's last migration. An older file is
put through the later migrations, as an older database is, so a change to a model needs nothing here.
"""

FORMAT = "arena"
VERSION = 2
LINE_BYTES = 32 * 2**20
FILE_BYTES = 16 * 2**30
"""Unpacked: some two million matches."""
MIGRATIONS_OF_VERSION_1 = {
    **dict.fromkeys(["accounts", "classes", "discovery", "distributed", "joining", "organiser"], 1),
    **dict.fromkeys(["people", "results", "web"], 1),
    **dict.fromkeys(["events", "projector", "sparring", "tournaments"], 2),
    "bots": 5,
    "matches": 8,
}
"""Those of Arena 0.2.0. A file from 0.1.0 only lacks some of its tables and columns, which get their defaults."""
