"""The parts of a course folder that no --out may write into."""

from pathlib import Path

from bayescamp.course import CONFIG, Course

_OWN = ("solutions", "notebooks", "autograde_tests", "submitted", "attempts", "autograded", "feedback", CONFIG)


def own_part(course: Course, path: Path) -> str | None:
    """The name of the course's own folder or file that `path` is, or lies in."""
    return next((name for name in _OWN if path.resolve().is_relative_to((course.root / name).resolve())), None)
