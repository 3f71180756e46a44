"""Make today's lesson out of the matched cells: the student's answers and own cells, and the lesson's tests."""

import copy

from bayescamp.grading.code import modules_imported, names_bound
from bayescamp.grading.outputs import clean_outputs
from bayescamp.grading.plan import Cell, Plan
from bayescamp.grading.repair.matching import asked_names, is_blank, match, squeezed, strays_from
from bayescamp.grading.repair.reading import Piece
from bayescamp.grading.repair.retyping import retype
from bayescamp.lessons.cells import grade_id, role, tagged


def repair(pieces: list[Piece], plan: Plan) -> tuple[list[Cell], list[str]]:
    """The cells to run, each of nbgrader's exactly once, and what had to be done to get them, in words."""
    pieces, retyped = retype(pieces)
    match(pieces, plan)
    mending = _Mending(pieces, plan)
    for place, cell in enumerate(plan.master):
        if role(cell, "solution"):
            mending.settle_answer(place)
    for place, cell in enumerate(plan.master):
        if grade_id(cell) and not role(cell, "solution"):
            mending.restore(place)
    known = {grade_id(cell) for cell in plan.master}
    for name in dict.fromkeys(piece.grade_id for piece in pieces if piece.grade_id and piece.grade_id not in known):
        mending.note("No longer part of the lesson", name[:50])
    cells = [_cell(piece, plan, number) for number, piece in enumerate(mending.pieces)]
    return cells, retyped + [f"{what}: {', '.join(names)}." for what, names in mending.notes.items()]


