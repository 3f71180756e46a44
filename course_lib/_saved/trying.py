"""Try saved answers in a new Python process, which knows nothing of the kernel's variables and cannot harm them.

The process works in a scratch folder, and ends itself when its time or memory runs out. So before each stage it writes
down the outcome that is to stand if it gets no further. A new process then takes the answers that are left.
"""

import faulthandler
import json
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from course_lib.cells.needs import keeping
from course_lib.checking.kinds import answer
from course_lib.checking.plain import Json
from course_lib.checking.spec import Spec
from course_lib.checking.verdict import judge

_LESSON_SECONDS = 30  # for an import or a statement of the lesson's, which is never held against the student
_MOST_SECONDS = 300  # for one process, should it fail to end itself
_MOST_MEMORY = 2_000_000_000
_LARGEST_FILE = 50_000_000

_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import main; main()"
# Under "autograde", a `check` or `progress` in the student's own cells does not start all this again.
_ENVIRONMENT = {"NBGRADER_EXECUTION": "autograde", "MPLBACKEND": "agg", "PYTHONHASHSEED": "0", "PYTHONBREAKPOINT": "0"}
_WRITING = os.O_WRONLY | os.O_RDWR
_ALTERS_FILES = {"os.remove", "os.rename", "os.mkdir", "os.rmdir", "os.truncate", "shutil.rmtree", "sqlite3.connect"}
_REACHES_OUT = {"subprocess.Popen", "os.system", "os.fork", "socket.connect", "socket.getaddrinfo"}
# What the scratch folder, or the lack of IPython, may have caused. A failure with one of these proves nothing.
_OUR_DOING = ("FileNotFoundError", "PermissionError", "OSError", "Magic")


class ToRun(NamedTuple):
    """A statement to run."""

    text: str
    is_own: bool  # neither an import nor the lesson's
    is_broken: bool
    keep: frozenset[str]  # see `needs.keeping`


class Rehearsal(NamedTuple):
    """One answer's code. As in grading, one that fails `alone` may get a second try after the code `from_the_top`."""

    spec: Spec
    alone: list[ToRun]
    from_the_top: list[ToRun]
    may_differ: bool


class Rehearsed(NamedTuple):
    """`status` is a verdict's, or "stopped", or "unknown". `errors` are all that were raised, as "Name: message"."""

    status: str
    errors: Sequence[str] = ()
    summary: str = ""


def try_out(rehearsals: list[Rehearsal], folder: Path) -> dict[str, Rehearsed]:
    """What became of each answer, by its name. `folder` is the notebook's."""
    found: dict[str, Rehearsed] = {}
    while left := [one for one in rehearsals if one.spec.name not in found]:
        found |= _in_new_process(left, folder) or {one.spec.name: Rehearsed("unknown") for one in left}
    return found


def _in_new_process(rehearsals: list[Rehearsal], folder: Path) -> dict[str, Rehearsed]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        work, log = Path(scratch, "work"), Path(scratch, "log")
        work.mkdir()
        log.with_name("job").write_bytes(pickle.dumps(rehearsals))
        code = [line.text for one in rehearsals for line in one.alone]
        _copy_files(repr([code, [case.arguments for one in rehearsals for case in one.spec.cases]]), folder, work)
        path = [os.path.abspath(entry or folder) for entry in [*sys.path, ""]]
        nowhere: Any = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL)
        try:
            command = [sys.executable, "-B", "-c", _START, *path]
            subprocess.run(command, cwd=work, env=os.environ | _ENVIRONMENT, timeout=_MOST_SECONDS, **nowhere)
            entries = map(json.loads, log.read_text().splitlines())
            return {name: Rehearsed(*outcome) for name, *outcome in entries}  # A later one wins.
        except (OSError, subprocess.TimeoutExpired):
            return {}


