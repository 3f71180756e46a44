"""A student's feedback page."""

import secrets
from pathlib import Path

from bayescamp import files
from bayescamp.authoring.lessons.outline import Outline
from bayescamp.course import Course
from bayescamp.pages import render
from bayescamp.pages.standing import Standing


def write_feedback(course: Course, outline: Outline, standing: Standing, is_returned: bool = False) -> Path:
    """Write the page where nbgrader looks for it, unless it is up to date."""
    student, lesson = standing.summary.student, outline.lesson
    path = course.feedback_page(student, lesson)
    parts = {"title": outline.title, "summary": standing.summary, "items": standing.items}
    files.update(path, render("feedback.html", shows_keys=is_returned or standing.is_past_deadline, **parts))
    # `nbgrader release_feedback` stops at a folder without these two, which only its own exchange provides.
    graded = course.autograded_notebook(student, lesson)
    for name, stand_in in (("timestamp.txt", ""), ("submission_secret.txt", secrets.token_hex(16))):
        original = graded.with_name(name)
        if original.is_file():
            files.update(path.with_name(name), original.read_bytes())
        elif not path.with_name(name).exists():
            files.write(path.with_name(name), stand_in)
    return path