class _Mending:
    def __init__(self, pieces: list[Piece], plan: Plan) -> None:
        self.pieces, self.plan = list(pieces), plan
        self.notes: dict[str, list[str]] = {}
        self.asked = frozenset().union(*(asked_names(plan, place) for place in range(len(plan.master))))

    def note(self, what: str, name: str) -> None:
        if name not in self.notes.setdefault(what, []):
            self.notes[what].append(name)

    def _positions(self, places: range, code_only: bool = False) -> list[int]:
        """Where the cells for these places are. With `code_only`, just those that answers and tests may rely on."""
        return [
            position
            for position, piece in enumerate(self.pieces)
            if piece.place is not None
            and piece.place in places
            and not (code_only and (piece.kind != "code" or tagged(self.plan.master[piece.place], "explore")))
        ]

    def _insert(self, place: int, piece: Piece) -> None:
        """Before the first of the cells that come later in the lesson."""
        later = self._positions(range(place + 1, len(self.plan.master)))
        self.pieces.insert(min(later, default=len(self.pieces)), piece)

    def settle_answer(self, place: int) -> None:
        """Leave exactly one cell at `place`. Other copies that hold code stay, and run, as the student's own cells."""
        cell, blank = self.plan.master[place], self.plan.handout[place]
        name, kind = grade_id(cell) or "", cell["cell_type"]
        copies = [piece for piece in self.pieces if piece.place == place]
        written = [piece for piece in copies if not is_blank(piece.source, blank)]
        defining = [piece for piece in written if asked_names(self.plan, place) & names_bound(piece.source)]
        kept = (defining or written or copies or [Piece(kind, blank, name, place=place)])[-1]
        if not copies:
            self._insert(place, kept)
            self.note("Not in the notebook, which may be from an earlier version of the lesson", name)
        elif kept.grade_id != name:
            self.note("Found again without nbgrader's metadata", name)
        elif len(copies) > 1:
            self.note("Copied, and graded as a run from the top leaves it", name)
        for piece in copies:
            if piece.kind != kind:
                piece.kind = kind
                self.note("Changed back to its own type of cell", name)
            if piece is not kept:
                piece.place = None
                if piece not in written:
                    self.pieces.remove(piece)
        if kind == "markdown":
            self._gather_writing(kept, place, name)
        if is_blank(kept.source, blank):
            kept.source = blank

    def _gather_writing(self, answer: Piece, place: int, name: str) -> None:
        """A written answer may spill into new cells beside its own, or have been typed under the question."""
        position, blank = self.pieces.index(answer), self.plan.handout[place]
        before, after = strays_from(self.pieces, position, -1), strays_from(self.pieces, position, 1)
        question = next((piece for piece in self.pieces if piece.place == place - 1), None)
        # A cell that only looks new may be the lesson's own text from an earlier version.
        before = before if question else []
        after = after if any(piece.place == place + 1 for piece in self.pieces) else []
        parts = [
            piece
            for piece in (*before, answer, *after)
            if piece.kind == "markdown" and not is_blank(piece.source, blank)
        ]
        parts = parts or self._merged_writing(place)
        if parts and parts != [answer]:
            answer.source = "\n\n".join(dict.fromkeys(part.source for part in parts))
            for part in parts:
                answer.attachments |= part.attachments
            self.pieces = [piece for piece in self.pieces if piece is answer or piece not in parts]
            self.note("Gathered from the cells beside it", name)

    def _merged_writing(self, place: int) -> list[Piece]:
        """What stands under the question in the question's cell, or on top of the lesson's next cell of text."""
        found = []
        for piece in self.pieces:
            if piece.place is not None and abs(piece.place - place) == 1 and piece.kind == "markdown":
                text, given = piece.source.strip(), self.plan.handout[piece.place].strip()
                added = text.removeprefix(given) if piece.place < place else text.removesuffix(given)
                if added != text and not is_blank(added, self.plan.handout[place]):
                    found.append(Piece("markdown", added.strip()))
        return found

    def restore(self, place: int) -> None:
        """Put a test or another read-only cell back as the lesson has it, and where it can do its work."""
        cell = self.plan.master[place]
        name, is_test = grade_id(cell) or "", role(cell, "grade")
        fresh = Piece(cell["cell_type"], cell["source"], name, place=place)
        copies = [piece for piece in self.pieces if piece.place == place]
        intact = [piece for piece in copies if squeezed(piece.source) == squeezed(self.plan.handout[place])]
        if copies:
            self.pieces.insert(self.pieces.index(copies[0]) + is_test, fresh)
        for piece in copies:
            piece.place = None
            if piece in intact or not self._holds_work(piece, is_test):
                self.pieces.remove(piece)
        if not copies or not self._is_in_order(fresh, place, is_test):
            self._reposition(fresh, place, is_test)
        elif len(copies) == len(intact) == 1 and copies[0].kind == fresh.kind:
            return
        self.note("Restored", name)

    def _holds_work(self, piece: Piece, is_test: bool) -> bool:
        """What a student added to a read-only cell is kept as a cell of their own, if an answer may need it."""
        needed = not is_test or bool(self.asked & names_bound(piece.source) or modules_imported(piece.source))
        return piece.kind == "code" and needed

    def _is_in_order(self, piece: Piece, place: int, is_test: bool) -> bool:
        position = self.pieces.index(piece)
        earlier = self._positions(range(place), code_only=True)
        later = self._positions(range(place + 1, len(self.plan.master)), code_only=True)
        after_its_answer = position > max(earlier, default=-1)
        return position < min(later, default=len(self.pieces)) and (after_its_answer or not is_test)

    def _reposition(self, piece: Piece, place: int, is_test: bool) -> None:
        if piece in self.pieces:
            self.pieces.remove(piece)
        if is_test and (earlier := self._positions(range(place), code_only=True)):
            self.pieces.insert(max(earlier) + 1 + len(strays_from(self.pieces, max(earlier), 1)), piece)
        else:
            self._insert(place, piece)


def _cell(piece: Piece, plan: Plan, number: int) -> Cell:
    """A well-formed cell, with the lesson's metadata and none of the student's."""
    original = plan.master[piece.place] if piece.place is not None else None
    metadata = copy.deepcopy(original["metadata"]) if original else {"tags": ["explore"]} if piece.explores else {}
    cell: Cell = {"cell_type": piece.kind, "id": f"cell-{number}", "metadata": metadata, "source": piece.source}
    if piece.kind == "code":
        cell |= {"execution_count": None, "outputs": clean_outputs(piece.outputs) if tagged(cell, "explore") else []}
    elif attachments := piece.attachments or (original or {}).get("attachments"):
        cell["attachments"] = attachments
    return cell
