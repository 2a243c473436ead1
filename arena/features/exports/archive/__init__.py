"""A whole arena as one file: gzip around lines of JSON.

    {"format": "arena", "version": 1, "exported_at": "..."}
    {"table": "bots.bot", "columns": ["id", "name", ...], "rows": 2}
    [1, "ada", ...]
    [2, "bob", ...]
    ... further tables ...
    {"end": true}

Times are ISO 8601 and bytes are base64. A reader gives a column that the file lacks its default, so adding a table
or a column needs no new version. Renaming, removing or redefining one does, with a step that upgrades the old.
"""

FORMAT = "arena"
VERSION = 1
LINE_BYTES = 32 * 2**20
FILE_BYTES = 16 * 2**30
"""Unpacked: some two million matches."""
