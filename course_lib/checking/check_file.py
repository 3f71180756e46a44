"""`checks.json`: a lesson's exercises with their visible cases, as students get them."""

import json
from pathlib import Path

from course_lib.checking.kinds import spec_of
from course_lib.checking.spec import NEWER_KEYS, Spec

FILE_NAME = "checks.json"
FORMAT = 2


def dumps(lesson: str, specs: list[Spec]) -> str:
    """The text of a lesson's check file, an exercise to a line, in the oldest format that holds it."""
    entries = [spec.to_json() for spec in specs]
    needed = FORMAT if any(NEWER_KEYS & entry.keys() for entry in entries) else 1
    lines = ",\n".join(json.dumps(entry, separators=(",", ":")) for entry in entries)
    return f'{{"format": {needed}, "lesson": {json.dumps(lesson)}, "exercises": [\n{lines}\n]}}\n'


def read(path: Path) -> tuple[str, dict[str, Spec]]:
    """The lesson's name and its exercises, by name."""
    try:
        data = json.loads(path.read_text(encoding="utf-8-sig"))
        if data["format"] <= FORMAT:
            return data["lesson"], {spec.name: spec for spec in map(spec_of, data["exercises"])}
    except NotImplementedError:
        pass
    except (ValueError, KeyError, TypeError, AttributeError):
        raise ValueError(f"{path} is damaged. Copy it again from the lesson as it was handed out.") from None
    raise ValueError(f"{path} was made for a newer course_lib. Install the one that came with the lesson.")
