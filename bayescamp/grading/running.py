"""Run a repaired notebook in the student's process, and judge its exercises from outside.

1. Each declared exercise is judged on its answer alone: the definition and what that needs, in an empty namespace.
2. The notebook is run from the top, for the outputs that a marker sees and for an instructor's own `assert` tests.

A test that fails in a way that its surroundings could explain is tried in the other of those two ways as well. The
definition is the same both times, so this mends what the text could not show, and does not pick among guesses.
"""

import contextlib
import errno
import re
from dataclasses import dataclass, field
from typing import Any

from bayescamp.grading.limits import Trouble
from bayescamp.grading.outputs import error_output, result_output
from bayescamp.grading.plan import Cell, Plan
from bayescamp.grading.repair.code import Step
from bayescamp.grading.repair.needs import Program, program_for
from bayescamp.grading.repair.rebuilding import Repaired
from bayescamp.grading.session import OutOfTime, Session
from bayescamp.grading.student.handle import Stopped
from course_lib.cells.roles import awarded, grade_id, is_test, role, tagged
from course_lib.cells.statements import statements
from course_lib.checking.cards import verdict_card
from course_lib.checking.plain import Json
from course_lib.checking.spec import Spec
from course_lib.checking.verdict import Diagnosis, Verdict, judge, no_points

_NO_MODULE = re.compile(r"No module named '(\w{1,60})")
_NO_SPACE = re.compile(rf"\[Errno ({errno.ENOSPC}|{errno.EDQUOT})\]")
_STANDARD_TEST_LINE = re.compile(r"^(check\(.*\)|award\(.*\)|from bayescamp import award|#.*)\s*$", re.MULTILINE)
_STOPPED_HINT = (
    "Look for a loop whose condition never changes, or a list that grows while you go through it. Only this exercise is"
    " affected."
)
_RUN_ALL_HINT = "Restart the kernel and run all cells before you hand in: that shows errors like this one."


@dataclass
class Run:
    """What a run found. The outputs are written into the cells themselves."""

    verdicts: dict[str, Verdict] = field(default_factory=dict)
    incidents: list[str] = field(default_factory=list)
    missing_modules: set[str] = field(default_factory=set)
    protections: list[str] = field(default_factory=list)


@dataclass
class _Test:
    """A test cell, and what has become of it. `errors` are those raised on the way, as "Name: message"."""

    cell: Cell
    spec: Spec | None  # None for an instructor's own `assert` cell
    asserts: str
    answer_place: int | None
    program: Program
    verdict: Verdict | None = None
    errors: list[str] = field(default_factory=list)

    @property
    def passed(self) -> bool:
        return self.verdict is not None and self.verdict.status == "passed"


def run_notebook(notebook: Repaired, plan: Plan, files: dict[str, bytes]) -> Run:
    with contextlib.closing(Session(plan, files)) as session:
        return _Runner(notebook, plan, session).run()


def _errors(outputs: list[Json]) -> list[str]:
    return [f"{one['ename']}: {one['evalue']}".removesuffix(": ") for one in outputs if one["output_type"] == "error"]


