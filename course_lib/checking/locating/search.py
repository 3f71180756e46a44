"""Search for the cheapest edit that mends an answer, and name its line. A wrong line is worse than none.

The evidence is tried from the best to the weakest: one edit that mends every case, two edits that do, a fault that is
plain without any edit, and last an edit that mends a part.
"""

import heapq
import itertools
import time
from collections.abc import Iterable, Iterator
from operator import itemgetter
from types import CodeType
from typing import NamedTuple

from course_lib.checking.locating.edits import FAR_FETCHED, LIKELY, PLAUSIBLE, UNLIKELY, Edit
from course_lib.checking.locating.expression_edits import ExpressionEdits
from course_lib.checking.locating.own_code import Source
from course_lib.checking.locating.plain_faults import Finding, plain_fault
from course_lib.checking.locating.runs import Outcome, Runs
from course_lib.checking.locating.statement_edits import statement_edits

_MOST_LINES = 2
_FEWEST_MENDED = 3
_FEWEST_SECONDS_FOR_PAIRS = 0.3
# The shares of the time by which each stage must end, so that the later ones get their turn.
_SINGLE_EDITS, _WEIGHING, _PAIRS = 0.45, 0.65, 0.9


class _Effect(NamedTuple):
    """What an edit that does not mend the answer does to it."""

    edit: Edit
    outcomes: list[Outcome]
    gain: float  # in nearness to the right results
    mended: int  # how many cases it mends, or 0 if it breaks any
    leaves_known_mistake: bool


