"""Keeps the machine from going to sleep for being idle. Closing its lid still puts it to sleep."""

from contextlib import AbstractContextManager


def kept_awake() -> AbstractContextManager[object]:
    # Imported late, since most commands never need it.
    from wakepy import keep

    # A machine without a desktop has nothing to ask, and does not sleep by itself either.
    return keep.running(on_fail="pass")
