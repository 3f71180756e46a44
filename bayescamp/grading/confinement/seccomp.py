"""seccomp: refuse the system calls that reach beyond the process and that Landlock does not cover."""

import ctypes
import errno
import platform
import socket
import struct

from bayescamp.grading.confinement.linux import prctl

# Each call's number on x86-64 and on AArch64, which lacks some old ones.
_ARCHITECTURES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
# fmt: off
_REFUSED = {
    # connections
    "socket": (41, 198), "connect": (42, 203), "io_uring_setup": (425, 425),
    # changes to a file that need no open for writing
    "chmod": (90, None), "fchmod": (91, 52), "fchmodat": (268, 53), "fchmodat2": (452, 452), "truncate": (76, 45),
    "chown": (92, None), "fchown": (93, 55), "lchown": (94, None), "fchownat": (260, 54),
    "utime": (132, None), "utimes": (235, None), "futimesat": (261, None), "utimensat": (280, 88),
    "setxattr": (188, 5), "lsetxattr": (189, 6), "fsetxattr": (190, 7), "setxattrat": (463, 463),
    "removexattr": (197, 14), "lremovexattr": (198, 15), "fremovexattr": (199, 16), "removexattrat": (466, 466),
    "file_setattr": (469, 469),
    # other processes
    "ptrace": (101, 117), "process_vm_readv": (310, 270), "process_vm_writev": (311, 271), "pidfd_getfd": (438, 438),
    "setpriority": (141, 140), "ioprio_set": (251, 30), "sched_setparam": (142, 118), "sched_setattr": (314, 274),
    "sched_setscheduler": (144, 119), "sched_setaffinity": (203, 122),
    # state that is shared, or that outlives the job
    "shmget": (29, 194), "shmat": (30, 196), "shmctl": (31, 195), "semget": (64, 190), "semop": (65, 193),
    "semctl": (66, 191), "msgget": (68, 186), "msgsnd": (69, 189), "msgrcv": (70, 188), "msgctl": (71, 187),
    "mq_open": (240, 180), "add_key": (248, 217), "request_key": (249, 218), "keyctl": (250, 219),
    "unshare": (272, 97), "setns": (308, 268), "bpf": (321, 280), "perf_event_open": (298, 241),
}
# fmt: on
# These report success and do nothing, so every descendant stays in the process group that is killed with the job.
_IGNORED = {"setsid": (112, 157), "setpgid": (109, 154)}
_PRLIMIT, _SOCKETPAIR = (302, 261), (53, 199)

_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_NUMBER, _ARCHITECTURE, _ARGUMENTS = 0, 4, 16
_ALLOW, _SUCCEED = 0x7FFF0000, 0x00050000
_REFUSE = _SUCCEED | errno.EPERM
_X32_CALLS = 0x40000000
_PR_SET_SECCOMP, _MODE_FILTER = 22, 2


def _step(code: int, value: int, skip_if_true: int = 0, skip_if_false: int = 0) -> bytes:
    return struct.pack("HBBI", code, skip_if_true, skip_if_false, value)


def _only_with(number: int, argument: int, mask: int, value: int) -> list[bytes]:
    """Allow a call only where one masked argument has this value."""
    test = [_step(_LOAD, _ARGUMENTS + 8 * argument), _step(_AND, mask), _step(_IF_EQUAL, value, 0, 1)]
    return [_step(_IF_EQUAL, number, 0, 5), *test, _step(_RETURN, _ALLOW), _step(_RETURN, _REFUSE)]


def _program(column: int, architecture: int) -> list[bytes]:
    steps = [_step(_LOAD, _ARCHITECTURE), _step(_IF_EQUAL, architecture, 1, 0), _step(_RETURN, _REFUSE)]
    steps += [_step(_LOAD, _NUMBER), _step(_IF_AT_LEAST, _X32_CALLS, 0, 1), _step(_RETURN, _REFUSE)]
    for calls, result in ((_REFUSED, _REFUSE), (_IGNORED, _SUCCEED)):
        for numbers in calls.values():
            if (number := numbers[column]) is not None:
                steps += [_step(_IF_EQUAL, number, 0, 1), _step(_RETURN, result)]
    steps += _only_with(_PRLIMIT[column], 0, 0xFFFFFFFF, 0)  # its own limits
    steps += _only_with(_SOCKETPAIR[column], 1, 0xF, socket.SOCK_STREAM)  # for asyncio; a datagram could go anywhere
    return [*steps, _step(_RETURN, _ALLOW)]


def install() -> bool:
    if platform.machine() not in _ARCHITECTURES or struct.calcsize("P") != 8:
        return False
    steps = _program(*_ARCHITECTURES[platform.machine()])
    code = ctypes.create_string_buffer(b"".join(steps))
    return prctl(_PR_SET_SECCOMP, _MODE_FILTER, struct.pack("HP", len(steps), ctypes.addressof(code)))
