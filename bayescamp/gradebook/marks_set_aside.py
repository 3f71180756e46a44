"""A mark counts exactly as long as its answer does. One that loses its answer is set aside, and never deleted."""

import hashlib

from bayescamp.gradebook.nbgrader_tables import Comment, Grade
from bayescamp.gradebook.opening import Gradebook
from bayescamp.gradebook.tables import MarkSetAside


def answer_digest(answer: str | None) -> str:
    """The same for answers that differ only in white space at the ends of lines, which editors change unasked."""
    text = "\n".join(line.rstrip() for line in (answer or "").strip().split("\n"))
    return "none" if answer is None else hashlib.sha256(text.encode()).hexdigest()[:16]


def _marked(row: Grade | Comment) -> dict[str, float | str]:
    """What a marker has put into the row, by column."""
    return {column: value for column in row.MARKERS_COLUMNS if (value := getattr(row, column)) is not None}


def set_aside(db: Gradebook, row: Grade | Comment, lesson: str, student: str, cell: str, answer: str | None) -> None:
    """Move whatever a marker gave for this answer out of nbgrader's row."""
    if marked := _marked(row):
        db.save(MarkSetAside(lesson=lesson, student=student, cell=cell, answer_digest=answer_digest(answer), **marked))
    for column in marked:
        setattr(row, column, None)


def take_back(db: Gradebook, lesson: str, student: str, answers: dict[str, str]) -> dict[str, MarkSetAside]:
    """Remove and return the marks that were set aside for exactly these answers, by cell."""
    aside = db.rows(MarkSetAside, lesson=lesson, student=student)
    found = {mark.cell: mark for mark in aside if mark.answer_digest == answer_digest(answers.get(mark.cell))}
    for mark in found.values():
        db.remove(mark)
    return found


def restore(row: Grade | Comment, mark: MarkSetAside) -> None:
    """Put a mark that was taken back into nbgrader's row, unless a marker has given a newer one."""
    if not _marked(row):
        for column in row.MARKERS_COLUMNS:
            setattr(row, column, getattr(mark, column))
