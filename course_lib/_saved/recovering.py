"""The blank lesson, as far as a student's notebook still shows it. The grader has the real one, and a student has not.

nbgrader's metadata and the `explore` tag mark the lesson's code. Nothing marks its text, so that is told from the
student's by where it stands. In doubt it is the student's, since it is worse to call an answered question blank.
"""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from course_lib.cells.matching import Declared, Paper, squeezed
from course_lib.cells.reading import Piece
from course_lib.cells.roles import TEXT_STUB, grade_id, role
from course_lib.cells.statements import statements

# The heading of an exercise or a question, such as `### Question 1 · why? (2 points)`.
ASKING = re.compile(r"^#+ +(.*?) *\(([\d.]+ points?|not graded)\) *$", re.MULTILINE)
_OF_AN_ANSWER = re.compile(r"\W*((my|our) )?(answer|response|q(uestion)? *\d)", re.IGNORECASE)


def is_untouched(piece: Piece) -> bool:
    """Whether the cell still has the checksum that nbgrader gave it when the lesson was handed out."""
    marks = piece.metadata.get("nbgrader", {})
    is_graded, is_answer = bool(marks.get("grade")), bool(marks.get("solution"))
    is_locked = not is_answer and (is_graded or bool(marks.get("locked")))
    points = float(marks.get("points", 0)) if is_graded else ""
    summed = f"{piece.source}{piece.kind}{is_graded}{is_answer}{is_locked}{piece.grade_id}{points}"
    return marks.get("checksum") == hashlib.md5(summed.encode(), usedforsecurity=False).hexdigest()


def recover(pieces: list[Piece], specs: Mapping[str, Declared]) -> Paper[Declared]:
    """An exercise whose place cannot be told is left out of `asked`."""
    names = {name for spec in specs.values() for name in spec.answer_names}
    pieces = _with_lost_marks(pieces, specs)
    # The student's code cells are the unmarked ones. Without them, and empty cells, each text has its true neighbours.
    kept = [one for one in pieces if one.grade_id or one.explores or (one.kind == "markdown" and one.source.strip())]
    master: list[dict[str, Any]] = []
    for at, piece in enumerate(kept):
        is_copy = bool(piece.grade_id) and piece.grade_id in map(grade_id, master)
        if not is_copy and not _is_own_text(kept, at):
            kind = piece.metadata.get("nbgrader", {}).get("cell_type", piece.kind)
            source = _as_handed_out(piece, names)
            master.append({"cell_type": kind, "id": piece.ids[0], "metadata": piece.metadata, "source": source})
    asked = {
        place: frozenset(spec.answer_names if (spec := specs.get(grade_id(cell) or "")) else ())
        for place, cell in enumerate(master)
        if role(cell, "solution") and (cell["cell_type"] == "code" or grade_id(cell) in specs)
    }
    return Paper(master, [cell["source"] for cell in master], specs, asked)


def _with_lost_marks(pieces: list[Piece], specs: Mapping[str, Declared]) -> list[Piece]:
    """Some editors drop metadata. An answer then belongs just above its check, and a placeholder is a question's."""

    def marked(piece: Piece, name: str, **roles: bool) -> Piece:
        return replace(piece, grade_id=name, metadata={"nbgrader": {"grade_id": name, "cell_type": piece.kind} | roles})

    pieces = list(pieces)
    if not any(piece.grade_id for piece in pieces):  # otherwise an unmarked placeholder is just a copy
        for at, piece in enumerate(pieces):
            if piece.source.strip() == TEXT_STUB:
                pieces[at] = marked(piece, f"question {at}", solution=True, grade=True)
    for name in specs.keys() - {piece.grade_id for piece in pieces}:
        checks = [piece for piece in pieces if squeezed(piece.source) == f'check("{name}")']
        if len(checks := [piece for piece in checks if piece.grade_id] or checks) == 1:
            at, answer = pieces.index(checks[0]), marked(Piece("code", "", ids=("",)), name, solution=True)
            pieces[at : at + 1] = [answer, marked(checks[0], checks[0].grade_id or f"{name}_test", grade=True)]
    return pieces


def _is_written_answer(piece: Piece) -> bool:
    cell = {"metadata": piece.metadata}
    return role(cell, "solution") and role(cell, "grade")


def _is_own_text(kept: list[Piece], at: int) -> bool:
    """Whether the student may have added this cell, to answer a question in it."""
    piece, above, below = kept[at], kept[at - 1 : at], kept[at + 1 : at + 2]
    if piece.grade_id or piece.kind != "markdown":
        return False
    if "-" in piece.ids[0] and len(piece.ids[0]) > 30:  # the long kind of id that JupyterLab gives to a new cell
        return True
    if ASKING.search(piece.source):
        return False
    if _OF_AN_ANSWER.match(piece.source) or any(map(_is_written_answer, below)):
        return True
    # After a question, a lesson goes on with a new section, or with one cell of text and then its code.
    goes_on = piece.source.startswith("## ") or any(one.kind == "code" for one in below)
    return any(map(_is_written_answer, above)) and not goes_on


def _as_handed_out(piece: Piece, answer_names: set[str]) -> str:
    """What the cell first held, or nothing where that is lost."""
    if role({"metadata": piece.metadata}, "solution") and not is_untouched(piece):
        return TEXT_STUB if _is_written_answer(piece) else ""
    # An answer may have been typed into one of the lesson's cells, or merged with it.
    may_hold_answer = not piece.grade_id and any(name in piece.source for name in answer_names)
    holds_answer = may_hold_answer and any(one.binds & answer_names for one in statements(piece.source))
    return "" if holds_answer else piece.source
