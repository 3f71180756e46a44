"""Work out which of the lesson's cells each submitted cell stands for, from the surest sign to the weakest."""

import difflib
from collections import Counter
from collections.abc import Callable
from itertools import takewhile

from bayescamp.grading.code import names_bound, names_left_open
from bayescamp.grading.plan import Plan
from bayescamp.grading.repair.reading import Piece
from bayescamp.lessons.cells import grade_id, role


def squeezed(source: str) -> str:
    return "".join(source.split())


def is_blank(source: str, handed_out: str) -> bool:
    return squeezed(source) in ("", squeezed(handed_out))


def asked_names(plan: Plan, place: int) -> frozenset[str]:
    """The function or variables that the answer cell at `place` is there to define."""
    cell = plan.master[place]
    if cell["cell_type"] != "code" or not role(cell, "solution"):
        return frozenset()
    if spec := plan.specs.get(grade_id(cell) or ""):
        return frozenset(spec.groups if spec.pencil else [spec.name])
    return names_left_open(cell["source"])


def match(pieces: list[Piece], plan: Plan) -> None:
    """Set the `place` of every piece that has one. Copies of a cell share it."""
    named = {name: place for place, cell in enumerate(plan.master) if (name := grade_id(cell))}
    for piece in pieces:
        piece.place = named.get(piece.grade_id)
    _match_by(pieces, plan, [cell.get("id", "") for cell in plan.master], lambda piece: piece.ids)
    _match_by(pieces, plan, list(map(squeezed, plan.handout)), lambda piece: (squeezed(piece.source),))
    for place in range(len(plan.master)):
        _match_definition(pieces, plan, place)
    _match_by(pieces, plan, list(map(_first_line, plan.handout)), lambda piece: (_first_line(piece.source),))
    for place, cell in enumerate(plan.master):
        if place and cell["cell_type"] == "markdown" and role(cell, "solution"):
            _match_reworded(pieces, plan, place - 1)
    for place, cell in enumerate(plan.master):
        if grade_id(cell) and all(piece.place != place for piece in pieces):
            _match_position(pieces, plan, place)


def _first_line(source: str) -> str:
    return source.strip().partition("\n")[0].strip()


def _match_by(pieces: list[Piece], plan: Plan, keys: list[str], keys_of: Callable[[Piece], tuple[str, ...]]) -> None:
    """Match by a key that only one of the lesson's cells has. A written answer's blank says nothing about its place."""
    taken, counts = {piece.place for piece in pieces}, Counter(keys)
    places = {key: place for place, key in enumerate(keys) if key and counts[key] == 1 and place not in taken}
    for piece in pieces:
        if piece.place is None and not piece.grade_id:
            place = next((places[key] for key in keys_of(piece) if key in places), None)
            if place is not None and (piece.kind == plan.master[place]["cell_type"] or keys[place] in piece.ids):
                piece.place = place


def _match_definition(pieces: list[Piece], plan: Plan, place: int) -> None:
    """An answer that is missing or blank in its own cell may have been written in a new one."""
    names = asked_names(plan, place)
    if names and all(is_blank(piece.source, plan.handout[place]) for piece in pieces if piece.place == place):
        for piece in reversed(pieces):
            if piece.place is None and piece.kind == "code" and names & names_bound(piece.source):
                piece.place = place
                return


def _match_reworded(pieces: list[Piece], plan: Plan, place: int) -> None:
    """A written answer is found by its question, which may have been edited since it was handed out."""
    if all(piece.place != place for piece in pieces):
        strays = [piece for piece in pieces if piece.place is None and piece.kind == "markdown" and not piece.grade_id]
        if question := next((piece for piece in strays[:100] if _alike(piece.source, plan.handout[place])), None):
            question.place = place


def strays_from(pieces: list[Piece], position: int, step: int) -> list[Piece]:
    """The unmatched cells that follow (step 1) or precede (step -1) the one at `position`, in the notebook's order."""
    beside = pieces[position + 1 :] if step > 0 else pieces[:position][::-1]
    return list(takewhile(lambda piece: piece.place is None, beside))[::step]


def _match_position(pieces: list[Piece], plan: Plan, place: int) -> None:
    """Look in the gap after the cell that should come before, or else before the one that should come after."""
    cell, places = plan.master[place], [piece.place for piece in pieces]
    if place - 1 in places:
        gap = strays_from(pieces, places.index(place - 1), 1)
    elif place + 1 in places:
        gap = strays_from(pieces, places.index(place + 1), -1)[::-1]
    else:
        return
    gap = [piece for piece in gap if piece.kind == cell["cell_type"] and not piece.grade_id and not piece.explores]
    if not role(cell, "solution"):
        gap = [piece for piece in gap if _alike(piece.source, plan.handout[place])]
    elif asked_names(plan, place):
        return  # it would have been found by what it defines
    if gap:
        gap[0].place = place


def _alike(one: str, other: str) -> bool:
    return difflib.SequenceMatcher(None, one[:2000], other[:2000]).ratio() > 0.7
