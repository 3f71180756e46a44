"""The grader's end of a student's process: send a request, and wait no longer than allowed. Replies are not trusted."""

import contextlib
import json
import os
import signal
import sys
import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path

import psutil

from bayescamp.grading.limits import OUT_OF_MEMORY, Limits
from bayescamp.grading.student.launch import Launcher, family_of
from course_lib.checking.plain import Json

_LARGEST_REPLY = 30_000_000
_MOST_PROCESSES = 50
_START_SECONDS = 120
_GRACE_SECONDS = 1
_WATCH_SECONDS = 0.1


class Stopped(Exception):
    """The student's code did not finish. The message completes "Your code …"."""


class StudentProcess:
    def __init__(self, launcher: Launcher, workspace: Path, limits: Limits, seconds: float) -> None:
        self._started, self._limits = launcher.start(), limits
        self._talker = ThreadPoolExecutor(1)  # a pipe has no time-out that works everywhere
        self.alive = True
        self.protections: list[str] = []
        try:
            terms = {"workspace": str(workspace), "megabytes": limits.memory_megabytes, "seconds": seconds}
            self.protections = self.ask(terms, _START_SECONDS)["protections"]
        except Stopped as stop:  # no student's code has run yet
            raise RuntimeError(f"a process for the student's code could not be started (it {stop})") from None

    def ask(self, request: Json, seconds: float) -> Json:
        """The reply, or `Stopped`. The process lives on if an interrupt was enough."""
        exchange = self._talker.submit(self._exchange, request)
        late = f"did not finish in {seconds:g} seconds"
        if not self._finishes(exchange, seconds):
            if sys.platform != "win32":
                with contextlib.suppress(ProcessLookupError):
                    os.kill(self._started.pid, signal.SIGINT)
            if not self._finishes(exchange, _GRACE_SECONDS) or exchange.result() is None:
                self.end()
            raise Stopped(late)
        if (reply := exchange.result()) is None:
            raise Stopped("used too much memory" if self.end() == OUT_OF_MEMORY else "made Python exit or crash")
        return reply

    def _exchange(self, request: Json) -> Json:
        try:
            self._started.requests.write(json.dumps(request).encode() + b"\n")
            self._started.requests.flush()
            reply = json.loads(self._started.replies.readline(_LARGEST_REPLY))
        except (OSError, ValueError, RecursionError):
            return None
        return reply if isinstance(reply, dict) else None

    def _finishes(self, exchange: "Future[Json]", seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while not wait([exchange], _WATCH_SECONDS).done:
            if excess := self._excess():
                self.end()
                raise Stopped(excess)
            if time.monotonic() > deadline:
                return False
        return True

    def _excess(self) -> str:
        family, used = family_of(self._started.pid), 0
        for member in family:
            with contextlib.suppress(psutil.Error):
                used += member.memory_info().rss
        if len(family) > _MOST_PROCESSES:
            return "started too many processes"
        return "used too much memory" if used > self._limits.memory_megabytes * 1_000_000 else ""

    def end(self) -> int:
        """Kill the process and all that it started, and return its exit code."""
        if not self.alive:
            return 0
        self.alive = False
        # Under seccomp nothing can leave the process group, so there is no need to look for strays.
        strays = [] if "calls" in self.protections else family_of(self._started.pid)[1:]
        code = self._started.end()
        for stray in strays:
            with contextlib.suppress(psutil.Error):
                stray.kill()
        self._talker.submit(self._close)
        self._talker.shutdown(wait=False)
        return code

    def _close(self) -> None:
        for pipe in (self._started.requests, self._started.replies):
            with contextlib.suppress(OSError):
                pipe.close()
