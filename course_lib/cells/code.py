"""All the code in a student's notebook, and which of it defines each answer.

The choice is made from the text alone, before anything runs, so a second guess can never earn points.
"""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from course_lib.cells.matching import Declared, Paper, is_as_given, stands_at
from course_lib.cells.reading import Piece, Unusable
from course_lib.cells.roles import role, tagged
from course_lib.cells.statements import Statement, statements

_MOST_STATEMENTS = 20_000
_SWITCHED_OFF = re.compile(r"\s*%%(?!time|capture|prun|(write)?file +\w+\.py)")  # `%%script false` and the like


@dataclass(frozen=True, eq=False)
class Step:
    """A statement where it stands in the student's notebook."""

    statement: Statement
    piece: Piece
    order: int
    is_live: bool  # its cell is a code cell
    is_given: bool  # the lesson has the same statement
    is_blank: bool  # it only holds the place of an answer


class Code:
    """All the code in a notebook, in its order, with any of the lesson's code cells that were lost put back."""

    def __init__(self, pieces: list[Piece], plan: Paper[Declared], files: Collection[str]) -> None:
        self.plan, self.own_modules = plan, {re.split(r"[/.]", name)[0] for name in files}
        self.steps: list[Step] = []
        self.ends: dict[Piece, int] = {}
        lesson = [text for cell, text in zip(plan.master, plan.handout) if cell["cell_type"] == "code"]
        given = {statement.text for text in lesson for statement in statements(text)}
        declared = set(plan.specs)  # A function that was handed out to be mended is no answer, wherever it stands.
        for piece in self._with_the_lessons(pieces):
            cell, as_given = None if piece.place is None else plan.master[piece.place], is_as_given(piece, plan)
            if cell and as_given and (cell["cell_type"] != "code" or tagged(cell, "download")):
                continue
            is_live = as_given or (piece.kind == "code" and not _SWITCHED_OFF.match(piece.source))
            for one in statements(piece.source):
                is_blank = one.is_stub or bool(cell and as_given and role(cell, "solution"))
                is_blank |= one.text in given and ("NotImplementedError" in one.text or bool(one.binds & declared))
                self.steps.append(Step(one, piece, len(self.steps), is_live, one.text in given, is_blank))
            self.ends[piece] = len(self.steps)
            if len(self.steps) > _MOST_STATEMENTS:
                raise Unusable(f"The notebook has more than {_MOST_STATEMENTS:,} statements, which is the limit.")
        self._binders: dict[str, list[Step]] = defaultdict(list)
        self.changes: dict[str, list[Step]] = defaultdict(list)
        for step in self.steps:
            for name in step.statement.binds:
                self._binders[name].append(step)
        self.own_modules |= {name[:-3] for name in self._binders if name.endswith(".py")}  # from `%%writefile`
        for step in self.steps:
            names = step.statement.calls & step.statement.reads
            called = [one.statement for name in names for one in self.binders_of(name)[-5:]]
            for name in step.statement.changes.union(*(function.changes_later for function in called)):
                self.changes[name].append(step)

    def binders_of(self, name: str) -> list[Step]:
        return self._binders.get(name, [])

    def _with_the_lessons(self, pieces: list[Piece]) -> list[Piece]:
        pieces, plan = list(pieces), self.plan
        kept = {piece.place for piece in pieces if is_as_given(piece, plan)}
        edited = {piece.place for piece in pieces} - kept
        for place, cell in enumerate(plan.master):
            may_edit = place in edited and (tagged(cell, "explore") or role(cell, "solution"))
            if cell["cell_type"] == "code" and place not in kept and not may_edit:
                later = (at for at, piece in enumerate(pieces) if piece.place is not None and piece.place >= place)
                pieces.insert(next(later, len(pieces)), Piece("code", plan.handout[place], place=place))
        return pieces

    def candidates(self, place: int, name: str) -> list[Step]:
        """Every definition that the student wrote of a name that the answer at `place` is asked for."""
        rivals = [other for other, names in self.plan.asked.items() if name in names and other != place]

        def is_meant(step: Step) -> bool:
            if step.statement.kind == "import":  # of the library's version, say, to compare with
                return step.statement.module in self.own_modules or step.piece.place == place
            if stands_at(step.piece, place):
                return True
            if step.piece.place in self.plan.asked and step.statement.kind == "data" and not self.plan.specs:
                return False  # A variable in another answer's cell is a step towards that answer, whatever its name.
            return not step.is_given and not any(stands_at(step.piece, other) for other in rivals)

        return [step for step in self.binders_of(name) if not step.is_blank and is_meant(step)]

    def definitions(self, place: int) -> dict[str, Step]:
        """The definition that counts, for each of the answer's names that has one.

        Definitions are ranked by the tests that `rank` lists, of which the first matters most.
        """
        spec = self.plan.spec_at(place)

        def rank(step: Step) -> tuple[int, ...]:
            one = step.statement
            is_value = bool(spec and spec.is_callable and one.kind == "data")  # such as `priors = priors(labels)`
            is_half = one.is_open and one.text.startswith("def ") and not re.search(r"\b(return|yield)\b", one.text)
            fits = one.kind != "broken" and (not is_value or step.piece.place == place)
            is_in_place = stands_at(step.piece, place) or bool(spec and f'check("{spec.name}")' in step.piece.source)
            return (
                fits,  # Python can read it, and it is not a result that a scratch cell stored under the function's name
                step.is_live,  # it is in a code cell
                is_in_place,  # it stands where the answer belongs, or with its check
                not is_value,  # it is a function, where one is asked for
                not is_half,  # it is not a `def` that breaks off before any `return`
                step.order,  # of equals the last, as a run from the top would leave it
            )

        found = {name: self.candidates(place, name) for name in sorted(self.plan.asked[place])}
        return {name: max(steps, key=rank) for name, steps in found.items() if steps}
