"""`bayescamp demo`: a course with a small sample class in it."""

from pathlib import Path

from bayescamp import files
from bayescamp.course import Course
from bayescamp.lessons.build import Lesson
from bayescamp.lessons.cells import notebook_text
from bayescamp.new_course import create_course
from bayescamp.samples import sample_class

LESSONS = 4
_MARKER = "DEMO.txt"


def demo_course(folder: Path) -> Course:
    """Make the course and its submissions, or return the one that an earlier demo left in `folder`."""
    if (folder / _MARKER).is_file():
        return Course.find(folder)
    course = create_course(folder)
    for name in course.lessons[:LESSONS]:
        lesson = Lesson.read(course, name)
        for student, notebook in sample_class(lesson).items():
            files.write(course.root / "submitted" / student / name / lesson.path.name, notebook_text(notebook))
    files.write(
        course.root / _MARKER, "Made by `bayescamp demo`. The students are samples. Delete the folder at will.\n"
    )
    return course
