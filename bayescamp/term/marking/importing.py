"""Marks back from markers' sheets: all of them, or none."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from nbgrader.api import Gradebook

from bayescamp.course import Course
from bayescamp.errors import CourseError
from bayescamp.gradebook.marks import answer_digest
from bayescamp.gradebook.sheets import log_replaced, sent_row, set_comment, set_mark, take_write_lock
from bayescamp.term.listing import first_few
from bayescamp.term.marking.exporting import Answer, Answers
from bayescamp.term.marking.sheets import Entry, is_unedited, read_sheet
from bayescamp.term.settling import settle

_SUFFIXES = (".xlsx", ".csv", ".tsv", ".xls", ".ods", ".numbers")  # the last three to be refused, not passed over


@dataclass(frozen=True)
class Change:
    where: str
    lesson: str
    answer: Answer
    what: Literal["mark", "comment"]
    new: float | str

    @property
    def old(self) -> float | str | None:
        return self.answer.mark if self.what == "mark" else self.answer.item.comment or None


@dataclass
class Imported:
    sheets: int
    changes: list[Change]
    unmarked: dict[str, int] = field(default_factory=dict)  # by lesson


def import_sheets(course: Course, gradebook: Gradebook, paths: list[Path], overwrite: bool = False) -> Imported:
    sheets, db = _sheets_among(paths), gradebook.db
    review = _Review(course, gradebook, overwrite)
    entries = []
    for path in sheets:
        try:
            entries += read_sheet(path)
        except CourseError as error:
            review.problems.append(str(error))
    try:
        take_write_lock(db)
        for entry in entries:
            review.add(entry)
        if review.problems:
            raise CourseError("\n".join([*first_few(review.problems, "problem", 20), "Nothing was imported."]))
        changes = [change for change in review.wanted.values() if not _same(change.new, change.old)]
        for change in changes:
            _apply(db, change, review.lessons[change.lesson].recorder.commented)
        db.commit()
    except BaseException:
        db.rollback()
        raise
    unmarked = {}
    for name in sorted(review.lessons):
        # Not only those whose marks changed, so that importing again finishes an import that was interrupted.
        settle(course, gradebook, name, {one.answer.student for one in review.wanted.values() if one.lesson == name})
        unmarked[name] = sum(one.summary.unmarked for one in review.lessons[name].ledger.standings())
    return Imported(len(sheets), changes, unmarked)


def _sheets_among(paths: list[Path]) -> list[Path]:
    found: dict[Path, Path] = {}
    for path in paths:
        inside = [path]
        if path.is_dir():
            inside = [
                file
                for file in sorted(path.rglob("*"))
                if file.suffix.lower() in _SUFFIXES
                and not any(part.startswith((".", "~$", "__MACOSX")) for part in file.relative_to(path).parts)
            ]
            if not inside:
                raise CourseError(f"{path} holds no .xlsx or .csv file. Name the sheets, or the folder that has them.")
        found |= {file.resolve(): file for file in inside}
    return list(found.values())


class _Review:
    """Gathers what the rows ask for, and every reason not to do it."""

    def __init__(self, course: Course, gradebook: Gradebook, overwrite: bool) -> None:
        self.course, self.gradebook, self.overwrite = course, gradebook, overwrite
        self.lessons: dict[str, Answers] = {}
        self.wanted: dict[tuple[str, str], Change] = {}
        self.problems: list[str] = []

    def add(self, entry: Entry) -> None:
        if problem := entry.fault or next(self._objections(entry), ""):
            self.problems.append(f"{entry.where}: {problem}.")

    def _objections(self, entry: Entry) -> Iterator[str]:
        sent = sent_row(self.gradebook.db, entry.code)
        if sent is None:
            yield f"this course gave out no code {entry.code[:40]!r}. Restore the row's code, or check --course"
            return
        if sent.lesson not in self.lessons:
            self.lessons[sent.lesson] = Answers(self.course, self.gradebook, self.course.lesson(sent.lesson))
        answers = self.lessons[sent.lesson]
        edits: list[tuple[Literal["mark", "comment"], float | str, float | str | None]] = []
        if entry.mark is not None and not _same(entry.mark, sent.mark):
            edits.append(("mark", entry.mark, sent.mark))
        if entry.comment and not is_unedited(entry.comment, sent.comment):
            edits.append(("comment", entry.comment, sent.comment))
        for what, new, shown in edits:
            for student, digest in sent.answers.items():
                answer = answers.found.get(sent.cell, {}).get(student)
                if student in answers.stale:
                    yield f"this answer has been handed in again. Run `bayescamp grade {sent.lesson}` first"
                elif answer is None:
                    yield "this answer is no longer graded. Delete the row"
                elif answer_digest(answer.item.answer) != digest:
                    yield "the answer has changed since the export. Delete the row, and export again for the new one"
                else:
                    yield from self._want(Change(entry.where, sent.lesson, answer, what, new), shown)

    def _want(self, change: Change, shown: float | str | None) -> Iterator[str]:
        what, new, old, points = change.what, change.new, change.old, change.answer.item.points
        if isinstance(new, float) and not 0 <= new <= points:
            yield f"the mark {new:g} is not between 0 and {points:g}"
            return
        other = self.wanted.setdefault((change.answer.grade_id, what), change)
        if not _same(new, other.new):
            yield f"the {what} is {_show(new)}, but {other.where} gives {_show(other.new)}. Make them agree"
        elif not (self.overwrite or old is None or _same(new, old) or _same(shown, old)):
            yield (
                f"{_show(new)} would replace the {what} {_show(old)}, given since the export. Empty the cell to keep"
                " that, or use --overwrite"
            )


def _same(one: float | str | None, other: float | str | None) -> bool:
    if isinstance(one, str) and isinstance(other, str):
        return one.split() == other.split()
    if isinstance(one, float) and isinstance(other, float):
        return abs(one - other) < 1e-6  # a CSV has only the digits that the column showed
    return one == other


def _show(value: float | str) -> str:
    return repr(value[:60]) if isinstance(value, str) else f"{value:g}"


def _apply(db: Any, change: Change, commented: dict[str, str]) -> None:
    """Set what the formgrader would set."""
    answer, part = change.answer, change.answer.item.part
    if change.what == "mark":
        set_mark(db, answer.grade_id, float(change.new))
    else:
        set_comment(db, answer.notebook_id, commented[part.answer_cell], str(change.new))
    if change.old is not None:
        log_replaced(db, change.lesson, answer.student, part.cell, change.where, {change.what: change.old})
