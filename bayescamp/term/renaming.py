"""Grades, work and deadlines are kept under a lesson's name, so a lesson that has any cannot be renamed."""

from bayescamp.authoring.lessons.build import Lesson
from bayescamp.course import Course
from bayescamp.gradebook.lessons import has_most_of, lost_lessons
from bayescamp.gradebook.opening import has_gradebook, open_gradebook


def renamed_and_removed(course: Course, chosen: list[Lesson]) -> tuple[list[str], list[str]]:
    """Sentences on the lessons that have records and are gone: those that became one of `chosen`, and the others."""
    if not has_gradebook(course):
        return [], []
    with open_gradebook(course) as gradebook:
        lost = lost_lessons(course, gradebook)
        in_use = {assignment.name for assignment in gradebook.assignments if assignment.num_submissions}
    renamed, removed = [], []
    for old, cells in lost.items():
        discard = f"To delete its grades and deadline instead, run `nbgrader db assignment remove {old} --force`."
        heirs = [one.name for one in chosen if one.name not in in_use and has_most_of(course, one.name, cells)]
        if heirs:
            renamed.append(
                f"{heirs[0]} seems to be {old} renamed, but its grades, work and deadline are kept under the old name."
                f" Give its folder in solutions/, its notebook and its module in autograde_tests/ the name {old} again;"
                f" the title in the notebook is free to change. {discard}"
            )
        else:
            removed.append(
                f"{old} has grades, work or a deadline, but no folder in solutions/, so it cannot be exported. Restore"
                f" the lesson under that name. {discard}"
            )
    return renamed, removed
