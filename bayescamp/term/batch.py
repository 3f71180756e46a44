"""Grade a class: hand out the jobs, and be the one writer of their results."""

import json
import pickle
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from pathlib import Path

from nbgrader.api import Gradebook

from bayescamp import files
from bayescamp.authoring.lessons.build import Lesson
from bayescamp.course import BOOKKEEPING, Course
from bayescamp.errors import CourseError
from bayescamp.gradebook.lessons import register
from bayescamp.gradebook.results import Digests, Recorder
from bayescamp.gradebook.standing import Summary
from bayescamp.grading.executors import Workers
from bayescamp.grading.job import answers_in, grade_submission
from bayescamp.grading.limits import ignored_settings
from bayescamp.grading.plan import Plan, Result, Submission
from bayescamp.grading.planning import failing_solutions, make_plan, notebooks_elsewhere, read_submission
from bayescamp.notebook_files import read_notebook
from bayescamp.term.listing import some
from bayescamp.term.renaming import renamed_and_removed
from bayescamp.term.settling import settle


@dataclass
class Outcome:
    """What one run did to one lesson."""

    lesson: str
    summaries: list[Summary] = field(default_factory=list)
    ran: set[str] = field(default_factory=set)
    unchanged: int = 0
    changed: dict[str, tuple[float, float]] = field(default_factory=dict)  # the tests' points before and after
    warnings: list[str] = field(default_factory=list)
    protections: set[str] | None = None
    troubled: dict[str, str] = field(default_factory=dict)  # why these could not be run again; their grades stand


@dataclass
class Batch:
    course: Course
    gradebook: Gradebook
    workers: Workers
    student: str | None = None
    all_cells: bool = False
    force: bool = False
    on_progress: Callable[[str, int, int], None] = lambda lesson, done, total: None
    on_unconfined: Callable[[], None] = lambda: None

    def grade(self, name: str) -> Outcome:
        folders = {
            student: path for student, path in self.course.submissions(name).items() if self.student in (None, student)
        }
        lesson, outcome = Lesson.read(self.course, name), Outcome(name)
        if renamed := renamed_and_removed(self.course, [lesson])[0]:
            raise CourseError(renamed[0])
        lesson.write_source()
        register(self.gradebook, name, lesson.path.stem, lesson.versions.master)
        plan, recorder = make_plan(lesson, self.all_cells), Recorder(self.gradebook, name)
        for exercise in failing_solutions(lesson, plan):
            outcome.warnings.append(
                f"The lesson's own solution fails {exercise}. Run `bayescamp build {name}` to see why."
            )
        outcome.warnings += ignored_settings(self.course.config)
        for part in ("autograded", "feedback"):
            files.clear_partials(self.course.root / part, f"*/{name}")
        lacking: dict[str, list[str]] = defaultdict(list)
        for done, (student, digests, result) in enumerate(self._results(plan, folders, recorder), 1):
            if result is None:
                outcome.unchanged += 1
            elif result.try_again and recorder.has_grade_for(student, digests.files):
                outcome.troubled[student] = result.failure
            else:
                self._record(plan, recorder, student, digests, result, outcome)
                for module in result.missing_modules:
                    lacking[module].append(student)
            self.on_progress(name, done, len(folders))
        for module, students in sorted(lacking.items(), key=lambda entry: -len(entry[1]))[:20]:
            outcome.warnings.append(
                f"Answers by {some(sorted(students))} lost points for want of the module {module}. If it is allowed,"
                " install its package and grade again."
            )
        if outcome.troubled:
            names, cause = some(sorted(outcome.troubled)), min(outcome.troubled.values())
            outcome.warnings.append(f"The work of {names} could not be run again, so its earlier grade stands. {cause}")
        outcome.summaries = settle(self.course, self.gradebook, name, self.student)
        return outcome

    def _results(
        self, plan: Plan, folders: dict[str, Path], recorder: Recorder
    ) -> Iterator[tuple[str, Digests, Result | None]]:
        """Each student's result as it arrives, or None if theirs still stands. Few jobs are in memory at a time."""
        packed, waiting = pickle.dumps(plan), list(reversed(folders))
        running: dict[Future[Result], tuple[str, Digests, Submission]] = {}
        while waiting or running:
            while waiting and len(running) < 2 * self.workers.size:
                student = waiting.pop()
                try:
                    digests = Digests(plan.digest, files.folder_digest(folders[student]))
                    if (
                        not self.force
                        and recorder.is_current(student, digests)
                        and self._output(plan, student).is_file()
                    ):
                        yield student, digests, None
                        continue
                    submission = read_submission(folders[student], plan)
                except OSError as error:
                    yield student, Digests("", ""), Result.of_trouble(f"{error.filename}: {error.strerror}")
                    continue
                running[self.workers.submit(grade_submission, packed, submission)] = student, digests, submission
            for job in self.workers.finished(running):
                (student, digests, submission), result = running.pop(job), _result_of(job)
                look_further = result.unrecognized and not submission.elsewhere
                if look_further and (elsewhere := notebooks_elsewhere(folders[student], plan)):
                    submission = replace(submission, elsewhere=elsewhere)
                    again = self.workers.submit(grade_submission, packed, submission)
                    running[again] = student, digests._replace(tests=""), submission
                else:
                    yield student, digests, result

    def _output(self, plan: Plan, student: str) -> Path:
        return self.course.autograded / student / plan.lesson / plan.file_name

    def _record(
        self, plan: Plan, recorder: Recorder, student: str, digests: Digests, result: Result, outcome: Outcome
    ) -> None:
        """The gradebook's commit comes last: a run that is killed before it is simply done again."""
        path, folder = self._output(plan, student), self.course.submitted / student / plan.lesson
        before, earlier = recorder.auto_score(student), None
        if before is not None and not recorder.knows_answers(student) and path.is_file():  # graded by stock nbgrader
            earlier = answers_in(read_notebook(path).cells, plan.master)
        files.write(path, result.notebook or _failure_notebook(plan, result.failure))
        for name in BOOKKEEPING:
            if (folder / name).is_file() and not (folder / name).is_symlink():
                files.write(path.with_name(name), (folder / name).read_bytes())
            else:
                path.with_name(name).unlink(missing_ok=True)
        is_final = not result.try_again and not result.missing_modules
        recorder.record(student, digests if is_final else digests._replace(tests=""), result, folder, earlier)
        outcome.ran.add(student)
        if before is not None and abs(before - (after := recorder.auto_score(student) or 0)) > 1e-9:
            outcome.changed[student] = before, after
        if result.protections is not None:
            if outcome.protections is None:
                outcome.protections = set(result.protections)
                if "files" not in result.protections:
                    self.on_unconfined()
            outcome.protections &= set(result.protections)


def _result_of(job: "Future[Result]") -> Result:
    try:
        return job.result()
    except Exception as error:  # a cluster's worker that lacks Bayescamp, say
        return Result.of_trouble(f"the job was lost: {type(error).__name__}: {error}")


def _failure_notebook(plan: Plan, reason: str) -> str:
    """The blank lesson under the reason, so that the formgrader has something to open and marks can be given."""
    notice = {"cell_type": "raw", "id": "not-graded", "metadata": {}, "source": f"NOT GRADED: {reason}"}
    return json.dumps({"cells": [notice, *plan.master], "metadata": plan.metadata, "nbformat": 4, "nbformat_minor": 5})
