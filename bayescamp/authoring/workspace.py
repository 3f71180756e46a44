"""`bayescamp lab`: a folder of lessons to work in."""

import shutil
from pathlib import Path

from bayescamp.course import Course
from bayescamp.errors import CourseError


def nearest_course() -> Course:
    """The course that the current folder lies in, or else the stock course."""
    try:
        return Course.find(Path.cwd())
    except CourseError:
        return Course.stock()


def fill_workspace(course: Course, folder: Path) -> Path:
    """Copy in the lessons' files that are not there yet, and return the first notebook. Nothing is overwritten."""
    handouts = course.handouts
    if any(folder.resolve().is_relative_to(part) for part in (handouts, course.solutions)):
        raise CourseError(f"{folder} belongs to the course, and a build would overwrite your work. Choose another.")
    sources = [path.relative_to(handouts) for path in sorted(handouts.rglob("*")) if path.is_file()]
    sources = [name for name in sources if not any(part.startswith(".") for part in name.parts)]
    notebooks = [name for name in sources if name.suffix == ".ipynb"]
    if not notebooks:
        raise CourseError(f"{handouts} holds no lessons. Run `bayescamp build`.")
    for name in sources:
        if not (folder / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(handouts / name, folder / name)
    return notebooks[0]
