"""Find the lesson's notebook among the files that were handed in, by its content."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from bayescamp.grading.outputs import text_of
from bayescamp.grading.plan import Plan, Submission

_MOST_CELLS = 2000
_ATTACHMENT_TYPES = ("image/png", "image/jpeg", "image/gif")
BOOKKEEPING = ("timestamp.txt", "submission_secret.txt")  # nbgrader's own files in a submission's folder


class Unusable(Exception):
    """Why a file cannot be graded, in words that follow its name."""


@dataclass(eq=False)
class Piece:
    """A submitted cell. `place` is the position of the lesson's cell that it stands for, once that is known."""

    kind: str
    source: str
    grade_id: str = ""
    ids: tuple[str, ...] = ()
    explores: bool = False
    outputs: Any = None
    attachments: dict[str, dict[str, str]] = field(default_factory=dict)
    place: int | None = None


def parse(content: bytes) -> list[Piece]:
    if not content.strip():
        raise Unusable("is empty")
    try:
        try:
            notebook = json.loads(content, strict=False)  # finds UTF-8, 16 or 32 by itself, with or without a mark
        except UnicodeDecodeError:
            notebook = json.loads(content.decode("cp1252", "replace"), strict=False)
    except (ValueError, RecursionError):
        raise Unusable(_what_it_is(content)) from None
    match notebook:
        case {"cells": list(cells)} | {"worksheets": [{"cells": list(cells)}, *_]}:
            if len(cells) > _MOST_CELLS:
                raise Unusable(f"has {len(cells):,} cells, and the limit is {_MOST_CELLS:,}")
            return [_piece(cell) for cell in cells if isinstance(cell, dict)]
    raise Unusable("is not a notebook")


def _what_it_is(content: bytes) -> str:
    start = content[:1000].lstrip(b"\xef\xbb\xbf \t\r\n").lower()
    for beginning, kind in ((b"%pdf", "a PDF"), (b"<", "a web page"), (b"pk\x03\x04", "a zip or Office file")):
        if start.startswith(beginning):
            return f"is {kind}, not a notebook"
    return "is cut off or damaged" if start.startswith(b"{") else "is not a notebook"


def _within(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _piece(cell: dict[str, Any]) -> Piece:
    tags, attachments = _within(cell, "metadata", "tags"), cell.get("attachments")
    return Piece(
        kind="code" if cell.get("cell_type") == "code" else "markdown",
        source=text_of(cell.get("source", cell.get("input"))),
        grade_id=text_of(_within(cell, "metadata", "nbgrader", "grade_id")),
        ids=(text_of(cell.get("id")), text_of(_within(cell, "metadata", "id"))),  # the second is Colab's
        explores=isinstance(tags, list) and "explore" in tags,
        outputs=cell.get("outputs"),
        attachments={
            name: {kind: text_of(data[kind]) for kind in _ATTACHMENT_TYPES if kind in data}
            for name, data in (attachments.items() if isinstance(attachments, dict) else ())
            if isinstance(data, dict)
        },
    )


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


def choose(submission: Submission, plan: Plan) -> tuple[list[Piece], list[str]]:
    """The notebook to grade, and a note if it is not simply the one expected. Of several, the one most worked on."""
    ours = {name: data for name, data in submission.files.items() if name not in (*BOOKKEEPING, *plan.companions)}
    problems = [
        f"{name} is larger than the limit of {plan.limits.file_megabytes:g} MB" for name in submission.too_large
    ]
    found: dict[str, list[Piece]] = {}
    for name, content in sorted(ours.items()):
        try:
            found[name] = _recognized(content, plan)
        except Unusable as problem:
            problems.append(f"{name} {problem}")
    for name, content in sorted(submission.elsewhere.items()) if not found else ():
        try:
            found[name] = _recognized(content, plan)
        except Unusable:
            continue
    if not found:
        raise Unusable(
            "; ".join(problems[:5] or ["The folder holds no notebook"]) + ". Hand in the lesson's .ipynb file."
        )

    def effort(name: str) -> tuple[int, bool]:
        written = sum(piece.source not in plan.handout for piece in found[name])
        return written, name == plan.file_name

    name = max(found, key=effort)
    notes = [f"{problem}." for problem in problems if problem.startswith(f"{plan.file_name} ")]
    if len(found) > 1:
        notes.append(f"Of {len(found)} copies of the lesson, {name} has the most work in it and was graded.")
    elif name != plan.file_name:
        notes.append(f"{name} was recognized as this lesson.")
    return found[name], notes
