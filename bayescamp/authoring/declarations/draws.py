"""`autograde_tests/draws.json`: for each pencil question, the text from which this course's numbers are drawn.

It is apart from the seed, which can then be changed after students have their questions.
"""

import json
from collections.abc import Iterable

from bayescamp.authoring.declarations.exercise import Exercise
from bayescamp.course import Course
from bayescamp.errors import CourseError

ANY = "*"  # stands for each question that has no entry yet. Without it, a question has its usual numbers


def read(course: Course) -> dict[str, str]:
    try:
        return {name: str(draw) for name, draw in json.loads(course.draws_file.read_bytes()).items()}
    except FileNotFoundError:
        return {}
    except (ValueError, AttributeError):
        raise CourseError(
            f"{course.draws_file} is damaged. Restore it: it fixes the numbers that students have."
        ) from None


def dumps(draws: dict[str, str]) -> bytes:
    return json.dumps(draws, indent=1, sort_keys=True).encode() + b"\n"


def with_those_of(course: Course, exercises: Iterable[Exercise]) -> dict[str, str]:
    return read(course) | {exercise.name: exercise.draw for exercise in exercises if exercise.draw}
