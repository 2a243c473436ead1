"""Confines this process for good, with what Linux offers to any user: Landlock for files, and seccomp for the rest."""

import ctypes
import os
import struct
from collections.abc import Iterable
from errno import ENOSYS, EOPNOTSUPP, EPERM

CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
EXECUTE, WRITE_FILE, READ_FILE, READ_DIR, TRUNCATE = 1, 2, 4, 8, 1 << 14
RIGHTS_BY_VERSION = {1: 13, 2: 14, 3: 15, 4: 15}
MOST_RIGHTS = 16
VERSION_WITH_SCOPES, SOCKETS_AND_SIGNALS = 6, 3
SET_SECCOMP, SET_NO_NEW_PRIVS, FILTER_MODE, CAPABILITIES_VERSION = 22, 38, 2, 0x20080522

LOAD, AND, JUMP_IF_EQUAL, JUMP_IF_ABOVE, RETURN = 0x20, 0x54, 0x15, 0x25, 0x06
ALLOW, FAIL_WITH = 0x7FFF0000, 0x00050000
ARCHITECTURES = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}
NEWEST_CALL = 469

# Each system call has its numbers on those two processors, with 0 where it does not exist.
Calls = dict[str, tuple[int, int]]
# fmt: off
REFUSED: Calls = {
    "socket": (41, 198), "io_uring_setup": (425, 425),
    # Its process group is how all of a bot's processes are counted and stopped.
    "setsid": (112, 157), "setpgid": (109, 154), "unshare": (272, 97),
    # These reach what the user's other programs share.
    "shmget": (29, 194), "shmat": (30, 196), "shmctl": (31, 195), "mq_open": (240, 180), "mq_unlink": (241, 181),
    "msgget": (68, 186), "msgsnd": (69, 189), "msgrcv": (70, 188), "msgctl": (71, 187),
    "semget": (64, 190), "semop": (65, 193), "semctl": (66, 191), "semtimedop": (220, 192),
    "add_key": (248, 217), "request_key": (249, 218), "keyctl": (250, 219),
    "bpf": (321, 280), "perf_event_open": (298, 241), "syslog": (103, 116), "truncate": (76, 45),
}
# Programs have another way for these. One hides its flags from a filter, and one fills a disk at once.
MISSING: Calls = {"openat2": (437, 437)}
UNSUPPORTED: Calls = {"fallocate": (285, 47)}
# Landlock guards neither a file's attributes nor a process's priority. Ordinary code sets them, as in copying a file.
IGNORED: Calls = {
    "chmod": (90, 0), "fchmod": (91, 52), "fchmodat": (268, 53), "fchmodat2": (452, 452),
    "chown": (92, 0), "fchown": (93, 55), "lchown": (94, 0), "fchownat": (260, 54),
    "utime": (132, 0), "utimes": (235, 0), "futimesat": (261, 0), "utimensat": (280, 88),
    "setxattr": (188, 5), "lsetxattr": (189, 6), "fsetxattr": (190, 7), "setxattrat": (463, 463),
    "removexattr": (197, 14), "lremovexattr": (198, 15), "fremovexattr": (199, 16), "removexattrat": (466, 466),
    "file_setattr": (469, 469), "setpriority": (141, 140), "ioprio_set": (251, 30), "sched_setparam": (142, 118),
    "sched_setaffinity": (203, 122), "sched_setscheduler": (144, 119), "sched_setattr": (314, 274),
}
SIGNALS: Calls = {
    "kill": (62, 129), "tkill": (200, 130), "tgkill": (234, 131), "pidfd_send_signal": (424, 424),
    "rt_sigqueueinfo": (129, 138), "rt_tgsigqueueinfo": (297, 240),
}
BY_ARGUMENT: Calls = {
    "socketpair": (53, 199), "prlimit64": (302, 261), "open": (2, 0), "openat": (257, 56),
    "fcntl": (72, 25), "ioctl": (16, 29),
}
# fmt: on
DATAGRAMS, SET_OWNER_BY_FCNTL, SET_OWNER_BY_IOCTL = 2, (8, 15), (0x8901, 0x8902)

libc = ctypes.CDLL(None, use_errno=True)


