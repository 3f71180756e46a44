"""Load a lesson's declarations by path, so that an instructor's edits count and no installed copy shadows them."""

import contextlib
import importlib
import linecache
import re
import sys
import traceback
import uuid
from types import ModuleType

from bayescamp.authoring.declarations import draws
from bayescamp.authoring.declarations.exercise import Exercise
from bayescamp.course import Course
from bayescamp.errors import CourseError

_BARE_DECORATOR = re.compile(r"(exercise|repair|pencil|choice|challenge)\(\) (takes 0 positional|missing .*'points')")


def load_exercises(course: Course, lesson: str) -> dict[str, Exercise]:
    """The lesson's exercises by name; none for a plain nbgrader notebook, which has no module of tests."""
    path = course.tests(lesson)
    if not path.is_file():
        return {}
    folder, recorded = (course.solutions / lesson).absolute(), draws.read(course)
    # A package of a name never used before lets the modules share helpers through `from ._shared import …`.
    package = ModuleType(f"autograde_tests_{uuid.uuid4().hex}")
    package.__path__ = [str(path.parent.absolute())]
    sys.modules[package.__name__] = package
    importlib.invalidate_caches()
    linecache.checkcache()
    # Cached bytecode would hide an edit that keeps a file's size and falls within the same second.
    writes_bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        with contextlib.chdir(folder):  # where a declaration finds the lesson's data files
            module = importlib.import_module(f"{package.__name__}.{lesson}")
            exercises = {value.name: value for value in vars(module).values() if isinstance(value, Exercise)}
            for exercise in exercises.values():
                exercise.folder = folder
                exercise.draw_numbers(recorded.get(exercise.name, recorded.get(draws.ANY, "")))
    except Exception as error:
        raise CourseError(describe_failure(error, course)) from error
    finally:
        sys.dont_write_bytecode = writes_bytecode
    return exercises


def describe_failure(error: Exception, course: Course) -> str:
    """An error from a declaration in one line, with the place in `autograde_tests/` that it came from."""
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno))
    ours = [(file, line) for file, line in places if file.startswith(str(course.declarations))]
    where = f"{ours[-1][0].removeprefix(str(course.root))[1:]}, line {ours[-1][1]}: " if ours else ""
    if found := _BARE_DECORATOR.match(str(error)):
        return f"{where}write the decorator with its points, as in @{found[1]}(points=2)."
    return where + (str(error) if isinstance(error, CourseError) else f"{type(error).__name__}: {error}")
