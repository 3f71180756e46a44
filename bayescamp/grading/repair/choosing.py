"""Find the lesson's notebook among the files that were handed in, by its content."""

import re
from contextlib import suppress

from bayescamp.course import BOOKKEEPING
from bayescamp.grading.plan import Plan, Submission
from bayescamp.grading.repair.rebuilding import repair
from course_lib.cells.reading import Piece, Unusable, parse
from course_lib.cells.roles import role


def landmarks(pieces: list[Piece]) -> set[str]:
    """What tells one lesson from another, and survives the loss of metadata: cell names, functions and headings."""
    found = {f"cell {piece.grade_id}" for piece in pieces if piece.grade_id}
    for piece in pieces:
        pattern = r'^def \w+|^check\(".*"\)' if piece.kind == "code" else r"^#+ .*\S"
        found.update(re.findall(pattern, piece.source, re.MULTILINE))
    return found


def _recognized(content: bytes, plan: Plan) -> list[Piece]:
    pieces = parse(content)
    own = landmarks(pieces)
    shared = {lesson: len(own & marks) for lesson, marks in plan.landmarks.items()}
    best = max(shared, key=lambda lesson: (shared[lesson], lesson == plan.lesson))
    if not shared[best] and plan.landmarks[plan.lesson]:
        raise Unusable("is a notebook with nothing of this lesson in it")
    if best != plan.lesson:
        raise Unusable(f"is lesson {best}, not {plan.lesson}")
    return pieces


def choose(submission: Submission, plan: Plan) -> tuple[str, list[Piece], list[str]]:
    """The name and cells of the notebook to grade, and a note if it is not simply the one expected.

    Of several, it is the one with most answers.
    """
    ours = {name: data for name, data in submission.files.items() if name not in (*BOOKKEEPING, *plan.companions)}
    too_large = f"is larger than the limit of {plan.limits.file_megabytes:g} MB"
    clear = " (choose Edit ▸ Clear Outputs of All Cells, and save it again)"
    problems = [f"{name} {too_large}{clear * name.endswith('.ipynb')}" for name in submission.too_large]
    found: dict[str, list[Piece]] = {}
    for name, content in sorted(ours.items()):
        try:
            found[name] = _recognized(content, plan)
        except Unusable as problem:
            problems.append(f"{name} {problem}")
    for name, content in sorted(submission.elsewhere.items()) if not found else ():
        with suppress(Unusable):
            found[name] = _recognized(content, plan)
    if not found:
        why = "; ".join(problems[:5]) or "The folder holds no notebook"
        raise Unusable(f"{why}. Hand in the lesson's .ipynb file.")

    name = next(iter(found))
    notes = [f"{problem}." for problem in problems if problem.startswith(f"{plan.file_name} ")]
    if len(found) > 1:
        name = max(found, key=lambda name: _rank(name, found[name], plan))
        notes.append(f"Of {len(found)} copies of the lesson, {name} has the most answers in it and was graded.")
    elif name != plan.file_name:
        notes.append(f"{name} was recognized as this lesson.")
    return name, found[name], notes


def _rank(name: str, pieces: list[Piece], plan: Plan) -> tuple[int, bool, int]:
    """Copies are compared by their answers, then by having the expected name, and last by their edited cells."""
    cells = repair(pieces, plan, {}).cells
    answers = sum(role(cell, "solution") and cell["source"] not in plan.handout for cell in cells)
    return answers, name == plan.file_name, sum(piece.source not in plan.handout for piece in pieces)
