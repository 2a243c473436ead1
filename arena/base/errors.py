"""Refusals by cause. Pages and the API answer with their status; commands print them and exit with 2."""

from games.errors import Refusal


class NotSignedIn(Refusal):
    status = 401


class Forbidden(Refusal):
    status = 403


class NotFound(Refusal):
    status = 404


class Conflict(Refusal):
    status = 409


class TooMany(Refusal):
    status = 429


class Unavailable(Refusal):
    status = 503
