"""A note of the files that `build` put into `notebooks/`, so that it never deletes one that it did not make."""

import hashlib
import json
from pathlib import Path

from bayescamp import files
from bayescamp.course import Course

_NOTE = ".bayescamp-built.json"


def _entry(course: Course, path: Path) -> tuple[str, str]:
    return path.relative_to(course.root).as_posix(), hashlib.sha256(path.read_bytes()).hexdigest()


def _noted(course: Course) -> dict[str, str]:
    try:
        return dict(json.loads((course.root / _NOTE).read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return {}  # Without its note, `build` takes every file for the instructor's.


def remember(course: Course, paths: list[Path]) -> None:
    noted = _noted(course) | dict(_entry(course, path) for path in paths)
    files.update(course.root / _NOTE, json.dumps(noted, indent=1, sort_keys=True) + "\n")


def as_made(course: Course, paths: list[Path]) -> list[Path]:
    """Those of the files that `build` made, and that nobody has changed since."""
    noted = _noted(course)
    return [path for path in paths if _entry(course, path) in noted.items()]
