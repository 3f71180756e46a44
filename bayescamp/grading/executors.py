"""Where jobs run: in a pool of local processes, or on a Dask cluster."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from typing import NamedTuple

from bayescamp.errors import CourseError


class Workers(NamedTuple):
    executor: Executor
    size: int


@contextmanager
def local_pool(jobs: int | None) -> Iterator[Workers]:
    size = jobs or (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()) or 1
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


def _follow_the_grader() -> None:
    """Leave Ctrl-C to the grader, and do not outlive it."""

    def leave() -> None:
        if grader := multiprocessing.parent_process():
            grader.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=leave, daemon=True).start()


@contextmanager
def cluster(address: str) -> Iterator[Workers]:
    """The scheduler gives a lost worker's jobs to the others. Workers need Bayescamp, and no shared folder."""
    try:
        from distributed import Client
    except ImportError:
        raise CourseError('--scheduler needs Dask. In the project\'s folder, run: pip install ".[cluster]"') from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError):
        raise CourseError(f"No Dask scheduler answers at {address}. Start one with `dask scheduler`.") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=30)
        except TimeoutError:
            raise CourseError(f"The scheduler has no workers. Start some with `dask worker {address}`.") from None
        yield Workers(client.get_executor(pure=False), sum(client.nthreads().values()))
