"""Written answers out to markers' sheets."""

import hashlib
import json
import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook

from bayescamp import files
from bayescamp.course import Course
from bayescamp.errors import CourseError
from bayescamp.gradebook.folders import own_part
from bayescamp.gradebook.marks import answer_digest
from bayescamp.gradebook.results import Recorder
from bayescamp.gradebook.sheets import content_of, grades_given, keep_file, keep_row
from bayescamp.gradebook.standing import Item, Ledger
from bayescamp.grading.repair.pictures import picture_files
from bayescamp.term.listing import some
from bayescamp.term.marking.sheets import Line, make_code, overflows, plain, workbook
from course_lib.cells.reading import parse

_PICTURE = re.compile(r"attachment:(picture-\w+\.\w+)")


@dataclass(frozen=True)
class Answer:
    """One student's written answer, with nbgrader's row for its mark. `mark` is without any extra credit."""

    student: str
    item: Item
    grade_id: str
    notebook_id: str
    mark: float | None


@dataclass(frozen=True)
class Sheet:
    path: Path
    lines: list[Line]
    content: bytes
    digest: str  # of what it says; the bytes also hold the time of writing


class Answers:
    """A lesson's written answers by cell and student, and the students for whom they cannot be trusted."""

    def __init__(self, course: Course, gradebook: Gradebook, lesson: str) -> None:
        self.ledger, self.recorder = Ledger(course, gradebook, lesson), Recorder(gradebook, lesson)
        rows = grades_given(gradebook.db, self.recorder.assignment_id)
        self.found: dict[str, dict[str, Answer]] = defaultdict(dict)
        self.stale: set[str] = set()
        self.excused: set[str] = set()
        for standing in self.ledger.standings():
            student = standing.summary.student
            if standing.summary.status == "excused":
                self.excused.add(student)
            if self.ledger.is_stale(student) or (standing.items and not self.recorder.knows_answers(student)):
                self.stale.add(student)
            # Failed work has no answers to put on a sheet. It is marked in the formgrader.
            for item in standing.items if standing.summary.status != "failed" else ():
                if item.part.by_hand and item.points:
                    row = rows[student, self.recorder.graded[item.part.cell]]
                    self.found[item.part.cell][student] = Answer(
                        student, item, row.id, row.notebook_id, row.manual_score
                    )


def export_sheets(course: Course, gradebook: Gradebook, lesson: str, out: Path, markers: int) -> list[Sheet]:
    if out.exists() and not out.is_dir():
        raise CourseError(f"{out} is a file. Give --out a folder for the sheets.")
    if own_part(course, out):
        raise CourseError(f"{out} is among the course's own files. Give --out another folder, such as marking.")
    answers, db = Answers(course, gradebook, lesson), gradebook.db
    if stale := sorted(answers.stale - answers.excused):
        names = some(stale, 5)
        raise CourseError(f"Bayescamp has not graded the latest work of {names}. Run `bayescamp grade {lesson}` first.")
    try:
        sheets, illustrated = [], []
        for cell, by_student in answers.found.items():
            wanted = [
                answer
                for student, answer in by_student.items()
                if student not in answers.excused and (answer.item.answer.strip() or answer.item.score is None)
            ]
            illustrated += [answer for answer in wanted if _PICTURE.search(answer.item.answer)]
            for number, lines in enumerate(_share_out(_groups(db, course.seed, lesson, wanted), markers), 1):
                part, points = wanted[0].item.part, wanted[0].item.points
                name = f"{lesson}-{cell}{f'-marker{number}' * (markers > 1)}.xlsx"
                digest = _digest(repr((part, points, lines)).encode())
                sheets.append(Sheet(out / name, lines, workbook(lesson, part, points, lines), digest))
        outdated = [sheet for sheet in sheets if _present_digest(db, sheet.path) != sheet.digest]
        for sheet in outdated:
            keep_file(db, _digest(sheet.content), sheet.digest)
        db.commit()  # before any sheet exists, so that none has codes that the gradebook lacks
    except BaseException:
        db.rollback()
        raise
    for sheet in outdated:
        files.write(sheet.path, sheet.content)
    for line in (line for sheet in sheets for line in sheet.lines if overflows(line.answer)):
        files.update(out / f"{line.code}.txt", plain(line.answer))
    for answer in illustrated:
        _write_pictures(course, lesson, answer, out)
    return sheets


def _write_pictures(course: Course, lesson: str, answer: Answer, out: Path) -> None:
    """Put an answer's pictures beside the sheets. They are kept in the graded notebook."""
    graded = course.autograded / answer.student / lesson / course.solution(lesson).name
    for cell in parse(graded.read_bytes()):
        for name, content in picture_files(cell.attachments) if cell.grade_id == answer.item.part.cell else ():
            files.update(out / name, content)


def _shown(answer: str) -> str:
    """An answer as its row shows it, under a line that names the files of its pictures."""
    names = dict.fromkeys(_PICTURE.findall(answer))
    where = [
        "[A picture of a kind that only the submitted notebook shows]\n"
        if name.endswith(".other")
        else f"[Open the picture {name}, beside this sheet]\n"
        for name in names
    ]
    return "".join(where) + answer


def _groups(db: Any, seed: str, lesson: str, answers: list[Answer]) -> list[list[Line]]:
    """For each distinct answer its row, or several rows if those who gave it do not all have the same mark now."""
    alike: dict[str, dict[tuple[float | None, str], list[Answer]]] = defaultdict(lambda: defaultdict(list))
    for answer in answers:
        text = answer.item.answer
        key = answer_digest(text) if answer.item.part.is_code else " ".join(text.split())
        alike[key][answer.mark, answer.item.comment].append(answer)
    groups = []
    for key in sorted(alike, key=lambda key: (key.casefold(), key)):
        lines = []
        for (mark, comment), same in alike[key].items():
            pinned = {
                "lesson": lesson,
                "cell": same[0].item.part.cell,
                "answers": {answer.student: answer_digest(answer.item.answer) for answer in same},
                "mark": mark,
                "comment": comment,
            }
            code = make_code(json.dumps([seed, pinned]))
            keep_row(db, code, pinned)
            lines.append(Line(code, _shown(same[0].item.answer), len(same), mark, comment))
        groups.append(sorted(lines, key=lambda line: line.code))
    return groups


def _share_out(groups: list[list[Line]], markers: int) -> list[list[Line]]:
    """Deal out the answers that still need a mark first, so that the work left is even."""
    groups = sorted(groups, key=lambda lines: all(line.mark is not None for line in lines))
    hands = range(min(markers, len(groups)))
    return [[line for lines in groups[hand::markers] for line in lines] for hand in hands]


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _present_digest(db: Any, path: Path) -> str | None:
    """Only a file that is byte for byte as we wrote it may be replaced."""
    if not path.exists():
        return None
    found = content_of(db, _digest(path.read_bytes()))
    if found is None:
        raise CourseError(f"{path} may hold a marker's work, so no sheet was written. Give --out a new folder.")
    return found