def _copy_files(code: str, folder: Path, work: Path) -> None:
    """Copy the files and folders that the code names, since it may read them, or write to them."""
    for entry in folder.iterdir():
        for path in islice(entry.rglob("*") if entry.is_dir() else [entry], 200) if entry.name in code else ():
            with suppress(OSError):
                if path.is_file() and path.stat().st_size <= _LARGEST_FILE:
                    (copy := work / path.relative_to(folder)).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(path, copy)


# All that follows runs in the new process.


def main() -> None:
    scratch = Path.cwd().parent
    tempfile.tempdir = str(scratch)
    threading.Thread(target=_watch_memory, daemon=True).start()
    _stay_within(scratch)
    for rehearsal in pickle.loads((scratch / "job").read_bytes()):
        os.chdir(scratch / "work")
        _try(rehearsal, scratch / "log")
    os._exit(0)  # without waiting for any thread that an answer has started


def _try(rehearsal: Rehearsal, log: Path) -> None:
    def allow(seconds: float, otherwise: Rehearsed) -> None:
        with log.open("a") as file:
            print(json.dumps([rehearsal.spec.name, *otherwise]), file=file)
        # This timer needs no signal, and unlike a thread of Python's it also ends one long call into C.
        faulthandler.dump_traceback_later(seconds, exit=True, file=2)

    first = _run(rehearsal.spec, rehearsal.alone, allow)
    if first.status == "failed" and rehearsal.from_the_top and (first.errors or rehearsal.may_differ):
        allow(_seconds(rehearsal.spec), first)  # for the whole of this try, which seldom changes anything
        second = _run(rehearsal.spec, rehearsal.alone + rehearsal.from_the_top, lambda *_: None)
        first = second if second.status == "passed" else first
    allow(rehearsal.spec.seconds, first)


def _seconds(spec: Spec) -> float:
    return spec.seconds + 2 * spec.extra_seconds  # twice, since those are seconds of work, and these are on the clock


def _run(spec: Spec, lines: list[ToRun], allow: Callable[[float, Rehearsed], None]) -> Rehearsed:
    namespace: dict[str, object] = {"__name__": "__main__", "display": print}
    errors: list[str] = []
    for line in lines:
        if line.is_own:
            allow(_seconds(spec), Rehearsed("stopped"))
        else:
            allow(_LESSON_SECONDS, Rehearsed("unknown"))
        try:
            with keeping(namespace, line.keep):
                exec(line.text, namespace)
        except BaseException as error:
            is_magic = isinstance(error, SyntaxError) and not line.is_broken
            errors.append("Magic" if is_magic else f"{type(error).__name__}: {error}")

    def stand_in(request: Json) -> Json:
        reply = answer(namespace, request)
        errors.extend(f"{one['error']}: {one['message']}" for one in reply.get("results", []) if "error" in one)
        return reply

    allow(_seconds(spec), Rehearsed("stopped"))
    verdict = judge(spec, stand_in)
    status: str = verdict.status
    causes = tuple(dict.fromkeys(error[:300] for error in errors if not error.startswith("NotImplementedError")))
    if status != "passed" and causes:
        status = "unknown" if any(error.startswith(_OUR_DOING) for error in causes) else "failed"
    return Rehearsed(status, causes, verdict.summary)


def _watch_memory() -> None:
    while psutil.Process().memory_info().rss < _MOST_MEMORY:
        time.sleep(0.05)
    os._exit(1)


def _stay_within(scratch: Path) -> None:
    """Keep saved code from repeating what it did to files elsewhere. This guards against accidents, not attacks."""

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event in _REACHES_OUT:
            raise PermissionError(event)
        if event in _ALTERS_FILES or (event == "open" and arguments[2] & _WRITING):
            for path in arguments[: 2 if event == "os.rename" else 1]:
                is_harmless = isinstance(path, int) or path == os.devnull
                if not is_harmless and not Path(os.fsdecode(path)).resolve().is_relative_to(scratch.resolve()):
                    raise PermissionError(path)

    sys.addaudithook(hook)
