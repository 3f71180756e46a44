"""`bayescamp init`: a private copy of the stock course."""

import secrets
import shutil
from pathlib import Path

from bayescamp import files
from bayescamp.authoring.lessons import build_record
from bayescamp.authoring.lessons.kept_versions import keep
from bayescamp.authoring.lessons.student_version import make_versions
from bayescamp.course import CONFIG, Course
from bayescamp.errors import CourseError
from bayescamp.gradebook.assignments import register
from bayescamp.gradebook.opening import open_gradebook
from bayescamp.notebook_files import read_notebook

# Rosters, downloads, sheets and exports can have any name, so this lists what may go in instead of what may not.
_IGNORED = f"""\
# Git takes the lessons and the settings only: students' names, work and grades stay out of it.
# Keep the repository private, since it holds the solutions, the hidden tests and the seed.
/*
!/.git*
!/README.md
!/{CONFIG}
!/autograde_tests/
!/notebooks/
!/solutions/
__pycache__/
.ipynb_checkpoints/
"""


def create_course(folder: Path) -> Course:
    """The stock course is kept built and proved, so copying it is enough."""
    if folder.exists() and (not folder.is_dir() or any(not entry.name.startswith(".") for entry in folder.iterdir())):
        raise CourseError(f"{folder} already exists and is not an empty folder. Choose another name.")
    stock, course = Course.stock(), Course(folder.resolve())
    hidden = shutil.ignore_patterns(".*", "__pycache__")
    for part in "solutions", "handouts", "declarations":
        shutil.copytree(getattr(stock, part), getattr(course, part), ignore=hidden, copy_function=shutil.copyfile)
    shutil.copyfile(stock.config_file, course.config_file)
    build_record.remember(course, list(files.visible_files(course.handouts)))
    ignored = course.gitignore  # A folder made by `git clone` may have one, whose lines then come last.
    files.write(ignored, _IGNORED.encode() + (ignored.read_bytes() if ignored.is_file() else b""))
    files.write(course.seed_file, secrets.token_hex(16) + "\n")
    with open_gradebook(course) as db, db.transaction():
        for lesson in course.lessons:
            build_record.remember_proof(course, lesson)
            solution = read_notebook(course.solution(lesson))
            versions = make_versions(course, lesson, solution, check_metadata=False)
            keep(course, lesson, solution, versions)
            register(db, lesson, versions.master)
    return course