class Search:
    def __init__(self, runs: Runs, seconds: float, is_named: bool) -> None:
        """Where a hint names the mistake already, a line adds less, so only the best evidence is worth its risk.

        The hint may also speak of another line than the cheapest edit's, so there the dearer edits count as rivals.
        """
        self._is_named = is_named
        self.runs, self.sandbox = runs, runs.sandbox
        self._start, self._seconds = time.perf_counter(), seconds
        self._harmless: list[tuple[Edit, list[CodeType]]] = []  # the edits tried that crash nothing new
        wanted = "".join(repr(runs.spec.cases[case].value) for case in runs.failing)
        self._in_expressions = [ExpressionEdits(self.sandbox, source, wanted) for source in self.sandbox.sources]
        self._of_statements = [edit for source in self.sandbox.sources for edit in statement_edits(source)]

    def finding(self) -> Finding | None:
        is_last_stage = self._is_named or self.sandbox.lacks or self._seconds < _FEWEST_SECONDS_FOR_PAIRS
        mending: list[Edit] = []
        for cost in LIKELY, PLAUSIBLE, UNLIKELY, FAR_FETCHED:
            mending = self._single_edits(cost, _PAIRS if is_last_stage else _SINGLE_EDITS, mending)
            if mending and not self._is_named:
                break
        if mending:
            repair = min(edit.label for edit in _cheapest(mending))
            return _finding(mending, "either edit" if mending[1:] else "one edit", repair)
        if is_last_stage:
            return plain_fault(self.runs)
        effects = self._effects()
        return self._two_edits(effects) or plain_fault(self.runs) or self._partial(effects)

    def _until(self, share: float) -> bool:
        return time.perf_counter() - self._start < share * self._seconds

    def _compiled(self, *edits: Edit) -> list[CodeType] | None:
        try:
            return self.sandbox.compiled({node: new for edit in edits for node, new in edit.changes.items()})
        except (SyntaxError, ValueError, TypeError):  # such as a `break` that was moved out of its loop
            return None

    def _single_edits(self, cost: int, share: float, found: list[Edit]) -> list[Edit]:
        """`found`, and the edits of this cost that mend every case. Once there is one, its rivals get all the time."""
        # A moved statement is no rival to a cheaper edit: it is mostly the same repair, seen from another line.
        of_statements = [] if found else [edit for edit in self._of_statements if edit.cost == cost]
        mending = list(found)
        for edit in itertools.chain(of_statements, *(edits(cost) for edits in self._in_expressions)):
            if not self._until(1 if mending else share):
                break
            if self._is_named and edit.is_a_wrap:
                continue
            if _place(edit) not in map(_place, mending) and (code := self._compiled(edit)):
                if not (failure := self.runs.first_failure(code)):
                    mending.append(edit)
                elif not self.runs.is_new_crash(*failure):
                    self._harmless.append((edit, code))
        return mending

    def _effects(self) -> list[_Effect]:
        """What each harmless edit does to all the cases, from the most promising."""
        runs, found = self.runs, []
        nearness, was_known = runs.nearness(runs.before), runs.is_known_mistake(runs.before)
        for edit, code in itertools.takewhile(lambda _: self._until(_WEIGHING), self._harmless):
            outcomes = list(runs.outcomes(code, runs.cases))
            breaks_none = all(outcomes[case].passed for case in runs.passing)
            mended = breaks_none * sum(outcomes[case].passed for case in runs.failing)
            gain = runs.nearness(outcomes) - nearness
            is_known = gain >= 0 and not was_known and runs.is_known_mistake(outcomes)
            found.append(_Effect(edit, outcomes, gain, mended, is_known))
        return sorted(found, key=lambda one: one.edit.cost / 20 - one.gain - one.leaves_known_mistake)

    def _two_edits(self, effects: list[_Effect]) -> Finding | None:
        """Try each promising edit with every other. Of edits that have the same effect, one stands for all."""
        alike = {repr([one.result for one in effect.outcomes]): effect.edit for effect in reversed(effects)}
        alike.pop(repr([one.result for one in self.runs.before]), None)
        chosen = set(map(id, alike.values()))
        firsts = [effect.edit for effect in effects if id(effect.edit) in chosen]
        seconds = sorted((effect.edit for effect in effects), key=lambda edit: edit.cost)
        for _, first, second in heapq.merge(
            *(_pairs(rank, first, seconds) for rank, first in enumerate(firsts)), key=itemgetter(0)
        ):
            if not self._until(_PAIRS):
                break
            if self._mend(first, second):
                one, other = self._cheapest_with(second, first, seconds), self._cheapest_with(first, second, seconds)
                sure = [edits[0] for edits in (one, other) if len(set(map(_place, edits))) == 1]
                repair = " and ".join(sorted({one[0].label, other[0].label}))
                return _finding(sure, "two edits" if sure[1:] else "one of two", repair)
        return None

    def _mend(self, one: Edit, other: Edit) -> bool:
        code = one.changes.keys().isdisjoint(other.changes) and self._compiled(one, other)
        return bool(code and not self.runs.first_failure(code))

    def _cheapest_with(self, partner: Edit, found: Edit, edits: list[Edit]) -> list[Edit]:
        """The cheapest edits that mend the answer together with `partner`, as `found` does."""
        rivals = (
            edit for edit in edits if edit.cost <= found.cost and _place(edit) != _place(found) and self._until(1)
        )
        return _cheapest([found, *(edit for edit in rivals if self._mend(edit, partner))])

    def _partial(self, effects: list[_Effect]) -> Finding | None:
        if any(outcome.place for outcome in self.runs.before):
            return None  # A crash most often means that a line is missing, and many an edit elsewhere steps round it.
        likely = [one for one in effects if one.edit.cost <= PLAUSIBLE]
        most = max([_FEWEST_MENDED, *(one.mended for one in likely)])
        edits = [one.edit for one in likely if one.leaves_known_mistake] or [
            one.edit for one in likely if one.mended == most
        ]
        return _finding(_cheapest(edits), "partial") if edits else None


def _pairs(rank: int, first: Edit, seconds: list[Edit]) -> Iterator[tuple[float, Edit, Edit]]:
    """Each pair with its turn. The more promising the first edit, the sooner it gets to the less likely second ones."""
    return (((rank + 1) ** 1.5 * (20 + at), first, second) for at, second in enumerate(seconds))


def _place(edit: Edit) -> tuple[Source, int]:
    return edit.source, edit.line


def _cheapest(edits: Iterable[Edit]) -> list[Edit]:
    by_cost = sorted(edits, key=lambda edit: edit.cost)
    return [edit for edit in by_cost if edit.cost == by_cost[0].cost]


def _finding(edits: list[Edit], why: str, repair: str = "") -> Finding:
    """Where the edits lie on too many lines, the finding has none, and serves only the report."""
    lines = sorted(dict.fromkeys(map(_place, edits)), key=lambda place: place[1])
    return Finding(lines if len(lines) <= _MOST_LINES else [], why, repair)
