"""A lesson's blank versions, kept in a file, because making them imports nbgrader and would delay every `grade`."""

import hashlib
import json
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from nbformat import NotebookNode, from_dict

from bayescamp import files
from bayescamp.course import Course


class Versions(NamedTuple):
    """`master` is blank but has its hidden tests, as the gradebook stores it. `handout` is what students get."""

    master: NotebookNode
    handout: NotebookNode


def _digest(course: Course, solution: NotebookNode) -> str | None:
    """Of all that the versions follow from. None if they may also follow from a course's own steps or templates."""
    text = json.dumps(solution, sort_keys=True)
    if "GenerateAssignment" in course.settings or "AUTOTEST" in text:
        return None
    # A course may be moved, and our own settings are limits on grading, but for one.
    settings = repr(
        {name: values for name, values in course.settings.items() if name not in ("CourseDirectory", "Bayescamp")}
    )
    settings += repr(course.settings.get("Bayescamp", {}).get("written_answers"))
    code = [path.read_text(encoding="utf-8") for path in sorted(Path(__file__).parent.glob("*.py"))]
    return hashlib.sha256(json.dumps([text, settings, metadata.version("nbgrader"), code]).encode()).hexdigest()


def keep(course: Course, lesson: str, solution: NotebookNode, versions: Versions) -> None:
    with suppress(OSError):  # They can always be made again.
        files.update(course.kept_versions / f"{lesson}.json", json.dumps([_digest(course, solution), *versions]))


def kept(course: Course, lesson: str, solution: NotebookNode) -> Versions | None:
    """The versions of this very solution, if they were kept."""
    with suppress(OSError, ValueError, TypeError):
        digest, master, handout = json.loads((course.kept_versions / f"{lesson}.json").read_bytes())
        if digest and digest == _digest(course, solution):
            return Versions(from_dict(master), from_dict(handout))
    return None