class _Runner:
    def __init__(self, notebook: Repaired, plan: Plan, session: Session) -> None:
        self.notebook, self.plan, self.session, self.found = notebook, plan, session, Run()
        self.outputs: dict[str, list[Json]] = {}  # of each statement that has been run by itself
        self.tests: list[_Test] = []
        for cell, place in zip(notebook.cells, notebook.places):
            if place is not None and cell["cell_type"] == "code" and is_test(cell):
                spec = plan.specs.get(awarded(cell) or "")
                asserts = _STANDARD_TEST_LINE.sub("", cell["source"]).strip() if spec else cell["source"]
                answer = max((answer for answer in plan.asked if answer < place), default=None)
                program = program_for(notebook.code, answer, place, asserts)
                self.tests.append(_Test(cell, spec, asserts, answer, program))

    def run(self) -> Run:
        declared = [test for test in self.tests if test.spec]
        for test in declared:
            self._try(test, test.program.steps)
            # What a statement does beyond defining a name may outlast the namespace, so it gets its own process.
            own = [step.statement for step in test.program.steps if not step.is_given and not step.is_blank]
            self.session.forget(restart=any(one.changes or not one.binds for one in own))
        try:
            if len(declared) < len(self.tests) or self.plan.all_cells or self._has_more_to_show():
                self._run_from_the_top()
                for test in self.tests:
                    if not test.spec and self._is_doubtful(test):
                        self.session.forget(restart=True)
                        self._try(test, test.program.steps)
        except OutOfTime:
            if not all(test.verdict for test in self.tests):
                raise
        for test in self.tests:
            self._conclude(test)
        self.found.protections = self.session.protections
        return self.found

    def _shown_cells(self) -> list[Cell]:
        """The cells that a run from the top takes in. A blank answer could only wipe out one given elsewhere."""
        plan = self.plan
        return [
            cell
            for cell in self.notebook.cells
            if cell["cell_type"] == "code"
            and not (grade_id(cell) in plan.specs and cell["source"] in plan.handout)
            and not (
                tagged(cell, "explore") and not grade_id(cell) and (tagged(cell, "download") or not plan.all_cells)
            )
        ]

    def _has_more_to_show(self) -> bool:
        """Whether any statement could print, fail or have an effect that the answers have not shown already."""
        return any(
            self.outputs.get(one.text, one.kind not in ("function", "import") or "*" in one.binds)
            for cell in self._shown_cells()
            if not is_test(cell)
            for one in statements(cell["source"])
        ) or any(map(self._is_doubtful, self.tests))

    def _run_from_the_top(self) -> None:
        limits, tests = self.plan.limits, {id(test.cell): test for test in self.tests}
        for cell in self._shown_cells():
            source, name = cell["source"], grade_id(cell)
            stopped = [self.outputs[one.text] for one in statements(source) if self._was_stopped(one.text)]
            if test := tests.get(id(cell)):
                if not test.spec or self._is_doubtful(test):
                    self._try(test, [])
            elif stopped:
                cell["outputs"] = stopped[0]
            elif name or source in self.plan.handout or not self.session.hurried:
                is_lessons = not self.plan.specs or tagged(cell, "explore") or source in self.plan.handout
                seconds = limits.lesson_cell_seconds if is_lessons or role(cell, "locked") else limits.cell_seconds
                cell["outputs"] = self._run(source, seconds, f"The cell {name}" if name else "A cell")

    def _is_doubtful(self, test: _Test) -> bool:
        if test.passed or test.answer_place is None or any(error.startswith("Stopped") for error in test.errors):
            return False
        if all(step.is_blank or step.is_given for step in test.program.steps):
            return False
        if test.spec:
            return bool(test.errors) or test.program.may_differ
        is_as_handed_out = not self.notebook.notes and None not in self.notebook.places
        has_error = any(_errors(cell.get("outputs", [])) for cell in self.notebook.cells if not is_test(cell))
        return has_error or not is_as_handed_out or not test.errors[0].startswith("AssertionError")

    def _try(self, test: _Test, steps: list[Step]) -> None:
        """Run the steps and then the test. A second try replaces the first only if it earns more."""
        errors = {step: _errors(self._run_step(step, test)) for step in steps}
        verdict, raised = self._judge(test, test.spec) if test.spec else self._assert(test)
        own = [error for step, found in errors.items() for error in found if not step.is_blank]
        if test.spec and verdict.status == "unwritten" and (causes := [one for one in own if "NotImpl" not in one]):
            diagnosis = Diagnosis("cell does not run", _RUN_ALL_HINT)
            verdict = no_points(test.spec, f"Its cell stopped with {causes[0]}", diagnosis)
        if (
            test.verdict is None
            or verdict.status == "passed"
            or (test.spec and verdict.score(1) > test.verdict.score(1))
        ):
            test.verdict, test.errors = verdict, own + raised

    def _was_stopped(self, text: str) -> bool:
        return any(error.startswith("Stopped") for error in _errors(self.outputs.get(text, [])))

    def _run_step(self, step: Step, test: _Test) -> list[Json]:
        one, limits = step.statement, self.plan.limits
        if not self._was_stopped(one.text):
            is_library = one.kind == "import" and one.module not in self.notebook.code.own_modules
            seconds = limits.lesson_cell_seconds if step.is_given or is_library else self._seconds(test.spec)
            what, keep = f"A statement that {grade_id(test.cell)} needs", one.binds & test.program.callables
            self.outputs[one.text] = self._run(one.text, seconds, what, keep=keep)
        return self.outputs[one.text]

    def _seconds(self, spec: Spec | None) -> float:
        if spec is None:
            return self.plan.limits.lesson_cell_seconds
        return self.plan.limits.cell_seconds + spec.extra_seconds

    def _run(self, source: str, seconds: float, what: str, **how: Any) -> list[Json]:
        try:
            return self.session.run(source, seconds, **how)
        except Stopped as stop:
            self.found.incidents.append(f"{what} {stop}.")
            return [error_output("Stopped", f"This cell {stop}.")]

    def _assert(self, test: _Test) -> tuple[Verdict, list[str]]:
        """An instructor's own test. Its verdict has the error, and never the code."""
        name = grade_id(test.cell) or ""
        outputs = self._run(test.asserts, self.plan.limits.lesson_cell_seconds, f"The cell {name}", testing=True)
        errors = _errors(outputs)
        if not errors or test.verdict is None:
            test.cell["outputs"] = [output for output in outputs if output.get("name") != "stderr"]
        if not errors:
            return Verdict(name, "passed", {}, ""), errors
        is_unwritten, summary = errors[0].startswith("NotImplementedError"), f"The test stopped with {errors[0]}"
        return Verdict(name, "unwritten" if is_unwritten else "failed", {}, summary), errors

    def _judge(self, test: _Test, spec: Spec) -> tuple[Verdict, list[str]]:
        errors: list[str] = []

        def stand_in(request: Json) -> Json:
            reply = self.session.ask(request, self._seconds(spec))
            errors.extend(f"{one['error']}: {one['message']}" for one in reply.get("results", []) if "error" in one)
            return reply

        try:
            verdict = judge(spec, stand_in)
        except Stopped as stop:
            self.found.incidents.append(f"The answer {spec.name} {stop}.")
            return no_points(spec, f"Your code {stop}.", Diagnosis("did not finish", _STOPPED_HINT)), ["Stopped"]
        except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
            self.found.incidents.append(f"What {spec.name} returned could not be judged ({type(error).__name__}).")
            return no_points(spec, "What your code returned could not be read."), []
        if test.asserts and verdict.score(1) and (further := self._assert(test)[1]):
            return no_points(spec, "It fails a further test that your instructor added."), errors + further
        return verdict, errors

    def _conclude(self, test: _Test) -> None:
        """Write the verdict into the cell, and tell the instructor of any loss that may not be the student's doing."""
        assert test.verdict is not None
        self.found.verdicts[grade_id(test.cell) or ""] = verdict = test.verdict
        if test.spec:
            card = {
                "output_type": "display_data",
                "data": verdict_card(verdict, True)._repr_mimebundle_(),
                "metadata": {},
            }
            test.cell["outputs"] = [card, result_output(repr(verdict.score(test.spec.points)))]
        if test.passed or test.answer_place is None:
            return
        errors, name = "\n".join(test.errors), grade_id(self.plan.master[test.answer_place])
        if _NO_SPACE.search(errors):
            raise Trouble("no space is left on the disk that holds its scratch folder")
        for module in sorted(set(_NO_MODULE.findall(errors)))[:5]:
            self.found.missing_modules.add(module)
            self.found.incidents.append(f"{name} needs {module}, which is not installed for the grader or handed in.")
        for asked in sorted(self.plan.asked[test.answer_place]):
            found = self.notebook.code.candidates(test.answer_place, asked)
            if len({step.piece for step in found}) > 1 and len({step.statement.text for step in found}) > 1:
                self.found.incidents.append(f"{name} is answered in several cells, of which only one can count.")
