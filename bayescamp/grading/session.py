"""A student's process that outlives its own crashes: when one dies, the next replays the cells that had finished."""

import contextlib
import shutil
import tempfile
import time
from pathlib import Path

from bayescamp.grading.code import definitions_only
from bayescamp.grading.outputs import clean_outputs
from bayescamp.grading.plan import Plan
from bayescamp.grading.student.handle import Stopped, StudentProcess
from bayescamp.grading.student.launch import launcher_for
from course_lib.checking.plain import Json


class OutOfTime(Exception):
    """The submission as a whole has had its time."""


class Session:
    def __init__(self, plan: Plan, files: dict[str, bytes], deadline: float) -> None:
        self._plan, self._files, self._deadline = plan, files, deadline
        self._launcher = launcher_for(plan.preload, plan.secrets, plan.limits.spawn)
        self._process: StudentProcess | None = None
        self._workspace: Path | None = None
        self._history: list[tuple[Json, float]] = []
        self.protections: list[str] = []

    @property
    def hurried(self) -> bool:
        """Whether half of the submission's time has gone."""
        return self._deadline - time.monotonic() < self._plan.limits.total_seconds / 2

    def run(self, source: str, seconds: float, testing: bool = False) -> list[Json]:
        """A cell's outputs. If it is `Stopped`, its definitions are run by themselves, so that they still count."""
        request = {"source": source, "testing": testing}
        try:
            outputs = self.ask(request, seconds).get("outputs")
            if not isinstance(outputs, list):
                raise Stopped("interrupted itself")
        except Stopped:
            if (rest := definitions_only(source)) and rest != source and not testing:
                with contextlib.suppress(Stopped):
                    self.run(rest, seconds)
            raise
        self._history.append((request, seconds))
        return clean_outputs(outputs)

    def ask(self, request: Json, seconds: float) -> Json:
        while self._process is None or not self._process.alive:
            self._start()
        return self._send(self._process, request, seconds)

    def _send(self, process: StudentProcess, request: Json, seconds: float) -> Json:
        if time.monotonic() > self._deadline:
            raise OutOfTime
        return process.ask(request, seconds)

    def _start(self) -> None:
        self.close()
        self._workspace = Path(tempfile.mkdtemp(dir=self._launcher.scratch))
        for name, content in self._files.items():
            with contextlib.suppress(OSError):  # a student's file may stand where the lesson has a folder
                (self._workspace / name).parent.mkdir(parents=True, exist_ok=True)
                (self._workspace / name).write_bytes(content)
        limits = self._plan.limits
        self._process = process = StudentProcess(self._launcher, self._workspace, limits, limits.total_seconds)
        self.protections = process.protections
        for step in list(self._history):
            try:
                self._send(process, *step)
            except Stopped:  # it finished last time; if the process has died of it, the next goes without
                self._history.remove(step)
                if not process.alive:
                    return

    def close(self) -> None:
        if self._process:
            self._process.end()
        if self._workspace:
            shutil.rmtree(self._workspace, ignore_errors=True)
