"""Starts the processes of bots, and keeps other people's code away from files, the network and each other."""

from enum import StrEnum


class Sandboxing(StrEnum):
    """Whose code is sandboxed. Each stands where the prefix of `--run-with` otherwise does."""

    OTHERS = ""
    ALL = "--sandbox"
    NONE = "--trust"
