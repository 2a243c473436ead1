import time

import psutil


def wait_for(condition, seconds=60):
    """Returns the condition's value as soon as it is true."""
    give_up = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < give_up, f"Still not so after {seconds} s"
        time.sleep(0.02)
    return value


def is_gone(process):
    """An orphan stays a zombie where nothing reaps it, as in a container."""
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
