"""Landlock: the process can open only the files that it is granted, and signal only its own descendants."""

import os
import stat
import struct

from bayescamp.grading.confinement.linux import syscall

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR, _TRUNCATE = 1, 1 << 1, 1 << 2, 1 << 3, 1 << 14
_FILE_RIGHTS = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
_PATH_BENEATH = 1


def version() -> int:
    """The kernel's Landlock ABI, or 0 without one."""
    return max(0, syscall(_CREATE_RULESET, None, 0, 1))


def restrict(workspace: str, readable: list[tuple[str, bool]]) -> list[str]:
    """Each readable path says whether its contents may be read, or it may only be listed."""
    abi = version()
    if not abi:
        return []
    everything = (1 << {1: 13, 2: 14, 3: 15, 4: 15}.get(abi, 16)) - 1
    tcp, scopes = 0b11 if abi >= 4 else 0, 0b11 if abi >= 6 else 0
    ruleset = syscall(_CREATE_RULESET, struct.pack("QQQ", everything, tcp, scopes), 24, 0)
    if ruleset < 0:
        return []
    try:
        for path, contents in readable:
            _allow(ruleset, path, _EXECUTE | _READ_FILE | _READ_DIR if contents else _READ_DIR)
        _allow(ruleset, workspace, everything)
        _allow(ruleset, os.devnull, everything)
        if syscall(_RESTRICT_SELF, ruleset, 0) != 0:
            return []
    finally:
        os.close(ruleset)
    return ["files", "signals"] if scopes else ["files"]


def _allow(ruleset: int, path: str, rights: int) -> None:
    try:
        target = os.open(path, os.O_PATH | os.O_CLOEXEC)
    except OSError:
        return
    if not stat.S_ISDIR(os.fstat(target).st_mode):
        rights &= _FILE_RIGHTS
    syscall(_ADD_RULE, ruleset, _PATH_BENEATH, struct.pack("=Qi", rights, target), 0)
    os.close(target)
