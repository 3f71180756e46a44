"""An answer is its definition and whatever that needs, wherever it stands. This finds what it needs."""

import builtins
import inspect
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from course_lib.cells.code import Code, Step
from course_lib.cells.matching import stands_at
from course_lib.cells.reading import Piece
from course_lib.cells.statements import statements

_ONLY_LOOKS = {"print", "display", "check"}


@dataclass(frozen=True)
class Program:
    """The statements to run before a test."""

    steps: list[Step]
    callables: frozenset[str]  # names that must keep their function or module, whatever is assigned to them
    may_differ: bool  # a statement that was left out, such as `exec(…)`, could change the answer in a run from the top


def program_for(code: Code, place: int | None, test_place: int, asserts: str) -> Program:
    """What must run before the test at `test_place`: the answer at `place`, and whatever it or the `asserts` read."""
    chosen, asked = ({}, frozenset()) if place is None else (code.definitions(place), code.plan.asked[place])
    roots = [*chosen.values(), *([] if place is None else _last_resorts(code, place, set(chosen)))]
    end = max((code.ends[step.piece] for step in roots), default=0)
    search = _Search(code, next((step.order for step in code.steps[end:] if step.piece.place == test_place), end))
    for name, step in chosen.items():
        roots += search.later_changes(name, step, place or 0)
    for one in statements(asserts):
        reader = Step(one, Piece("code", asserts), search.test_position, is_live=True, is_given=True, is_blank=False)
        roots += search.all_givers((one.reads | one.reads_later) - asked, reader, search.test_position)
    steps = search.in_order(roots)
    cells, taken = {step.piece for step in chosen.values()}, set(steps)
    left_out = [step.statement for step in code.steps if step.piece in cells and step not in taken]
    may_matter = any(one.changes or one.calls - _ONLY_LOOKS - asked for one in left_out if one.kind != "function")
    return Program(steps, frozenset(search.callables), may_matter or search.uses_hidden_builtin)


@contextmanager
def keeping(namespace: dict[str, object], names: Collection[str]) -> Iterator[None]:
    """Undo any assignment that leaves one of these names, a program's `callables`, as neither function nor module."""
    before = {name: namespace[name] for name in names if name in namespace}
    yield
    for name in names:
        if name in namespace and not (callable(value := namespace[name]) or inspect.ismodule(value)):
            del namespace[name]
            namespace.update({name: before[name]} if name in before else {})


def _last_resorts(code: Code, place: int, defined: set[str]) -> list[Step]:
    """For the names with no definition in sight: the answer's own cell as it stands, and the student's own modules."""
    lacking = code.plan.asked[place] - defined
    own = [step for step in code.steps if step.piece.place == place and (not defined or step.statement.binds & lacking)]
    stars = [step for step in code.binders_of("*") if step.statement.module in code.own_modules]
    return own + [_importing(star, name) for name in sorted(lacking) for star in stars]


def _is_scratch_value(step: Step) -> bool:
    return step.statement.kind == "data" and step.piece.place is None


def _importing(star: Step, name: str) -> Step:
    """`from math import *` as far as one name goes, so that it hides nothing else."""
    return replace(star, statement=replace(star.statement, text=f"from {star.statement.module} import {name}"))


class _Search:
    """Follows the names that some statements read back to the statements that give them their values."""

    def __init__(self, code: Code, test_position: int) -> None:
        self.code, self.test_position = code, test_position
        self.callables: set[str] = set()
        self.uses_hidden_builtin = False  # as when the answer calls `sum`, and another cell has `sum = 0`

    def later_changes(self, name: str, definition: Step, place: int) -> list[Step]:
        """The statements between a definition and its test that change it, as `counts["a"] += 1` does."""
        spec, found = self.code.plan.spec_at(place), self.changers(name, definition, self.test_position)
        later = [
            one
            for one in self.code.binders_of(name)
            if definition.order < one.order < self.test_position and one.is_live
        ]
        if not spec:  # In a plain nbgrader notebook, the lesson's own cells may assign to the name again.
            found += [one for one in later if one.is_given and not one.is_blank]
        if not spec or spec.is_callable:  # as in `sigmoid = np.vectorize(sigmoid)`
            self.callables |= {name} if definition.statement.kind == "function" else set()
            found += [one for one in later if one.statement.kind == "data" and stands_at(one.piece, place)]
        return found

    def in_order(self, roots: list[Step]) -> list[Step]:
        """The roots and all that they need, in the notebook's order. An import below its use is moved up before it."""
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
                needs[step] = self.all_givers(step.statement.reads, step, step.order)
                todo += [(giver, user) for giver in needs[step] for user in (step, None)]
            at = self.test_position if caller is None else caller.order
            at = at if step.order < at else self.code.ends[step.piece]
            givers = self.all_givers(step.statement.reads_later, step, at)
            needs[caller] += givers
            todo += [(giver, caller) for giver in givers]
        placed: dict[Step, None] = {}

        def visit(step: Step) -> None:
            if (first := needs.pop(step, None)) is not None:
                for giver in sorted(first, key=lambda giver: giver.order):
                    visit(giver)
                placed[step] = None

        for step in sorted(filter(None, needs), key=lambda step: (not step.is_blank, step.order)):
            visit(step)
        return list(placed)

    def all_givers(self, names: Iterable[str], reader: Step, at: int) -> list[Step]:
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
            self.uses_hidden_builtin |= any(step.order < at and step.is_live for step in binders + stars)
            binders = [step for step in binders if step.order < at and (step.piece is reader.piece or step.is_given)]
        if any(step.piece is reader.piece and step.order < at for step in binders):  # scratch code may reuse the name
            binders = [step for step in binders if step.piece is reader.piece or not _is_scratch_value(step)]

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
