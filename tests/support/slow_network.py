"""A network with real delay, jitter and packet loss, for a process in a network namespace of its own. Linux only.

Whatever is sent to an address in `FAR_ENDS` goes into a TUN device. The relay holds each packet back or drops it, swaps
its two addresses, and hands it back. So a client that connects to one of `FAR_ENDS` reaches a server that listens on
`NEAR_END`, which sees it come from that far end, and TCP deals with the delay and the losses as it would on Wi-Fi.
"""

import fcntl
import heapq
import itertools
import multiprocessing
import os
import random
import select
import socket
import struct
import subprocess
import time
from contextlib import contextmanager, suppress

import psutil

IN_A_NAMESPACE = ["unshare", "--net", "--map-root-user"]
NEAR_END = "10.77.0.1"
FAR_ENDS = [f"10.77.0.{number}" for number in range(2, 255)]
TUNSETIFF, IFF_TUN, IFF_NO_PI = 0x400454CA, 0x1, 0x1000


@contextmanager
def slow_network(round_trip, jitter=0.0, loss=0.0):
    """Each packet takes half the round trip, give or take the fraction `jitter`, and is lost with the chance `loss`."""
    interfaces = {name for _, name in socket.if_nameindex() if psutil.net_if_stats()[name].isup}
    assert interfaces <= {"lo"}, f"Run this under {' '.join(IN_A_NAMESPACE)}."
    device = os.open("/dev/net/tun", os.O_RDWR | os.O_NONBLOCK)
    fcntl.ioctl(device, TUNSETIFF, struct.pack("16sH22x", b"slow0", IFF_TUN | IFF_NO_PI))
    for words in (
        "link set lo up",
        f"addr add {NEAR_END}/24 dev slow0",
        "link set slow0 txqueuelen 10000 up",
    ):
        subprocess.run(["ip", *words.split()], check=True)
    relay = multiprocessing.get_context("fork").Process(
        target=_relay, args=(device, round_trip / 2, jitter, loss)
    )
    relay.start()
    try:
        yield
    finally:
        relay.kill()
        relay.join()
        os.close(device)


def _relay(device, delay, jitter, loss):
    dice, numbers, held, last_due = random.Random(1), itertools.count(), [], {}
    while True:
        select.select([device], [], [], max(held[0][0] - time.monotonic(), 0) if held else None)
        now = time.monotonic()
        with suppress(BlockingIOError):
            while packet := os.read(device, 2048):
                if packet[0] >> 4 == 4 and dice.random() >= loss:
                    # Wi-Fi keeps the order of each connection's packets. Swapping addresses changes no checksum.
                    flow, due = packet[12:24], now + delay * dice.uniform(1 - jitter, 1 + jitter)
                    last_due[flow] = due = max(due, last_due.get(flow, 0))
                    swapped = packet[:12] + packet[16:20] + packet[12:16] + packet[20:]
                    heapq.heappush(held, (due, next(numbers), swapped))
        while held and held[0][0] <= now:
            os.write(device, heapq.heappop(held)[2])
