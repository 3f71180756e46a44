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

from bayescamp.grading.limits import OUT_OF_MEMORY, Limits, Trouble
from bayescamp.grading.student.launch import Started, family_of
from bayescamp.grading.student.stopwatch import TICK_SECONDS, Stopwatch
from course_lib.checking.plain import Json
from course_lib.checking.spec import Unfinished

_LARGEST_REPLY = 30_000_000
_MOST_PROCESSES = 50
_START_SECONDS = 120
_GRACE_SECONDS = 1
_SLOWEST_MACHINE = 50  # times slower than an idle one; beyond that, the submission waits for the next run


class Stopped(Unfinished):
    """The student's code did not finish. The message completes "Your code …"."""


class Killed(Stopped):
    """The process was ended by a signal that the grader did not send."""


class StudentProcess:
    def __init__(self, started: Started, workspace: Path, limits: Limits) -> None:
        self._started, self._limits = started, limits
        self._talker = ThreadPoolExecutor(1)  # a pipe has no time-out that works everywhere
        self.alive = True
        self.seconds_had = 0.0
        self.protections: list[str] = []
        try:
            terms = {"workspace": str(workspace), "megabytes": limits.memory_megabytes, "seconds": limits.total_seconds}
            self.protections = self.ask(terms, _START_SECONDS)["protections"]
        except Stopped as stop:  # no student's code has run yet
            raise Trouble(f"a process for the student's code could not be started (it {stop})") from None

    def ask(self, request: Json, seconds: float) -> Json:
        """The reply, or `Stopped`. The process lives on if an interrupt was enough."""
        exchange = self._talker.submit(self._exchange, request)
        if not self._finishes(exchange, seconds):
            if sys.platform != "win32":
                with contextlib.suppress(ProcessLookupError):
                    os.kill(self._started.pid, signal.SIGINT)
            if not self._finishes(exchange, _GRACE_SECONDS) or exchange.result() is None:
                self.end()
            raise Stopped(f"did not finish in {seconds:g} seconds")
        if (reply := exchange.result()) is None:
            if (code := self.end()) == OUT_OF_MEMORY:
                raise Stopped("used too much memory")
            raise (Killed if -code in (9, signal.SIGTERM) else Stopped)("made Python exit or crash")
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
        watch, start = Stopwatch(), time.monotonic()
        try:
            while not wait([exchange], TICK_SECONDS).done:
                family = family_of(self._started.pid)
                watch.read(family)
                if excess := self._excess(family):
                    self.end()
                    raise Stopped(excess)
                if watch.had > seconds and not exchange.done():
                    return False
                if watch.watched > _SLOWEST_MACHINE * seconds:
                    self.end()
                    raise Trouble("the machine is too busy to give the student's code its time")
            return True
        finally:
            self.seconds_had += watch.had + min(time.monotonic() - start, TICK_SECONDS)

    def _excess(self, family: list[psutil.Process]) -> str:
        used = 0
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
