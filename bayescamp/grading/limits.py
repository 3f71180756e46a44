"""How much a submission may take. A course changes these in `nbgrader_config.py`: `c.Bayescamp.cell_seconds = 20`."""

from dataclasses import dataclass, fields
from typing import Any

from bayescamp.errors import CourseError

OUT_OF_MEMORY = 99  # the exit code of a student's process that has met its limit


@dataclass(frozen=True)
class Limits:
    cell_seconds: float = 10  # a cell that the student wrote, or all the calls of one exercise
    lesson_cell_seconds: float = 90  # a cell that came with the lesson, and any cell of a plain nbgrader notebook
    total_seconds: float = 300
    memory_megabytes: int = 2000
    file_megabytes: float = 50
    spawn: bool = False  # start each process afresh, as on Windows and macOS

    @classmethod
    def of(cls, config: Any) -> "Limits":
        settings, known = dict(config.get("Bayescamp", {})), [field.name for field in fields(cls)]
        settings.pop("written_answers", None)  # not a limit: lessons/ungraded.py reads it
        for name, value in settings.items():
            if name not in known:
                names = ", ".join([*known, "written_answers"])
                raise CourseError(f"nbgrader_config.py sets c.Bayescamp.{name}. The settings are: {names}.")
            if name != "spawn" and not (isinstance(value, int | float) and value > 0):
                raise CourseError(f"In nbgrader_config.py, c.Bayescamp.{name} must be a number above 0, not {value!r}.")
        return cls(**settings)
