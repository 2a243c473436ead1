import time

import psutil


def wait_for(condition, seconds=60):
    """Returns the condition's value as soon as it is true."""
    began = time.monotonic()
    while not (value := condition()):
        waited = time.monotonic() - began
        assert waited < seconds, f"Still not so after {seconds} s"
        # Most conditions ask a server, and asking fifty times a second would take a third of a core from it.
        time.sleep(min(0.02 + waited / 4, 0.2))
    return value


def is_gone(process):
    """An orphan stays a zombie where nothing reaps it, as in a container."""
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
