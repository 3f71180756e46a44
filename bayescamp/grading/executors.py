"""Where jobs run: in a pool of local processes, or on a Dask cluster."""

import atexit
import gc
import importlib
import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, ProcessPoolExecutor, wait
from contextlib import contextmanager
from typing import Any, NamedTuple

from bayescamp.errors import CourseError

_MOST_ON_WINDOWS = 61
_KILLED = (
    "A grading process was killed, perhaps for lack of memory. What was graded is kept: grade again, with fewer --jobs."
)


class Workers(NamedTuple):
    """If the workers as a whole are lost, the run stops with one line and nothing is recorded against anyone."""

    executor: Executor
    size: int
    is_lost: Callable[[], bool] = lambda: False
    when_lost: str = _KILLED

    def submit(self, *call: Any) -> "Future[Any]":
        _hold_interrupts(True)  # a new worker inherits this, so Ctrl-C cannot hit it while it starts
        try:
            return self.executor.submit(*call)
        except Exception as error:
            if isinstance(error, BrokenExecutor) or self.is_lost():
                raise CourseError(self.when_lost) from None
            raise
        finally:
            _hold_interrupts(False)

    def warm_up(self, secrets: tuple[str, ...]) -> None:
        """Have the workers and their servers start, while the caller makes the plan."""
        for _ in range(self.size):
            self.submit(_warm_up, secrets)

    def finished(self, jobs: Collection["Future[Any]"]) -> set["Future[Any]"]:
        """Those of the jobs that end within the next second."""
        done = wait(jobs, 1, FIRST_COMPLETED).done
        if self.is_lost() or any(job.cancelled() or isinstance(job.exception(), BrokenExecutor) for job in done):
            raise CourseError(self.when_lost)
        return done


@contextmanager
def local_pool(jobs: int | None) -> Iterator[Workers]:
    size = jobs or (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()) or 1
    size = min(size, _MOST_ON_WINDOWS) if sys.platform == "win32" else size
    others = set(multiprocessing.active_children())
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    pool = ProcessPoolExecutor(size, multiprocessing.get_context("spawn"), initializer=_follow_the_grader)
    try:
        yield Workers(pool, size)
    except BaseException:
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()  # its server sees the socket close, and ends the student's process
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _warm_up(secrets: tuple[str, ...]) -> None:
    """The imports are here so that only the workers wait for them. The server comes last, to leave the plan a core."""
    from bayescamp.grading.student.launch import launcher_for

    importlib.import_module("bayescamp.grading.job")
    launcher_for(secrets, spawn=False).warm_up()


def _hold_interrupts(hold: bool) -> None:
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_BLOCK if hold else signal.SIG_UNBLOCK, [signal.SIGINT])


def _follow_the_grader() -> None:
    """Leave Ctrl-C to the grader, and do not outlive it."""

    def leave() -> None:
        if grader := multiprocessing.parent_process():
            grader.join()
        os._exit(1)

    gc.set_threshold(50_000)  # A job makes many objects and hardly any cycles.
    atexit.register(os._exit, 0)  # This runs last, and spares the grader the wait while each object is freed.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=leave, daemon=True).start()


@contextmanager
def cluster(address: str) -> Iterator[Workers]:
    """The scheduler gives a lost worker's jobs to the others. Workers need Bayescamp, and no shared folder."""
    try:
        from distributed import Client
    except ImportError:
        raise CourseError('--scheduler needs Dask. In the project\'s folder, run: pip install ".[cluster]"') from None
    for name in ("distributed", "distributed.client", "concurrent.futures"):  # they meet a loss with tracebacks
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError):
        raise CourseError(f"No Dask scheduler answers at {address}. Start one with `dask scheduler`.") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=30)
        except TimeoutError:
            raise CourseError(f"The scheduler has no workers. Start some with `dask worker {address}`.") from None
        lost = f"The Dask scheduler at {address} was lost. Every grade so far is kept: restart it, and grade again."
        size = sum(client.nthreads().values())
        yield Workers(client.get_executor(pure=False), size, lambda: client.status != "running", lost)
