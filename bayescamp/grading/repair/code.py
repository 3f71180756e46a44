"""An answer is its definition and whatever that needs, wherever it stands.

Every choice here is made from the text alone, before anything runs, so a second guess can never earn points.
"""

import builtins
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from bayescamp.grading.plan import Plan
from bayescamp.grading.repair.matching import is_as_given, stands_at
from bayescamp.grading.repair.reading import Piece, Unusable
from bayescamp.grading.statements import Statement, statements
from bayescamp.lessons.cells import grade_id, role, tagged

_MOST_STATEMENTS = 20_000
_ONLY_LOOKS = {"print", "display", "check"}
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


@dataclass(frozen=True)
class Program:
    """The statements to run before a test."""

    steps: list[Step]
    callables: frozenset[str]  # names that must keep their function or module, whatever is assigned to them
    may_differ: bool  # a run from the top could give it something that the text does not show


class Code:
    """All the code in a notebook, in its order. A cell of the lesson that was deleted or edited is there again."""

    def __init__(self, pieces: list[Piece], plan: Plan, files: Collection[str]) -> None:
        self.plan, self.own_modules = plan, {re.split(r"[/.]", name)[0] for name in files}
        self.steps: list[Step] = []
        self.ends: dict[Piece, int] = {}
        lesson = [text for cell, text in zip(plan.master, plan.handout) if cell["cell_type"] == "code"]
        given = {statement.text for text in lesson for statement in statements(text)}
        for piece in self._with_the_lessons(pieces):
            cell, as_given = None if piece.place is None else plan.master[piece.place], is_as_given(piece, plan)
            if cell and as_given and (cell["cell_type"] != "code" or tagged(cell, "download")):
                continue
            is_live = as_given or (piece.kind == "code" and not _SWITCHED_OFF.match(piece.source))
            for one in statements(piece.source):
                is_blank = one.is_stub or bool(cell and as_given and role(cell, "solution"))
                is_blank |= one.text in given and "NotImplementedError" in one.text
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
                return step.statement.module in self.own_modules or (step.piece.place == place and name != "*")
            if stands_at(step.piece, place):
                return True
            if step.piece.place in self.plan.asked and step.statement.kind == "data" and not self.plan.specs:
                return False  # it is that other answer's working
            return not step.is_given and not any(stands_at(step.piece, other) for other in rivals)

        return [step for step in self.binders_of(name) if not step.is_blank and is_meant(step)]

    def definitions(self, place: int) -> dict[str, Step]:
        """The definition that counts, for each of the answer's names that has one.

        One that Python can read comes first, then one in a code cell, then one that stands where the answer belongs.
        Of equals it is the last, as a run from the top would leave it.
        """
        spec = self.plan.specs.get(grade_id(self.plan.master[place]) or "")

        def rank(step: Step) -> tuple[int, ...]:
            one = step.statement
            is_value = bool(spec and not spec.pencil and one.kind == "data")  # such as `priors = priors(labels)`
            is_half = one.is_open and one.text.startswith("def ") and not re.search(r"\b(return|yield)\b", one.text)
            fits = one.kind != "broken" and (not is_value or step.piece.place == place)
            return fits, step.is_live, stands_at(step.piece, place), not is_value, not is_half, step.order

        found = {name: self.candidates(place, name) for name in sorted(self.plan.asked[place])}
        return {name: max(steps, key=rank) for name, steps in found.items() if steps}

    def program(self, place: int | None, test_place: int, test: str) -> Program:
        """What must run before the test at `test_place`: the answer at `place`, and what it or the `test` reads."""
        chosen = {} if place is None else self.definitions(place)
        asked = frozenset() if place is None else self.plan.asked[place]
        roots = list(chosen.values())
        if not asked or asked - chosen.keys():  # the answer's cell may define it in a way that the text does not show
            own = [step for step in self.steps if step.piece.place == place is not None]
            own = [step for step in own if not step.is_blank or not step.statement.binds & chosen.keys()]
            roots += [step for step in own if not chosen or step.statement.binds & asked - chosen.keys()]
            stars = [step for step in self.binders_of("*") if step.statement.module in self.own_modules]
            roots += [_importing(star, name) for name in sorted(asked - chosen.keys()) for star in stars]
        end = max((self.ends[step.piece] for step in roots), default=0)
        check = next((step.order for step in self.steps[end:] if step.piece.place == test_place), end)
        search = _Search(self, check)
        spec = None if place is None else self.plan.specs.get(grade_id(self.plan.master[place]) or "")
        for name, step in chosen.items():
            roots += search.changers(name, step, check)
            later = [one for one in self.binders_of(name) if step.order < one.order < check and one.is_live]
            if not spec:  # a plain notebook may go on to work with the answer before it tests it
                roots += [one for one in later if one.is_given and not one.is_blank]
            if not spec or not spec.pencil:  # as in `sigmoid = np.vectorize(sigmoid)`
                search.callables |= {name} if step.statement.kind == "function" else set()
                roots += [one for one in later if one.statement.kind == "data" and stands_at(one.piece, place or 0)]
        for one in statements(test):
            reader = Step(one, Piece("code", test), check, True, True, False)
            for name in sorted((one.reads | one.reads_later) - asked):
                roots += search.givers(name, reader, check)
        steps = search.in_order(roots)
        pieces, taken = {step.piece for step in chosen.values()}, set(steps)
        left_out = [step.statement for step in self.steps if step.piece in pieces and step not in taken]
        may_differ = any(one.changes or one.calls - _ONLY_LOOKS - asked for one in left_out if one.kind != "function")
        return Program(steps, frozenset(search.callables), may_differ or search.unhides)


