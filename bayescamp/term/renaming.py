"""Grades, work and deadlines are kept under a lesson's name, so a lesson that has any cannot be renamed."""

from bayescamp.course import Course
from bayescamp.errors import CourseError
from bayescamp.gradebook.assignments import answer_cell_names, known_lessons
from bayescamp.gradebook.opening import Gradebook
from bayescamp.notebook_files import read_cells
from course_lib.cells.roles import grade_id


def renamed_and_removed(db: Gradebook, chosen: list[str]) -> tuple[list[str], list[str]]:
    """Sentences on the lessons that have records and are gone: those that became one of `chosen`, and the others."""
    in_use = {name for name, known in known_lessons(db).items() if known.is_graded}
    renamed, removed = [], []
    for old, cells in _lost_lessons(db).items():
        discard = f"To delete its grades and deadline instead, run `nbgrader db assignment remove {old} --force`."
        if heirs := [name for name in chosen if name not in in_use and _has_most_of(db.course, name, cells)]:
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


def refuse_to_leave_out(db: Gradebook, named: list[str]) -> None:
    """Refuse an export that would lack the work that is stored under a lesson's old name.

    Where lessons are `named`, only their earlier names matter: those with their number or most of their answers.
    """
    for lost, cells in _lost_lessons(db).items():
        problem = (
            f"The course has work, a deadline or grades for {lost}, which is no longer in solutions/, so they would be "
            "left out. If it was renamed, give its folder, notebook and module their old names again."
        )
        if not named:
            raise CourseError(f"{problem} If it was dropped, name the lessons to export.")
        for lesson in named:
            same_number = (number := lesson.partition("_")[0]).isdecimal() and number == lost.partition("_")[0]
            if same_number or _has_most_of(db.course, lesson, cells):
                raise CourseError(
                    f"{problem} If {lesson} replaces it, delete its grades for good with "
                    f"`nbgrader db assignment remove {lost} --force`."
                )


def _lost_lessons(db: Gradebook) -> dict[str, set[str]]:
    """The lessons with records that `solutions/` no longer has, each with the names of its answer cells.

    A deadline alone matters only if the lesson lives on under another name, and would be graded without it.
    """
    lost, lessons = {}, db.course.lessons
    for name, known in known_lessons(db).items():
        if name not in lessons:
            cells, has_work = answer_cell_names(db, name), known.is_graded or db.course.submissions(name)
            if has_work or (known.due and any(_has_most_of(db.course, lesson, cells) for lesson in lessons)):
                lost[name] = cells
    return lost


def _has_most_of(course: Course, lesson: str, cells: set[str]) -> bool:
    """Whether the lesson has most of these answer cells, and so seems to be theirs under another name."""
    try:
        return 2 * len(cells & {grade_id(cell) for cell in read_cells(course.solution(lesson))}) > len(cells)
    except CourseError:
        return False  # A lesson that cannot be read is refused when it is built itself.
