"""The parts of a course folder that no --out may write into."""

from pathlib import Path

from bayescamp.course import CONFIG, Course
from bayescamp.errors import CourseError
from bayescamp.gradebook.opening import gradebook_file

_OWN = ("solutions", "notebooks", "autograde_tests", "submitted", "attempts", "autograded", "feedback", CONFIG)


def own_part(course: Course, path: Path) -> str | None:
    """The name of the course's own folder or file that `path` is, or lies in."""
    return next((name for name in _OWN if path.resolve().is_relative_to((course.root / name).resolve())), None)


def check_out(course: Course, out: Path, suffix: str, given: Path | None = None) -> None:
    """Refuse an --out that would overwrite a record or the input `given`, or that is named as another kind of file."""
    taken = gradebook_file(course), given
    if own_part(course, out) or any(path and out.resolve().is_relative_to(path.resolve()) for path in taken):
        raise CourseError(f"--out {out} would overwrite the course's records or an input. Choose another place.")
    if out.is_dir() or out.suffix.lower() in {".xlsx", ".xls", ".ipynb", ".db", ".lock", ".zip", ".csv"} - {suffix}:
        raise CourseError(f"--out must name a {suffix} file, and {out} is not one.")
