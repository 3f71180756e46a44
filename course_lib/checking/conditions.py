"""The conditions under which an answer is called. They are the grader's, and hold in the visible check too."""

import contextlib
import importlib
import logging
import multiprocessing.managers
import multiprocessing.pool
import multiprocessing.synchronize
import os
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from typing import NoReturn

NO_POOL = "an answer cannot start a pool of processes"

_JOBLIB = "joblib._parallel_backends"
# The confined grader cannot make the semaphore that every pool needs, nor a manager's socket, so the check refuses them
# too. The last two entries refuse a pool that was made before the call, since the grader could not have made it.
_POOL_METHODS = [
    (multiprocessing.synchronize.SemLock, "__init__"),
    (multiprocessing.managers.BaseManager, "start"),
    (multiprocessing.pool.Pool, "_check_running"),
    (ProcessPoolExecutor, "submit"),
]


@contextlib.contextmanager
def quiet() -> Iterator[None]:
    """nbgrader scores a cell that writes to stderr as 0, so warnings and log records must not get there."""
    level = logging.root.manager.disable
    logging.disable(logging.CRITICAL)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield
    finally:
        logging.disable(level)


@contextlib.contextmanager
def without_pools() -> Iterator[None]:
    """Pools are refused. joblib is told that there are none, so it runs scikit-learn's `n_jobs` one after another."""

    def refuse(*_: object, **__: object) -> NoReturn:
        raise PermissionError(NO_POOL)

    patches: list[tuple[object, str, object]] = [(owner, method, refuse) for owner, method in _POOL_METHODS]
    if _JOBLIB in sys.modules:
        patches.append((sys.modules[_JOBLIB], "mp", None))
    # `unittest.mock.patch` would do this, but is slow to import because it brings asyncio with it.
    with contextlib.ExitStack() as undo:
        for owner, name, value in patches:
            undo.callback(setattr, owner, name, getattr(owner, name, None))
            setattr(owner, name, value)
        yield


@contextlib.contextmanager
def on_one_core() -> Iterator[Callable[[], float]]:
    """Gives a clock of the seconds for which the code has really run, which a pause or a busy machine does not move.

    Numerical libraries get one thread, as in grading, because their idle threads use up processor time.
    """

    def processor_time() -> float:
        times = os.times()
        return time.process_time() + times.children_user + times.children_system

    from threadpoolctl import threadpool_limits

    importlib.import_module(_JOBLIB)  # `without_pools` can only patch joblib if it has been imported.
    with without_pools(), threadpool_limits(1):
        processor, wall = processor_time(), time.perf_counter()
        yield lambda: min(processor_time() - processor, time.perf_counter() - wall)
