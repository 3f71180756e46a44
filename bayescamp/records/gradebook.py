"""Opening a course's gradebook."""

import os
import sysconfig
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import setenv

from bayescamp.course import Course


def path_with_our_commands() -> str:
    """nbgrader runs `alembic` by name, which fails where the environment has not been activated."""
    return os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])


def has_gradebook(course: Course) -> bool:
    url = CourseDirectory(config=course.config).db_url
    return not url.startswith("sqlite:///") or Path(url.removeprefix("sqlite:///")).exists()


def open_gradebook(course: Course) -> Gradebook:
    """The gradebook, made if there is none yet. Use it in a `with` block."""
    folders = CourseDirectory(config=course.config)
    with setenv(PATH=path_with_our_commands()):
        return Gradebook(folders.db_url, folders.course_id)
