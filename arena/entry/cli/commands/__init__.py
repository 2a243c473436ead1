"""One module a command, each with `describe(parser)` and `run(args)`. Its docstring is its help.

Django is set up before a command is imported, and the database is ready before it runs.
"""

WITH_PAGES = ("serve", "export", "import", "grade", "publish", "replay")
"""These get the whole site's settings, which take longer to load. So does any command with `--html`."""

WITHOUT_DATABASE = ("bot", "check", "check-game", "connect", "host", "new", "new-game", "submit")
"""Django is not set up for these: they need no database, or only now and then."""
