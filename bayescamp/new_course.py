"""`bayescamp init`: a private copy of the stock course."""

import secrets
import shutil
from pathlib import Path

from bayescamp import files
from bayescamp.course import CONFIG, Course
from bayescamp.errors import CourseError
from bayescamp.lessons.cells import read_notebook
from bayescamp.lessons.student_version import make_versions
from bayescamp.records.gradebook import open_gradebook
from bayescamp.records.lessons import register


def create_course(folder: Path) -> Course:
    """The stock course is kept built and proved, so copying it is enough."""
    if folder.exists() and (not folder.is_dir() or any(not entry.name.startswith(".") for entry in folder.iterdir())):
        raise CourseError(f"{folder} already exists and is not an empty folder. Choose another name.")
    stock, course = Course.stock(), Course(folder.resolve())
    for part in ("solutions", "notebooks", "autograde_tests"):
        ignore = shutil.ignore_patterns(".*", "__pycache__")
        shutil.copytree(stock.root / part, course.root / part, ignore=ignore, copy_function=shutil.copyfile)
    shutil.copyfile(stock.root / CONFIG, course.root / CONFIG)
    files.write(course.seed_file, secrets.token_hex(16) + "\n")
    with open_gradebook(course) as gradebook:
        for lesson in course.lessons:
            path = course.solution(lesson)
            register(gradebook, lesson, path.stem, make_versions(course, lesson, read_notebook(path)).master)
    return course
