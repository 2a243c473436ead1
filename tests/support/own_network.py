"""A network namespace for one test, in which it can make adapters and use LAN addresses. Linux and root only."""

import ctypes
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest

CLONE_NEWNET = 0x40000000


def ip(words):
    subprocess.run(["ip", *words.split()], check=True)


def add_adapter(name, address, *, up=True, hardware=None):
    """Its cable ends in an adapter without an address. It is up only while that end is."""
    ip(f"link add {name} {f'address {hardware}' if hardware else ''} type veth peer name end-{name}")
    ip(f"address add {address}/24 dev {name}")
    ip(f"link set {name} up")
    if up:
        ip(f"link set end-{name} up")


@contextmanager
def own_network():
    """Moves this thread, and the programs that it starts, to a network that has only loopback."""
    if sys.platform != "linux" or not shutil.which("ip"):
        pytest.skip("Network namespaces need Linux and iproute2")
    libc = ctypes.CDLL(None)
    with open("/proc/thread-self/ns/net") as outside:
        if libc.unshare(CLONE_NEWNET):
            pytest.skip("Only root can make a network namespace")
        try:
            ip("link set lo up")
            yield
        finally:
            assert libc.setns(outside.fileno(), CLONE_NEWNET) == 0
