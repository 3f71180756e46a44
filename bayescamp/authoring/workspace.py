"""`bayescamp lab`: a folder of lessons to work in."""

import shutil
from pathlib import Path

from bayescamp.course import Course
from bayescamp.errors import CourseError


def fill_workspace(course: Course, folder: Path) -> Path:
    """Copy in the lessons' files that are not there yet, and return the first notebook. Nothing is overwritten."""
    handouts = course.handouts
    if any(folder.resolve().is_relative_to(course.root / part) for part in ("notebooks", "solutions")):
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
