"""A process that has imported the libraries and games, but nothing of `arena`, and forks a copy to run each command.

Importing them is most of what a command costs. `processes.py` starts this and talks to it.
"""

import contextlib
import ctypes
import fcntl
import gc
import json
import multiprocessing.util
import os
import runpy
import signal
import socket
import sys
from importlib import import_module

LIBRARIES = """
argparse asgiref.sync autobahn.twisted.websocket certifi channels.routing filelock markdown_it
multiprocessing.popen_spawn_posix numpy orjson platformdirs psutil pycurl pydantic.fields pydantic.main pyjson5
pydantic.json_schema pydantic.type_adapter regex requests rich.console rich.table segno twisted.internet.asyncioreactor
twisted.internet.endpoints twisted.web.http websockets.asyncio.client django.contrib.admin django.core.handlers.asgi
django.core.management django.db.backends.sqlite3.base django.db.migrations django.template.defaulttags django.test
django.db.models.sql.compiler games.competition.formats.registry games.registry
"""
CLONE_NEWNET = 0x40000000
WORKER_FLAG = "--multiprocessing-fork"


def next_request(channel):
    """With the descriptors that came with it. Exits when the other end has gone."""
    message, descriptors, _, _ = socket.recv_fds(channel, 1 << 20, 32)
    reap_children()
    if not message:
        os._exit(0)
    return json.loads(message), descriptors


def reap_children():
    with contextlib.suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


def serve(channel):
    """Returns only in a fork, with the request that it is to run."""
    while True:
        request, descriptors = next_request(channel)
        if not os.fork():
            break
        for descriptor in descriptors:
            os.close(descriptor)
    channel.close()
    reports, network, *streams = descriptors
    if child := os.fork():
        os.write(reports, b"%d\n" % child)
        os.write(reports, b"%d\n" % os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
        os._exit(0)
    if not os.path.samestat(os.fstat(network), os.stat("/proc/self/ns/net")):
        assert not ctypes.CDLL(None).setns(network, CLONE_NEWNET)
    os.close(reports)
    os.close(network)
    renumber(streams, [1, 2])
    signal.signal(signal.SIGINT, signal.default_int_handler)
    os.chdir(request["folder"])
    os.environ.clear()
    os.environ.update(request["environment"])
    return request


def renumber(descriptors, numbers):
    out_of_the_way = [fcntl.fcntl(it, fcntl.F_DUPFD, max(numbers) + 1) for it in descriptors]
    for descriptor in descriptors:
        os.close(descriptor)
    for descriptor, number in zip(out_of_the_way, numbers, strict=True):
        os.dup2(descriptor, number)
        os.close(descriptor)


def fork_workers(count):
    """Forks them now, while there is no thread or connection, for multiprocessing to use in place of new Pythons.

    Returns a worker's command in each of them. One that replaces a dead worker is started as usual.
    """
    spare, spawn = [], multiprocessing.util.spawnv_passfds
    for _ in range(count):
        ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        if not (child := os.fork()):
            for channel in (ours, *(channel for _, channel in spare)):
                channel.close()
            with theirs:
                (words, numbers), descriptors = next_request(theirs)
            renumber(descriptors, numbers)
            return words[words.index("-c") :]
        theirs.close()
        spare.append((child, ours))

    def use_a_spare(path, words, descriptors):
        if not spare or WORKER_FLAG not in words:
            return spawn(path, words, descriptors)
        child, channel = spare.pop()
        with channel:
            socket.send_fds(channel, [json.dumps([words[1:], descriptors]).encode()], descriptors)
        return child

    multiprocessing.util.spawnv_passfds = use_a_spare
    return None


def run(words):
    """As `python WORDS` would."""
    if words[0] == "-c":
        sys.argv, sys.path[0] = ["-c", *words[2:]], ""
        exec(words[1], {"__name__": "__main__"})
    else:
        sys.argv, sys.path[0] = words, os.path.dirname(words[0])
        runpy.run_path(words[0], run_name="__main__")


if __name__ == "__main__":
    # This folder's modules must not hide any others.
    sys.path[0] = os.path.dirname(sys.executable)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.disable()
    for name in LIBRARIES.split():
        import_module(name)
    import_module("games.registry").all_games()
    gc.freeze()
    gc.enable()
    request = serve(socket.socket(fileno=int(sys.argv[1])))
    run(fork_workers(request["workers"]) or request["words"])
