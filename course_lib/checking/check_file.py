"""`checks.json`: a lesson's exercises with their visible cases, as students get them."""

import json
from pathlib import Path

from course_lib.checking.kinds import KINDS
from course_lib.checking.spec import Spec

FILE_NAME = "checks.json"
FORMAT = 1


def dumps(lesson: str, specs: list[Spec]) -> str:
    """The text of a lesson's check file, an exercise to a line."""
    lines = ",\n".join(json.dumps(spec.to_json(), separators=(",", ":")) for spec in specs)
    return f'{{"format": {FORMAT}, "lesson": {json.dumps(lesson)}, "exercises": [\n{lines}\n]}}\n'


def read(path: Path) -> tuple[str, dict[str, Spec]]:
    """The lesson's name and its exercises, by name."""
    try:
        data = json.loads(path.read_text(encoding="utf-8-sig"))
        if data["format"] <= FORMAT:
            entries = data["exercises"]
            specs = [kind.from_json(entry) for entry in entries for kind in KINDS.values() if kind.is_stored_as(entry)]
            if len(specs) == len(entries):  # otherwise it holds a kind that this library does not know
                return data["lesson"], {spec.name: spec for spec in specs}
    except (ValueError, KeyError, TypeError, AttributeError):
        raise ValueError(f"{path} is damaged. Copy it again from the lesson as it was handed out.") from None
    raise ValueError(f"{path} was made for a newer course_lib. Install the one that came with the lesson.")
