"""A course folder: where its parts are, and which lessons it has."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from bayescamp.errors import CourseError

CONFIG = "nbgrader_config.py"
BOOKKEEPING = ("timestamp.txt", "submission_secret.txt")  # nbgrader's own files in a submission's folder


@dataclass(frozen=True)
class Course:
    root: Path

    @classmethod
    def find(cls, folder: Path) -> "Course":
        """The course that `folder` is, or lies in."""
        folder = folder.resolve()
        for root in (folder, *folder.parents) if folder.is_dir() else ():
            if (root / CONFIG).is_file() and (root / "autograde_tests").is_dir():
                return cls(root)
        raise CourseError(
            f"{folder} is not in a course (a folder with {CONFIG} and autograde_tests). "
            "Name one with --course, or make one with `bayescamp init DIR`."
        )

    @classmethod
    def stock(cls) -> "Course":
        """The course that comes with the package: package data in a wheel, the repository in a checkout."""
        package = Path(__file__).resolve().parent
        return cls(package / "stock" if (package / "stock").is_dir() else package.parent)

    # What the instructor writes, and what is built from it. These hold a folder or a file for each lesson.

    @property
    def solutions(self) -> Path:
        return self.root / "solutions"

    @property
    def declarations(self) -> Path:
        return self.root / "autograde_tests"

    @property
    def handouts(self) -> Path:
        return self.root / "notebooks"

    @property
    def reports(self) -> Path:
        return self.root / "reports"

    # Students' work. As in nbgrader, each of these holds STUDENT/LESSON/.

    @property
    def submitted(self) -> Path:
        return self.root / "submitted"

    @property
    def attempts(self) -> Path:
        return self.root / "attempts"

    @property
    def autograded(self) -> Path:
        return self.root / "autograded"

    @property
    def feedback(self) -> Path:
        return self.root / "feedback"

    @property
    def build_record(self) -> Path:
        return self.root / ".bayescamp-built.json"

    @property
    def lessons(self) -> list[str]:
        found = self.solutions.glob("[!.]*/*.ipynb")
        return sorted({notebook.parent.name for notebook in found})

    def lesson(self, wanted: str) -> str:
        """A lesson's name, from its folder's name or its number."""
        name = Path(wanted).name.removesuffix(".ipynb")
        if name in self.lessons:
            return name
        numbered = [lesson for lesson in self.lessons if name.isdecimal() and _number(lesson) == int(name)]
        if len(numbered) == 1:
            return numbered[0]
        if numbered:
            raise CourseError(f"Lesson {wanted} could be {' or '.join(numbered)}. Give the whole name.")
        raise CourseError(f"There is no lesson {wanted!r}. This course has: {', '.join(self.lessons)}.")

    def solution(self, lesson: str) -> Path:
        """The lesson's source. A lesson is one notebook, usually named after its folder."""
        notebooks = sorted((self.solutions / lesson).glob("[!.]*.ipynb"))
        if len(notebooks) != 1:
            names = ", ".join(notebook.name for notebook in notebooks) or "none"
            raise CourseError(f"solutions/{lesson} must hold exactly one notebook, and holds: {names}.")
        return notebooks[0]

    def handout(self, lesson: str) -> Path:
        """The notebook that students get."""
        return self.handouts / lesson / self.solution(lesson).name

    def tests(self, lesson: str) -> Path:
        return self.declarations / f"{lesson}.py"

    def submissions(self, lesson: str) -> dict[str, Path]:
        """The folder of each student who has handed the lesson in."""
        found = (folder / lesson for folder in sorted(self.submitted.glob("[!.]*")))
        return {folder.parent.name: folder for folder in found if folder.is_dir()}

    @property
    def seed_file(self) -> Path:
        return self.declarations / "seed.txt"

    @property
    def seed(self) -> str:
        seed = self.seed_file.read_text(encoding="utf-8-sig").strip() if self.seed_file.is_file() else ""
        if not seed:
            raise CourseError(f"{self.seed_file} is missing or empty. Restore it, or write any secret text into it.")
        return seed

    @cached_property
    def config(self) -> Any:
        """nbgrader's configuration, as the course's file sets it."""
        from traitlets.config import PyFileConfigLoader

        try:
            return PyFileConfigLoader(CONFIG, path=str(self.root)).load_config()
        except Exception as error:
            raise CourseError(f"{self.root / CONFIG} cannot be run: {type(error).__name__}: {error}") from error


def _number(lesson: str) -> int | None:
    prefix = lesson.partition("_")[0]
    return int(prefix) if prefix.isdecimal() else None