def _is_scratch_value(step: Step) -> bool:
    one = step.statement
    return one.kind == "data" and step.piece.place is None and not one.binds & one.reads


def _importing(star: Step, name: str) -> Step:
    """`from math import *` as far as one name goes, so that it hides nothing else."""
    return replace(star, statement=replace(star.statement, text=f"from {star.statement.module} import {name}"))


class _Search:
    """Follows the names that some statements read back to the statements that give them their values."""

    def __init__(self, code: Code, check: int) -> None:
        self.code, self.check = code, check
        self.callables: set[str] = set()
        self.unhides = False  # whether a built-in is used although the notebook hides it

    def in_order(self, roots: list[Step]) -> list[Step]:
        """The roots and all that they need, in the notebook's order, but for what is needed before its turn."""
        needs: dict[Step | None, list[Step]] = defaultdict(list)
        # Each entry is a statement, and the one that calls what it defines; None for the test.
        todo: list[tuple[Step, Step | None]] = [(root, None) for root in roots]
        seen = set()
        while todo:
            step, caller = entry = todo.pop()
            if entry in seen:
                continue
            seen.add(entry)
            if step not in needs:
                needs[step] = self._all_givers(step.statement.reads, step, step.order)
                todo += [(giver, user) for giver in needs[step] for user in (step, None)]
            at = self.check if caller is None else caller.order
            at = at if step.order < at else self.code.ends[step.piece]
            givers = self._all_givers(step.statement.reads_later, step, at)
            needs[caller] += givers
            todo += [(giver, caller) for giver in givers]
        placed: dict[Step, None] = {}

        def place(step: Step) -> None:
            if (first := needs.pop(step, None)) is not None:
                for giver in sorted(first, key=lambda giver: giver.order):
                    place(giver)
                placed[step] = None

        for step in sorted(filter(None, needs), key=lambda step: (not step.is_blank, step.order)):
            place(step)
        return list(placed)

    def _all_givers(self, names: Iterable[str], reader: Step, at: int) -> list[Step]:
        found = [giver for name in sorted(names) for giver in self.givers(name, reader, at)]
        if reader.statement.module.partition(".")[0] not in ("", "sys"):  # `sys.path` says where an import looks
            found += [step for step in self.code.changes.get("sys", []) if "sys.path" in step.statement.text]
        return found

    def givers(self, name: str, reader: Step, at: int) -> list[Step]:
        """What gives `name` the value that `reader` should find at position `at`.

        That is the last statement above to bind it, and those that then change it. If none is above, it is the last
        one below.
        """
        binders = [step for step in self.code.binders_of(name) if step is not reader or step.order < at]
        stars = [step for step in self.code.binders_of("*") if step.is_live or step.piece is reader.piece]
        is_builtin = hasattr(builtins, name)
        if is_builtin:  # only the reader's own cell, or the lesson, can mean to replace it
            self.unhides |= any(step.order < at and step.is_live for step in binders + stars)
            binders = [step for step in binders if step.order < at and (step.piece is reader.piece or step.is_given)]
        if any(step.piece is reader.piece for step in binders):  # a scratch cell may reuse the name for its own ends
            binders = [step for step in binders if not _is_scratch_value(step) or step.piece is reader.piece]

        def rank(step: Step) -> tuple[int, ...]:
            is_usable = step.statement.kind != "broken" and not step.is_blank
            is_above = step.order < at
            return is_usable, step.is_live or step.piece is reader.piece, is_above, is_above or not step.is_given

        best = max(reversed(binders), key=rank, default=None)
        if best is None and (is_builtin or not name.isidentifier()):
            return []
        if best is None:
            stars = [star for star in stars if star.order < at] or stars
            changers = self.changers(name, None, at) or self.changers(name, None, len(self.code.steps))
            return [_importing(star, name) for star in stars] + changers
        found = [best, *self.changers(name, best, at if best.order < at else len(self.code.steps))]
        found += [_importing(one, name) for one in stars if one.piece is reader.piece and best.order < one.order < at]
        is_module = name in reader.statement.dotted and any(step.statement.text[:7] == "import " for step in binders)
        if name in reader.statement.calls or is_module:  # so `sum = 0` or `re = 3` is not what it means
            self.callables.add(name)
            made = [step for step in reversed(binders) if step.statement.kind != "data"]
            found += [max(made, key=rank)] if made else []
            found += [step for step in made if is_module and step.statement.text.startswith(f"import {name}.")]
        return [step for step in found if step is not reader or step.order < at]

    def changers(self, name: str, binder: Step | None, until: int) -> list[Step]:
        """What alters the value between its binding and its use. A module stays as it was imported."""
        if binder and binder.statement.kind == "import":
            return []
        start, piece = (binder.order, binder.piece) if binder else (-1, None)
        rebound = (step.order for step in self.code.binders_of(name) if step.order > start and step.is_live)
        found, until = self.code.changes.get(name, []), min(until, next(rebound, until))
        if binder and binder.statement.kind == "function":  # `f.cache = {}` beside it, but no experiment with it
            found = [step for step in found if step.piece is piece and step.statement.text.startswith(f"{name}.")]
        return [step for step in found if start < step.order < until and (step.is_live or step.piece is piece)]
