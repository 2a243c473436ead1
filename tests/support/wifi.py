"""A room's Wi-Fi, made of network namespaces: one for the arena and one for each laptop, with real packets between.

Each machine has a TUN device, and a thread carries the packets among them, late or not at all. Nothing leads outside.
"""

import ctypes
import fcntl
import os
import select
import struct
import subprocess
import threading
import time
from collections import deque
from contextlib import ExitStack, contextmanager

import pytest

CLONE_NEWNET = 0x40000000
TUNSETIFF, IFF_TUN, IFF_NO_PI = 0x400454CA, 0x0001, 0x1000
_libc = ctypes.CDLL(None, use_errno=True)


def _this_namespace():
    return os.open("/proc/thread-self/ns/net", os.O_RDONLY)


def _ip(*words):
    subprocess.run(["ip", *words], check=True)


class Machine:
    def __init__(self, number):
        self.address = f"192.0.2.{number}"
        self.connected = True
        """While it is not, its packets vanish, but it keeps its address."""
        outside = _this_namespace()
        try:
            if _libc.unshare(CLONE_NEWNET):
                pytest.skip("Only root can make a network namespace")
            self._namespace = _this_namespace()
            self.device = os.open("/dev/net/tun", os.O_RDWR)
            fcntl.ioctl(self.device, TUNSETIFF, struct.pack("16sH", b"wlan0", IFF_TUN | IFF_NO_PI))
            _ip("link", "set", "lo", "up")
            _ip("link", "set", "wlan0", "up")
            self.get_address()
        finally:
            _libc.setns(outside, CLONE_NEWNET)
            os.close(outside)

    @contextmanager
    def at_its_keyboard(self):
        """The sockets, threads and processes that this thread makes meanwhile are this machine's."""
        outside = _this_namespace()
        assert not _libc.setns(self._namespace, CLONE_NEWNET)
        try:
            yield
        finally:
            _libc.setns(outside, CLONE_NEWNET)
            os.close(outside)

    def get_address(self):
        with self.at_its_keyboard():
            _ip("address", "add", f"{self.address}/24", "dev", "wlan0")

    def lose_address(self):
        with self.at_its_keyboard():
            _ip("address", "flush", "dev", "wlan0")

    def close(self):
        os.close(self.device)
        os.close(self._namespace)


class Wifi(ExitStack):
    """Inside `with`, the test runs on the arena's machine, `host`."""

    def __init__(self, laptops, round_trip=0.03):
        super().__init__()
        self._delay, self._closing = round_trip / 2, False
        self.host, *self.laptops = self._machines = [Machine(number + 1) for number in range(laptops + 1)]

    def __enter__(self):
        for machine in self._machines:
            self.callback(machine.close)
        carrier = threading.Thread(target=self._carry)
        carrier.start()
        self.callback(carrier.join)
        self.callback(setattr, self, "_closing", True)
        self.enter_context(self.host.at_its_keyboard())
        return self

    def _carry(self):
        by_device = {machine.device: machine for machine in self._machines}
        by_address = dict(enumerate(self._machines, 1))
        in_the_air = deque()
        poller = select.poll()
        for device in by_device:
            poller.register(device, select.POLLIN)
        while not self._closing:
            wait = max(in_the_air[0][0] - time.monotonic(), 0) if in_the_air else 0.1
            for device, _ in poller.poll(wait * 1000):
                packet = os.read(device, 65536)
                receiver = packet[0] >> 4 == 4 and by_address.get(packet[19])
                if receiver and receiver.connected and by_device[device].connected:
                    in_the_air.append((time.monotonic() + self._delay, receiver, packet))
            while in_the_air and in_the_air[0][0] <= time.monotonic():
                _, receiver, packet = in_the_air.popleft()
                os.write(receiver.device, packet)
