"""`bayescamp build`: every file that follows from a lesson's solution and declarations."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from nbformat import NotebookNode

from bayescamp import files
from bayescamp.course import Course
from bayescamp.errors import CourseError
from bayescamp.exercises.compile import compile_exercise
from bayescamp.exercises.declare import Exercise
from bayescamp.exercises.load import load_exercises
from bayescamp.exercises.prove import SEEDS, prove
from bayescamp.lessons import running
from bayescamp.lessons.cells import notebook_text, read_notebook
from bayescamp.lessons.marking_up import mark_up
from bayescamp.lessons.student_version import Versions, make_versions
from bayescamp.lessons.ungraded import as_set
from course_lib.checking import spec as specs
from course_lib.checking.compare import Tolerance, difference


@dataclass(frozen=True)
class Lesson:
    """A lesson as its sources have it now, whether or not it has been built since they changed."""

    course: Course
    name: str
    solution: NotebookNode
    exercises: list[Exercise]

    @classmethod
    def read(cls, course: Course, name: str) -> "Lesson":
        solution = read_notebook(course.solution(name))
        return cls(course, name, solution, mark_up(solution, name, load_exercises(course, name)))

    @property
    def path(self) -> Path:
        return self.course.solution(self.name)

    @cached_property
    def versions(self) -> Versions:
        return make_versions(self.course, self.name, as_set(self.course, self.name, self.solution))

    @cached_property
    def companions(self) -> dict[Path, bytes]:
        """The files that go with the notebook, by their path within its folder: the checks, and any others there."""
        folder = self.path.parent
        found = {path.relative_to(folder): path for path in sorted(folder.rglob("*")) if path.is_file()}
        kept = {
            name: path.read_bytes()
            for name, path in found.items()
            if name.suffix != ".ipynb" and not any(part.startswith((".", "__pycache__")) for part in name.parts)
        }
        if self.exercises:
            checks = specs.dumps(self.name, [compile_exercise(exercise) for exercise in self.exercises])
            kept[Path(specs.FILE_NAME)] = checks.encode()
        return kept

    def prove(self, seeds: int = SEEDS) -> None:
        solved = running.solved_names(self.solution, self.path) if self.exercises else {}
        problems = [
            problem for exercise in self.exercises for problem in prove(exercise, solved, self.course.seed, seeds)
        ]
        if problems:
            raise CourseError("\n".join([f"{self.name} would not mark fairly.", *problems]))

    def outdated(self) -> dict[Path, bytes | None]:
        """The files that are not as they should be, with their right content; None for one that should go."""
        handout = self.course.handout(self.name)
        wanted = {
            self.path: notebook_text(self.solution).encode(),
            handout: notebook_text(self.versions.handout).encode(),
        }
        for name, content in self.companions.items():
            wanted |= {self.path.parent / name: content, handout.parent / name: content}
        strays = [path for path in handout.parent.glob("[!.]*") if path.is_file() and path not in wanted]
        return {path: content for path, content in wanted.items() if not _holds(path, content)} | dict.fromkeys(strays)

    def write(self) -> list[Path]:
        """Bring the outdated files up to date, and return them."""
        outdated = self.outdated()
        for path, content in outdated.items():
            if content is None:
                path.unlink()
            else:
                files.write(path, content)
        return list(outdated)


def _holds(path: Path, content: bytes) -> bool:
    """Line ends do not count in what we generate, nor the last digits of a check, which vary between machines."""
    if not path.is_file():
        return False
    found = path.read_bytes()
    if found == content or (path.suffix != ".ipynb" and path.name != specs.FILE_NAME):
        return found == content
    try:
        return difference(json.loads(content), json.loads(found), Tolerance(1e-10, 1e-14)) is None
    except ValueError:
        return False


def refuse_twin_names(lessons: list[Lesson]) -> None:
    """`check` finds an exercise by its name alone."""
    owners: dict[str, str] = {}
    for lesson in lessons:
        for exercise in lesson.exercises:
            if owners.setdefault(exercise.name, lesson.name) != lesson.name:
                raise exercise.error(
                    f"both {owners[exercise.name]} and {lesson.name} have one of this name. Rename one"
                )


def orphans(course: Course) -> list[Path]:
    """Folders in `notebooks/` that no solution is behind."""
    return sorted(path for path in (course.root / "notebooks").glob("[!.]*/") if path.name not in course.lessons)