def confine(readable: Iterable[str], writable: Iterable[str]) -> None:
    """Raises `OSError`."""
    version = landlock_version()
    _call(libc.prctl, SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    # Root keeps its files, and loses its powers.
    _call(libc.capset, struct.pack("Ii", CAPABILITIES_VERSION, 0), bytes(24))
    _restrict_files(version, readable, writable)
    code = _filter(has_scopes=version >= VERSION_WITH_SCOPES)
    program = ctypes.create_string_buffer(b"".join(code))
    _call(libc.prctl, SET_SECCOMP, FILTER_MODE, struct.pack("HP", len(code), ctypes.addressof(program)), 0, 0)


def landlock_version() -> int:
    if os.uname().machine not in ARCHITECTURES or struct.calcsize("P") != 8:
        raise OSError("It needs a 64-bit Intel, AMD or Arm processor.")
    try:
        return _call(libc.syscall, CREATE_RULESET, 0, 0, 1)
    except OSError:
        raise OSError("This kernel has no Landlock, which came with Linux 5.13.") from None


def _restrict_files(version: int, readable: Iterable[str], writable: Iterable[str]) -> None:
    everything = (1 << RIGHTS_BY_VERSION.get(version, MOST_RIGHTS)) - 1
    handled = struct.pack("3Q", everything, 0, SOCKETS_AND_SIGNALS * (version >= VERSION_WITH_SCOPES))
    ruleset = _call(libc.syscall, CREATE_RULESET, handled, len(handled), 0)
    for paths, rights in (readable, EXECUTE | READ_FILE | READ_DIR), (writable, everything):
        for path in paths:
            possible = everything if os.path.isdir(path) else EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE
            rule = struct.pack("=Qi", rights & possible, os.open(path, os.O_PATH))
            _call(libc.syscall, ADD_RULE, ruleset, 1, rule, 0)
    _call(libc.syscall, RESTRICT_SELF, ruleset, 0)


def _filter(*, has_scopes: bool) -> list[bytes]:
    """A program in classic BPF, which the kernel runs on each system call's number and arguments."""
    machine, calls = os.uname().machine, REFUSED | MISSING | UNSUPPORTED | IGNORED | SIGNALS | BY_ARGUMENT
    code = [
        _op(LOAD, 4),
        _op(JUMP_IF_EQUAL, ARCHITECTURES[machine], 1),
        _op(RETURN, FAIL_WITH | ENOSYS),
    ]
    code += [_op(LOAD, 0), _op(JUMP_IF_ABOVE, NEWEST_CALL, 0, 1), _op(RETURN, FAIL_WITH | ENOSYS)]

    def add(name: str, body: list[bytes]) -> None:
        if number := calls[name][machine == "aarch64"]:
            code.extend([_op(JUMP_IF_EQUAL, number, 0, len(body)), *body])

    def by_argument(
        name: str, position: int, values: tuple[int, ...], *, allow: bool, mask: int = -1
    ) -> None:
        verdicts = [_op(RETURN, FAIL_WITH | EPERM), _op(RETURN, ALLOW)]
        tests = [_op(JUMP_IF_EQUAL, value, len(values) - at) for at, value in enumerate(values)]
        add(name, [_op(LOAD, 16 + 8 * position), _op(AND, mask), *tests, *verdicts[:: 1 if allow else -1]])

    for names, error in (REFUSED, EPERM), (MISSING, ENOSYS), (UNSUPPORTED, EOPNOTSUPP), (IGNORED, 0):
        for name in names:
            add(name, [_op(RETURN, FAIL_WITH | error)])
    # A pair of datagram sockets could still send to any socket that has a path.
    by_argument("socketpair", 1, (DATAGRAMS,), allow=False, mask=DATAGRAMS)
    by_argument("prlimit64", 0, (0,), allow=True)
    # Before Linux 6.2, opening a file to read it could also empty it.
    for name, position in ("open", 1), ("openat", 2):
        by_argument(name, position, (os.O_TRUNC,), allow=False, mask=os.O_TRUNC | os.O_WRONLY | os.O_RDWR)
    if not has_scopes:
        # Before Linux 6.12, Landlock lets signals through. A file's owner is sent them too.
        for name in SIGNALS:
            by_argument(name, 0, () if name == "pidfd_send_signal" else (0, os.getpid()), allow=True)
        by_argument("fcntl", 1, SET_OWNER_BY_FCNTL, allow=False)
        by_argument("ioctl", 1, SET_OWNER_BY_IOCTL, allow=False)
    return [*code, _op(RETURN, ALLOW)]


def _op(operation: int, value: int, skip_if_true: int = 0, skip_if_false: int = 0) -> bytes:
    return struct.pack("HBBI", operation, skip_if_true, skip_if_false, value & 0xFFFFFFFF)


def _call(function: "ctypes._NamedFuncPointer", *arguments: int | bytes) -> int:
    result: int = function(*(ctypes.c_long(it) if isinstance(it, int) else it for it in arguments))
    if result < 0:
        raise OSError(f"The kernel refused to confine it: {os.strerror(ctypes.get_errno())}.")
    return result
