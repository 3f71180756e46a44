"""Grade by running nbgrader's own `autograde` and `generate_feedback` on each submission."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from bayescamp.course import Course
from bayescamp.errors import CourseError
from bayescamp.lessons.build import Lesson
from bayescamp.records.gradebook import open_gradebook
from bayescamp.records.lessons import register


class Score(NamedTuple):
    """Points for code. `failure` says why there are none."""

    student: str
    earned: float
    possible: float
    failure: str = ""


def grade_lesson(course: Course, name: str, student: str | None = None) -> list[Score]:
    found = sorted(folder.parent.name for folder in (course.root / "submitted").glob(f"*/{name}"))
    students = [one for one in found if student in (None, one)]
    if not students:
        raise CourseError(f"Nothing to grade: there is no submitted/{student or 'STUDENT'}/{name}/.")
    lesson = Lesson.read(course, name)
    lesson.write()
    with open_gradebook(course) as gradebook:
        register(gradebook, name, lesson.path.stem, lesson.versions().master)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failures = list(pool.map(lambda one: _run_nbgrader(course, name, one), students))
    with open_gradebook(course) as gradebook:
        possible = gradebook.find_assignment(name).max_code_score
        return [
            Score(one, 0 if failure else gradebook.find_submission(name, one).code_score, possible, failure)
            for one, failure in zip(students, failures)
        ]


def _run_nbgrader(course: Course, lesson: str, student: str) -> str:
    """nbgrader's complaint, if it has one."""
    for step in ("autograde", "generate_feedback"):
        command = [sys.executable, "-m", "nbgrader", step, lesson, f"--CourseDirectory.student_id={student}", "--force"]
        run = subprocess.run(command, cwd=course.root, capture_output=True, text=True, errors="replace")
        if run.returncode:
            return next((line for line in run.stderr.splitlines() if "ERROR" in line), f"nbgrader {step} failed")
    return ""
