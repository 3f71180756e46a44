"""A lesson's graded parts in order, with the words that feedback, reports and markers' sheets need."""

import re
from dataclasses import dataclass

from bayescamp.authoring.lessons.headings import headings_in
from bayescamp.course import Course
from bayescamp.notebook_files import read_cells
from course_lib.cells.roles import answer_cells, grade_id, role

_MARKER = re.compile(r"^.*(BEGIN|END) (SOLUTION|MARK SCHEME).*\n?", re.MULTILINE)


@dataclass(frozen=True)
class Part:
    """`cell` takes the points and `answer_cell` the comment. `model` and `scheme` are for markers only."""

    cell: str
    answer_cell: str
    title: str
    by_hand: bool
    is_code: bool
    question: str
    model: str
    scheme: str


@dataclass(frozen=True)
class Outline:
    lesson: str
    title: str
    parts: list[Part]


def outline_of(course: Course, lesson: str) -> Outline:
    cells = read_cells(course.solution(lesson))
    answers, parts, title = answer_cells(cells), [], ""
    heading = question = ""
    for cell in cells:
        name = grade_id(cell) or ""
        public, _, scheme = cell["source"].partition("BEGIN MARK SCHEME")
        public = public.rpartition("\n")[0] if scheme else public
        if cell["cell_type"] == "markdown" and not role(cell, "solution"):
            found = headings_in(public)
            title = title or (found[0].title if found else "")
            heading, question = (found[-1].title, found[-1].below(public)) if found else (heading, public)
        if role(cell, "grade") or role(cell, "task"):
            by_hand = role(cell, "solution") or role(cell, "task")
            parts.append(
                Part(
                    cell=name,
                    answer_cell=answers[name] or name,
                    title=heading if heading not in ("", title) else name,
                    by_hand=by_hand,
                    is_code=cell["cell_type"] == "code" or role(cell, "task"),
                    question=question.strip(),
                    model=_MARKER.sub("", public).strip() if role(cell, "solution") else "",
                    scheme=_MARKER.sub("", scheme.partition("\n")[2]).strip(),
                )
            )
            heading = ""
    return Outline(lesson, title or lesson, parts)
