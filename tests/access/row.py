"""A row of the table of routes: a request that would succeed, and who may make it."""

from typing import NamedTuple

NOBODY = frozenset()
ORGANISER = frozenset({"organiser"})
ONLY_THE_OWNER = frozenset({"owner"})
OWNER = ONLY_THE_OWNER | ORGANISER
ANYONE = OWNER | {"guest", "other owner"}


class Row(NamedTuple):
    request: str
    allowed: frozenset
    body: dict | None = None
    then: int | None = None
    """The status for those who are allowed, where it is no success."""
    needs_no_token: bool = False
    """It is how a program gets one."""
    uncovers: str = ""
    """What stops being a secret by it."""
    signs_in: bool = False
    """It is a link that stores a session."""


def rows(allowed, *requests):
    return [Row(request, allowed) for request in requests]
