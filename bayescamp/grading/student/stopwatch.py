"""How much time a student's code has really had: what it computed and what it slept, never what it was kept waiting."""

import contextlib
import sys
import time

import psutil

TICK_SECONDS = 0.1
_KEPT_WAITING = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)


class Stopwatch:
    """Read it once a tick. A longer gap between readings means that the grader itself was paused or starved."""

    def __init__(self) -> None:
        self.had = 0.0
        self.watched = 0.0  # how long the grader has been awake to look
        self._read_at = time.monotonic()
        self._cpu: float | None = None

    @property
    def unread(self) -> float:
        """The seconds since the last reading."""
        return time.monotonic() - self._read_at

    def read(self, family: list[psutil.Process]) -> None:
        now, cpu, is_kept_waiting = time.monotonic(), 0.0, False
        for member in family:
            with contextlib.suppress(psutil.Error):
                cpu += sum(member.cpu_times()[:4])
                status = member.status()
                # Only Linux tells a process that waits for a processor from one that sleeps.
                is_kept_waiting |= sys.platform == "linux" and status in _KEPT_WAITING
                if status == psutil.STATUS_STOPPED:
                    member.resume()
        gap, computed = now - self._read_at, 0 if self._cpu is None else max(0, cpu - self._cpu)
        tick = min(gap, 2 * TICK_SECONDS)
        self.had += min(computed, gap) if computed or is_kept_waiting else tick
        self.watched += tick
        self._read_at, self._cpu = now, cpu
