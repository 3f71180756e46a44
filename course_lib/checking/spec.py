"""An exercise compiled to data: its cases, the expected values, and what each known mistake gives. No code."""

import json
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from course_lib.checking.compare import Tolerance
from course_lib.checking.plain import Json, decode_answer

FILE_NAME = "checks.json"
FORMAT = 1
EXAMPLES = "examples"


@dataclass(frozen=True)
class Case:
    """One call and its expected result, both as tagged JSON; or one blank of a pencil exercise and its digests."""

    group: str
    arguments: list[Json]
    expected: Json

    @cached_property
    def value(self) -> Any:
        return decode_answer(self.expected)


@dataclass(frozen=True)
class Mistake:
    """A known mistake. `results` has an entry for each case: None where it is right, else its `value` or `error`."""

    name: str
    hint: str
    results: list[dict[str, Json] | None]


@dataclass(frozen=True)
class Challenge:
    """The terms of an open exercise, whose cases are its levels of accuracy. `draw` picks the hidden test's texts."""

    data: str
    train: int
    test: int
    seconds: float
    ceiling: float
    draw: int | None = None


@dataclass(frozen=True)
class Spec:
    """All that is needed to judge one exercise. A pencil exercise has one case for each variable to fill in."""

    name: str
    points: float
    cases: list[Case]
    mistakes: list[Mistake]
    pencil: bool = False
    parameters: list[str] = field(default_factory=list)
    helpers: list[str] = field(default_factory=list)
    accept: str | None = None
    tolerance: Tolerance = Tolerance()
    challenge: Challenge | None = None

    @property
    def groups(self) -> list[str]:
        """The groups that share the points."""
        return list(dict.fromkeys(case.group for case in self.cases if case.group != EXAMPLES))

    def to_json(self) -> Json:
        return {name: value for name, value in asdict(self).items() if name != "challenge" or value}

    @classmethod
    def from_json(cls, data: Json) -> "Spec":
        parts = {
            "cases": [Case(**case) for case in data["cases"]],
            "mistakes": [Mistake(**mistake) for mistake in data["mistakes"]],
            "tolerance": Tolerance(**data["tolerance"]),
            "challenge": Challenge(**data["challenge"]) if "challenge" in data else None,
        }
        return cls(**data | parts)


def dumps(lesson: str, specs: list[Spec]) -> str:
    """The text of a lesson's check file, an exercise to a line."""
    lines = ",\n".join(json.dumps(spec.to_json(), separators=(",", ":")) for spec in specs)
    return f'{{"format": {FORMAT}, "lesson": {json.dumps(lesson)}, "exercises": [\n{lines}\n]}}\n'


def read(path: Path) -> tuple[str, dict[str, Spec]]:
    """The lesson's name and its exercises, by name."""
    try:
        data = json.loads(path.read_text(encoding="utf-8-sig"))
        if data["format"] <= FORMAT:
            return data["lesson"], {item["name"]: Spec.from_json(item) for item in data["exercises"]}
    except (ValueError, KeyError, TypeError):
        raise ValueError(f"{path} is damaged. Copy it again from the lesson as it was handed out.") from None
    raise ValueError(f"{path} was made for a newer course_lib. Install the one that came with the lesson.")
