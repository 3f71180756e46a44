"""Run a repaired notebook in the student's process, and judge its exercises from outside."""

import contextlib
import re
import time
from dataclasses import dataclass, field
from typing import Literal

from bayescamp.grading.code import definitions_apart, definitions_only, names_bound, unshadowing
from bayescamp.grading.outputs import error_output, result_output
from bayescamp.grading.plan import Cell, Plan
from bayescamp.grading.session import Session
from bayescamp.grading.student.handle import Stopped
from bayescamp.lessons.cells import awarded, grade_id, is_test, role, tagged
from course_lib.checking.cards import verdict_card
from course_lib.checking.diagnoses import Diagnosis
from course_lib.checking.plain import Json
from course_lib.checking.spec import Spec
from course_lib.checking.verdict import Verdict, judge, no_points

Exploring = Literal["skip", "definitions", "run"]

_UNDEFINED = re.compile(r"name '(\w+)' is not defined")
_STANDARD_TEST_LINE = re.compile(r"^(check\(.*\)|award\(.*\)|from bayescamp import award|#.*)\s*$", re.MULTILINE)
_STOPPED_HINT = (
    "Look for a loop whose condition never changes, or a list that grows while you go through it. Only this exercise is"
    " affected."
)


@dataclass
class Run:
    """What a run found. The outputs are written into the cells themselves."""

    verdicts: dict[str, Verdict] = field(default_factory=dict)
    incidents: list[str] = field(default_factory=list)
    undefined: set[str] = field(default_factory=set)  # names that an answer or a test needed and did not find
    protections: list[str] = field(default_factory=list)


def run_notebook(cells: list[Cell], plan: Plan, files: dict[str, bytes]) -> Run:
    """Skip the `explore` cells, unless all are wanted or an answer turns out to need one."""
    deadline = time.monotonic() + plan.limits.total_seconds
    run = _Runner(cells, plan, files, deadline).run("run" if plan.all_cells else "skip")
    exploring = [cell["source"] for cell in cells if cell["cell_type"] == "code" and tagged(cell, "explore")]
    attempts: list[tuple[Exploring, list[str]]] = [("definitions", []), ("run", exploring)]
    for how, sources in attempts if not plan.all_cells else []:
        if run.undefined:
            offered = frozenset().union(*map(names_bound, sources or map(definitions_only, exploring)))
            if run.undefined & offered or "*" in offered:
                run = _Runner(cells, plan, files, deadline).run(how)
    return run


def _plain_verdict(name: str, outputs: list[Json]) -> Verdict:
    """For an instructor's own `assert` cell: its error, and never its code."""
    for output in outputs:
        if output["output_type"] == "error":
            unwritten = output["ename"] == "NotImplementedError"
            error = f"{output['ename']}: {output['evalue']}".removesuffix(": ")
            return Verdict(name, "unwritten" if unwritten else "failed", {}, f"The test stopped with {error}")
    return Verdict(name, "passed", {}, "")


