"""What every request body has in common."""

from ninja import Schema
from pydantic import ConfigDict


class Body(Schema):
    """A misspelt key is an error, not a silent default."""

    model_config = ConfigDict(extra="forbid")
