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

    def __init__(self, secrets: tuple[str, ...], spawn: bool) -> None:
        self.terms, self._forks = (secrets, spawn), not spawn and sys.platform == "linux"
        self.scratch = Path(tempfile.mkdtemp(prefix="bayescamp-")).resolve()
        home = str(Path(bayescamp.__file__).resolve().parents[1])
        path = [entry for entry in sys.path if entry and entry not in secrets and entry != os.getcwd()]
        self._settings: dict[str, Any] = {"secrets": secrets, "scratch": str(self.scratch), "path": [*path, home]}
        self._settings["grader"] = os.getpid()  # not always the parent: on Windows, a venv's launcher stands between
        self._server: subprocess.Popen[bytes] | None = None
        atexit.register(self.close)

    def warm_up(self) -> None:
        """Start the server, if there is to be one and it is not running."""
        if self._forks and (self._server is None or self._server.poll() is not None):
            self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
            with theirs:
                streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "pass_fds": [theirs.fileno()]}
                self._server = self._python({"control": theirs.fileno()}, **streams)

    def start(self, preload: tuple[str, ...]) -> Started:
        """`preload` names the modules that the lesson imports, which the server then imports once for all."""
        return self._fork(preload) if self._forks else self._spawn(preload)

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

    def _fork(self, preload: tuple[str, ...]) -> Started:
        self.warm_up()
        (their_requests, requests), (replies, their_replies) = os.pipe(), os.pipe()
        socket.send_fds(self._control, [json.dumps(preload).encode()], [their_requests, their_replies])
        os.close(their_requests)
        os.close(their_replies)

        def end() -> int:
            self._control.sendall(b"-")
            return self._number()

        return Started(self._number(), os.fdopen(requests, "wb"), os.fdopen(replies, "rb"), end)

    def _number(self) -> int:
        if not (text := self._control.recv(16)):
            raise ConnectionError("the server that starts students' processes has stopped")
        return int(text)

    def _spawn(self, preload: tuple[str, ...]) -> Started:
        process = self._python({"preload": preload}, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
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


def launcher_for(secrets: tuple[str, ...], spawn: bool) -> Launcher:
    """This thread's launcher, which stays warm from one job to the next."""
    launcher = getattr(_kept, "launcher", None)
    if launcher is None or launcher.terms != (secrets, spawn):
        if launcher:
            launcher.close()
        launcher = _kept.launcher = Launcher(secrets, spawn)
    return launcher
