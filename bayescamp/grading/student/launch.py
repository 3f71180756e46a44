"""Starting a student's process: forked from a warm server, or spawned afresh where forking is unsafe or impossible."""

import atexit
import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any, NamedTuple

import psutil

import bayescamp

_START = (
    "import json, sys; settings = json.loads(sys.argv.pop()); sys.path[:] = settings['path']\n"
    "from bayescamp.grading.student.server import main; main(settings)"
)
_INHERITED = ("SYSTEMROOT", "WINDIR", "COMSPEC", "PATHEXT", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE")
_FIXED = {
    "NBGRADER_EXECUTION": "autograde",
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    "PYTHONBREAKPOINT": "0",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "PIP_NO_INDEX": "1",
    "MALLOC_ARENA_MAX": "2",
    # More threads would only fight the other jobs for the cores, and would not survive a fork.
    **dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "LOKY_MAX_CPU_COUNT"), "1"),
}


class Started(NamedTuple):
    """`end` kills the process and its group, and returns its exit code."""

    pid: int
    requests: IO[bytes]
    replies: IO[bytes]
    end: Callable[[], int]


class Launcher:
    """Starts one process at a time, with a clean environment and none of the grader's memory or descriptors."""

    def __init__(self, preload: tuple[str, ...], secrets: tuple[str, ...], spawn: bool) -> None:
        self.terms = preload, secrets, spawn
        self.scratch = Path(tempfile.mkdtemp(prefix="bayescamp-")).resolve()
        home = str(Path(bayescamp.__file__).resolve().parents[1])
        path = [entry for entry in sys.path if entry and entry not in secrets and entry != os.getcwd()]
        self._settings: dict[str, Any] = {
            "preload": preload,
            "secrets": secrets,
            "scratch": str(self.scratch),
            "path": [*path, home],
        }
        self._settings["grader"] = os.getpid()  # not always the parent: on Windows, a venv's launcher stands between
        self._server: subprocess.Popen[bytes] | None = None
        atexit.register(self.close)

    def start(self) -> Started:
        return self._spawn() if self.terms[2] or sys.platform != "linux" else self._fork()

    def close(self) -> None:
        if self._server:
            self._control.close()
            self._server.wait()
        shutil.rmtree(self.scratch, ignore_errors=True)

    def _python(self, settings: dict[str, Any], **streams: Any) -> "subprocess.Popen[bytes]":
        environment = {name: os.environ[name] for name in _INHERITED if name in os.environ} | _FIXED
        environment |= dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"), str(self.scratch))
        environment["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.defpath])
        command = [sys.executable, "-c", _START, json.dumps(self._settings | settings)]
        return subprocess.Popen(command, env=environment, cwd=self.scratch, start_new_session=True, **streams)

    def _fork(self) -> Started:
        if self._server is None or self._server.poll() is not None:
            self._control, theirs = socket.socketpair()
            with theirs:
                streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "pass_fds": [theirs.fileno()]}
                self._server = self._python({"control": theirs.fileno()}, **streams)
        (their_requests, requests), (replies, their_replies) = os.pipe(), os.pipe()
        socket.send_fds(self._control, [b"+"], [their_requests, their_replies])
        os.close(their_requests)
        os.close(their_replies)

        def end() -> int:
            self._control.sendall(b"-")
            return self._number()

        return Started(self._number(), os.fdopen(requests, "wb"), os.fdopen(replies, "rb"), end)

    def _number(self) -> int:
        if not (text := self._control.recv(16, socket.MSG_WAITALL)):
            raise ConnectionError("the server that starts students' processes has stopped")
        return int(text)

    def _spawn(self) -> Started:
        process = self._python({}, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert process.stdin and process.stdout

        def end() -> int:
            if sys.platform != "win32":
                with contextlib.suppress(OSError):
                    os.killpg(process.pid, 9)
            process.kill()
            return process.wait()

        return Started(process.pid, process.stdin, process.stdout, end)


def family_of(pid: int) -> list[psutil.Process]:
    """A process and its descendants."""
    try:
        process = psutil.Process(pid)
        return [process, *process.children(recursive=True)]
    except psutil.Error:
        return []


_kept = threading.local()


def launcher_for(preload: tuple[str, ...], secrets: tuple[str, ...], spawn: bool) -> Launcher:
    """This thread's launcher, which stays warm from one job to the next."""
    launcher = getattr(_kept, "launcher", None)
    if launcher is None or launcher.terms != (preload, secrets, spawn):
        if launcher:
            launcher.close()
        launcher = _kept.launcher = Launcher(preload, secrets, spawn)
    return launcher