class _Runner:
    def __init__(self, cells: list[Cell], plan: Plan, files: dict[str, bytes], deadline: float) -> None:
        self.cells = [cell for cell in cells if cell["cell_type"] == "code"]
        self.plan, self.session, self.found = plan, Session(plan, files, deadline), Run()
        self.names = {name: set(spec.groups if spec.pencil else [name]) for name, spec in plan.specs.items()}
        self.asked: set[str] = set().union(*self.names.values())
        self.undefined: dict[str, set[str]] = {}
        self.answer_errors: dict[str, str] = {}
        self.lacked: dict[str, set[str]] = {}  # for a name that a failed cell was to define, what that cell lacked

    def run(self, exploring: Exploring) -> Run:
        try:
            unpassed = []  # each test with the cells below it
            for position, cell in enumerate(self.cells):
                if name := awarded(cell) if is_test(cell) else None:
                    if self._test(cell, self.plan.specs[name]):
                        unpassed.append((cell, self.plan.specs[name], self.cells[position + 1 :]))
                elif (source := self._source_to_run(cell, exploring)) is not None:
                    self._run_cell(cell, source)
            self._look_again(unpassed)
        finally:
            self.session.close()
        self.found.undefined = set().union(*self.undefined.values())
        while causes := [self.lacked.pop(name) for name in self.found.undefined & self.lacked.keys()]:
            self.found.undefined.update(*causes)
        self.found.protections = self.session.protections
        return self.found

    def _look_again(self, unpassed: list[tuple[Cell, Spec, list[Cell]]]) -> None:
        """An answer may work once the cells below it have run, or once a name that was hidden is back."""
        left = [
            (cell, spec)
            for cell, spec, later in unpassed
            if not self._may_change(spec.name, later) or self._test(cell, spec)
        ]
        written = [cell["source"] for cell in self.cells if not is_test(cell)]
        if left and (source := unshadowing(written, self.asked)):
            self._run_quietly(source)
            for cell, spec in left:
                self._test(cell, spec)

    def _run_quietly(self, source: str) -> None:
        with contextlib.suppress(Stopped):
            self.session.run(source, self.plan.limits.cell_seconds)

    def _may_change(self, name: str, later: list[Cell]) -> bool:
        """Whether a cell further down defines the answer, or something that it lacked."""
        wanted = self.names[name] | self.undefined.get(name, set())
        return any(wanted & names_bound(cell["source"]) for cell in later if not role(cell, "grade"))

    def _source_to_run(self, cell: Cell, exploring: Exploring) -> str | None:
        source = cell["source"]
        if (
            role(cell, "solution") and source in self.plan.handout
        ):  # a blank must not wipe out an answer given elsewhere
            others = (names_bound(other["source"]) for other in self.cells if other["source"] != source)
            return None if any(names_bound(source) & self.asked & names for names in others) else source
        if tagged(cell, "explore") and not grade_id(cell) and not self.asked & names_bound(source):
            if exploring == "skip" or tagged(cell, "download"):
                return None
            if exploring == "definitions":
                return definitions_only(source)
        return definitions_only(source) if self.session.hurried and not grade_id(cell) else source

    def _run_cell(self, cell: Cell, source: str) -> None:
        limits, name = self.plan.limits, grade_id(cell)
        testing = is_test(cell)
        is_lessons = not self.plan.specs or testing or role(cell, "locked") or source in self.plan.handout
        try:
            outputs = self.session.run(
                source, limits.lesson_cell_seconds if is_lessons else limits.cell_seconds, testing
            )
        except Stopped as stop:
            outputs = [error_output("Stopped", f"This cell {stop}.")]
            self._incident(f"{f'The cell {name}' if name else 'A cell'} {stop}.")
        if testing and not awarded(cell):
            self.found.verdicts[name or ""] = _plain_verdict(name or "", outputs)
        if source == cell["source"] or not tagged(cell, "explore"):
            cell["outputs"] = [output for output in outputs if not (testing and output.get("name") == "stderr")]
        for error in (output for output in outputs if output["output_type"] == "error"):
            if error["ename"] == "ModuleNotFoundError" and not testing:  # such as google.colab
                self._run_quietly(definitions_apart(source))
            for bound in names_bound(source):
                self.lacked.setdefault(bound, set()).update(_UNDEFINED.findall(error["evalue"]))
            if name or self.asked & names_bound(source):
                self.undefined.setdefault(name or "", set()).update(_UNDEFINED.findall(error["evalue"]))
                self.answer_errors[name or ""] = f"{error['ename']}: {error['evalue']}"

    def _incident(self, text: str) -> None:
        if text not in self.found.incidents:
            self.found.incidents.append(text)

    def _test(self, cell: Cell, spec: Spec) -> bool:
        """Judge one exercise, keeping the better verdict if it has one already. Returns whether to look again later."""
        verdict, finished = self._judge(spec)
        if extra := _STANDARD_TEST_LINE.sub("", cell["source"]).strip():  # the instructor's own asserts beside `award`
            self._run_cell(cell, extra)
            if any(output["output_type"] == "error" for output in cell["outputs"]) and verdict.score(1):
                verdict = no_points(spec, "It fails a further test that your instructor added.")
        name = grade_id(cell) or ""
        if name not in self.found.verdicts or verdict.score(1) > self.found.verdicts[name].score(1):
            self.found.verdicts[name] = verdict
        verdict = self.found.verdicts[name]
        card = {"output_type": "display_data", "data": verdict_card(verdict, True)._repr_mimebundle_(), "metadata": {}}
        cell["outputs"] = [card, result_output(repr(verdict.score(spec.points)))]
        if verdict.status == "passed":
            self.undefined.pop(spec.name, None)
        return finished and verdict.status != "passed"

    def _judge(self, spec: Spec) -> tuple[Verdict, bool]:
        seconds = self.plan.limits.cell_seconds + (spec.challenge.seconds if spec.challenge else 0)

        def stand_in(request: Json) -> Json:
            reply = self.session.ask(request, seconds)
            messages = " ".join(str(result.get("message", "")) for result in reply.get("results", []))
            self.undefined.setdefault(spec.name, set()).update(_UNDEFINED.findall(messages))
            return reply

        try:
            verdict = judge(spec, stand_in)
        except Stopped as stop:
            self._incident(f"The answer {spec.name} {stop}.")
            return no_points(spec, f"Your code {stop}.", Diagnosis("did not finish", _STOPPED_HINT)), False
        except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
            self._incident(f"What {spec.name} returned could not be judged ({type(error).__name__}).")
            return no_points(spec, "What your code returned could not be read."), False
        failure = self.answer_errors.get(spec.name)
        if verdict.status == "unwritten" and failure and not failure.startswith("NotImplementedError"):
            hint = "Restart the kernel and run all cells before you hand in: that shows errors like this one."
            verdict = no_points(spec, f"Its cell stopped with {failure}", Diagnosis("cell does not run", hint))
        return verdict, True
