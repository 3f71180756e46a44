"""The files of practice problems, one for each lesson that has any."""

import json
from collections import defaultdict
from pathlib import Path

from course_lib.checking.plain import Json

INSTALLED = Path(__file__).parent / "problems"
SUFFIX = ".practice.json"
FORMAT = 1


def file_name(lesson: str) -> str:
    return lesson + SUFFIX


def dumps(topics: list[Json]) -> bytes:
    """A problem to a line."""
    text = json.dumps({"format": FORMAT, "topics": topics}, ensure_ascii=False, separators=(",", ":"))
    return text.replace('{"question":', '\n{"question":').encode() + b"\n"


def problems_by_topic(notebook_folder: Path) -> dict[str, list[Json]]:
    """In the order of the lessons. A course's own file, beside this or another lesson, replaces the library's."""
    paths = [*INSTALLED.glob(f"*{SUFFIX}"), *notebook_folder.parent.glob(f"*/*{SUFFIX}")]
    paths += notebook_folder.glob(f"*{SUFFIX}")
    found = defaultdict[str, list[Json]](list)
    for _, path in sorted({path.name: path for path in paths}.items()):
        try:
            data = json.loads(path.read_bytes())
        except ValueError:
            raise ValueError(f"{path} is damaged. Copy it again from the lesson as it was handed out.") from None
        if data["format"] > FORMAT:
            raise ValueError(f"{path} was made for a newer course_lib. Install the one that came with the lesson.")
        for entry in data["topics"]:
            found[entry["topic"]] += entry["problems"]
    return dict(found)
