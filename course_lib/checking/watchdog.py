"""Stop an answer that would never finish in the student's own kernel, and leave the kernel as it was.

A thread watches the time and the memory, which costs a right answer nothing, and raises `Halt` inside the answer.
Windows has no fork and no alarm signal, so that is the only way in. It cannot break into one long call into C.
"""

import contextlib
import ctypes
import itertools
import mmap
import os
import sys
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from types import FrameType
from typing import Any, NamedTuple

import psutil

from course_lib.checking.kinds import answer
from course_lib.checking.locating.own_code import endless_loop, notebook_shell
from course_lib.checking.plain import Json
from course_lib.checking.reach import is_own
from course_lib.checking.spec import Spec, Unfinished
from course_lib.checking.verdict import Verdict, judge, stopped

_TICK_SECONDS = 0.05
_SEARCH_SECONDS = 2.3
_SAMPLES = 20
_MOST_DISPLAYS = 20


class Halt(BaseException):
    """Raised inside the answer. It is no `Exception`, so only a bare `except` catches it."""

    def __del__(self) -> None:
        """If the answer caught it, this runs as the `except` block ends. Its next line then raises another."""
        if _Watchdog.halting == threading.get_ident():
            for frame in _own_frames(sys._getframe()):
                frame.f_trace = _halt_again
            sys.settrace(_halt_again)


def _halt_again(frame: FrameType, event: str, _: object) -> None:
    if event in ("line", "call") and is_own(frame.f_globals):
        raise Halt


def _own_frames(frame: FrameType | None) -> list[FrameType]:
    """The calls of the student's code that the stand-in has under way, from the outermost."""
    found = []
    while frame and frame.f_code is not answer.__code__:
        found += [frame] if is_own(frame.f_globals) else []
        frame = frame.f_back
    return found[::-1] if frame else []


class _Place(NamedTuple):
    frame: FrameType
    line: int


class _Watchdog(threading.Thread):
    halting: int | None = None  # the thread whose answer is being stopped

    def __init__(self, seconds: float, megabytes: int) -> None:
        super().__init__(daemon=True)
        self.seconds, self.megabytes = seconds, megabytes
        self.watched, self.memory_at_start = threading.get_ident(), _memory_gauge()()
        self.over = threading.Event()
        self.samples: deque[list[_Place]] = deque(maxlen=_SAMPLES)
        self.cause = ""  # completes "Your code …"

    def run(self) -> None:
        had, read_at, processor = 0.0, time.monotonic(), time.process_time()
        while not self.over.wait(_TICK_SECONDS):
            gap, computed = time.monotonic() - read_at, time.process_time() - processor
            read_at, processor = read_at + gap, processor + computed
            # As in grading, time counts while the code computes or sleeps, and not while the computer is busy or off.
            had += min(computed, gap) if computed > gap / 50 else min(gap, 2 * _TICK_SECONDS)
            if not (frames := _own_frames(sys._current_frames().get(self.watched))):
                continue
            if not self.cause:
                self.samples.append([_Place(frame, frame.f_lineno or frame.f_code.co_firstlineno) for frame in frames])
                if _memory_gauge()() - self.memory_at_start > self.megabytes * 1e6:
                    self.cause = "used too much memory"
                elif had > self.seconds:
                    self.cause = f"did not finish in {self.seconds:g} seconds"
            if self.cause:
                _Watchdog.halting = self.watched
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(self.watched), ctypes.py_object(Halt))

    def finish(self) -> None:
        while self.is_alive():
            with contextlib.suppress(Halt):  # one that was sent just as the answer ended by itself
                self.over.set()
                self.join()
        _Watchdog.halting = None

    def places(self) -> list[_Place]:
        """Where the answer kept coming back to: the lines of the deepest call that lasted through the samples."""
        lasting = itertools.takewhile(lambda level: len({place.frame for place in level}) == 1, zip(*self.samples))
        return list([self.samples[-1][:1], *lasting][-1]) if self.samples else []


@cache
def _memory_gauge() -> Callable[[], int]:
    """Reads the bytes in use without letting the answer run meanwhile, since in any turn it might double them.

    psutil does so everywhere but on Linux, where it reads a file. A call through `PyDLL` keeps the interpreter's lock.
    """
    if sys.platform != "linux":
        return lambda: psutil.Process().memory_info().rss
    read, statm, text = ctypes.PyDLL(None).pread, os.open("/proc/self/statm", os.O_RDONLY), ctypes.c_buffer(200)

    def resident() -> int:
        read(statm, text, ctypes.c_size_t(199), ctypes.c_long(0))
        return int(text.value.split()[1]) * mmap.PAGESIZE

    return resident


@contextlib.contextmanager
def _few_displays() -> Iterator[None]:
    """Printing is already cut short. An endless `display` would freeze the browser instead."""
    publisher, shown = getattr(notebook_shell(), "display_pub", None), itertools.count()
    if publisher is None:
        yield
        return
    publish = publisher.publish

    def publish_some(*arguments: Any, **options: Any) -> None:
        if next(shown) < _MOST_DISPLAYS:
            publish(*arguments, **options)

    publisher.publish = publish_some
    try:
        yield
    finally:
        publisher.publish = publish


class _Overran(Unfinished):
    """An answer had to be stopped. The arguments are the cause, and the line if it is known."""


def _watched(spec: Spec, namespace: Mapping[str, object], seconds: float, request: Json) -> Json:
    """The stand-in's reply, or `_Overran`."""
    watchdog, tracer, profiler = _Watchdog(seconds, spec.megabytes), sys.gettrace(), sys.getprofile()
    places: list[_Place] = []
    watchdog.start()
    try:
        try:
            with _few_displays():
                reply = answer(namespace, request)
        finally:
            watchdog.finish()
    except Halt:
        pass
    except MemoryError as error:
        watchdog.cause = "used too much memory"
        places = [_Place(*one) for one in traceback.walk_tb(error.__traceback__) if is_own(one[0].f_globals)][-1:]
    if not watchdog.cause:
        return reply
    sys.settrace(tracer)
    sys.setprofile(profiler)
    places = places or watchdog.places()
    watchdog.samples.clear()  # Their frames hold whatever the answer piled up.
    lines = [place.line for place in places]
    raise _Overran(watchdog.cause, endless_loop(places[0].frame.f_code, lines, namespace, spec.name) if lines else None)


def judge_in_time(spec: Spec, namespace: Mapping[str, object]) -> Verdict:
    """Judge an answer in this process, and give it as long as grading does."""
    try:
        return judge(spec, partial(_watched, spec, namespace, spec.seconds + spec.extra_seconds))
    except _Overran as overran:
        return stopped(spec, *overran.args)


def located(spec: Spec, verdict: Verdict, namespace: Mapping[str, object]) -> Verdict:
    """The verdict with its line and its steps. Whatever goes wrong in the search, the student gets the verdict."""
    try:
        return spec.locate(verdict, partial(_watched, spec, namespace, _SEARCH_SECONDS + 0.3), _SEARCH_SECONDS)
    except Exception:
        return verdict
