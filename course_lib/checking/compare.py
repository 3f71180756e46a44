"""Whether two plain values are the same answer, and where they first differ."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from course_lib.checking.plain import Opaque, as_typed
from course_lib.checking.tables import ANY_ORDER, IN_ORDER, Labelled, Labels, Span


@dataclass(frozen=True)
class Tolerance:
    """How far a number may be off. `absolute` is only for sums that cancel: it would accept 0 for a tiny product."""

    relative: float = 1e-7
    absolute: float = 0.0

    def accepts(self, expected: Any, received: Any) -> bool:
        if expected == received:
            return True
        if isinstance(expected, int) and isinstance(received, int):
            return False
        try:
            return math.isclose(expected, received, rel_tol=self.relative, abs_tol=self.absolute)
        except OverflowError:
            return False


class Flaw(NamedTuple):
    """What is wrong with one answer.

    `text` is a sentence for the student. A property also names the `rule` that was broken, by which known mistakes are
    recognized, and may say in words what was `expected`.
    """

    text: str
    rule: str = ""
    expected: str = ""


TYPE, SHAPE = "type", "shape"


def is_number(value: Any) -> bool:
    return isinstance(value, (float, int)) or type(value) is Fraction


def kind_of(value: Any) -> str:
    """The type of a plain value, in words."""
    if value is None:
        return "None"
    if isinstance(value, Opaque):
        return f"an object of another kind ({value.description})"
    if isinstance(value, Labelled):
        return "a Series" if value.columns is None else "a DataFrame"
    if isinstance(value, Span):
        return "a date, a time or an interval"
    if isinstance(value, bool):
        return "True or False"
    if is_number(value):
        return "a number"
    names: dict[type, str] = {str: "a string", list: "a list or array", tuple: "a tuple", dict: "a dict"}
    return names.get(type(value), "a set")


def difference(expected: Any, received: Any, tolerance: Tolerance, where: str = "") -> Flaw | None:
    """The first difference that matters, or None. Lists and tuples are alike, and counts of zero may be left out."""
    if expected == received or (type(expected) is float is type(received) and tolerance.accepts(expected, received)):
        return None
    place = f"result{where}" if where else "The result"
    if isinstance(expected, Labelled):
        return _table_difference(expected, received, tolerance, where, place)
    if isinstance(received, Labelled):
        received = received.unlabelled()
    if is_number(expected) and is_number(received):
        if tolerance.accepts(expected, received) or (expected != expected and received != received):
            return None
    elif isinstance(expected, list | tuple) and isinstance(received, list | tuple):
        if len(expected) != len(received):
            return Flaw(f"{place} should have length {len(expected)}, not {len(received)}.", SHAPE)
        flaws = (difference(item, received[i], tolerance, f"{where}[{i}]") for i, item in enumerate(expected))
        return next(filter(None, flaws), None)
    elif isinstance(expected, dict) and isinstance(received, dict):
        return _dict_difference(expected, received, tolerance, where, place)
    elif isinstance(expected, set) and isinstance(received, set | list | tuple):
        return _set_difference(expected, received, place)
    elif kind_of(expected) != kind_of(received):
        return Flaw(f"{place} should be {kind_of(expected)}, not {kind_of(received)}.", TYPE)
    return Flaw(f"{place} should be {as_typed(expected, 80)}, not {as_typed(received, 80)}." if where else "")


def _dict_difference(expected: dict, received: dict, tolerance: Tolerance, where: str, place: str) -> Flaw | None:
    if all(type(count) is int for count in expected.values()):
        listed = {key: count for key, count in received.items() if count != 0 or key in expected}
        received = {key: 0 for key, count in expected.items() if count == 0} | listed
    for key in expected:
        if key not in received:
            return Flaw(f"{place} lacks the key {as_typed(key, 80)}.")
    for key in received:
        if key not in expected:
            return Flaw(f"{place} should not have the key {as_typed(key, 80)}.")
    flaws = (difference(value, received[key], tolerance, f"{where}[{key!r}]") for key, value in expected.items())
    return next(filter(None, flaws), None)


def _table_difference(expected: Labelled, received: Any, tolerance: Tolerance, where: str, place: str) -> Flaw | None:
    """A dict will do for a Series, and so will a list if the labels are only positions."""
    if expected.columns is None and type(received) is dict:
        received = Labelled(tuple(received), None, list(received.values()))
    elif expected.columns is None and expected.is_numbered and isinstance(received, list | tuple):
        received = Labelled(tuple(range(len(received))), None, list(received))
    if kind_of(expected) != kind_of(received):
        return Flaw(f"{place} should be {kind_of(expected)}, not {kind_of(received)}.", TYPE)
    if flaw := _labels_difference(expected.columns or (), received.columns or (), place, "column"):
        return flaw
    if expected.is_numbered and expected.columns is not None:  # Such labels say nothing of which row is amiss.
        lacking, extra = _unmatched_rows(expected, received, tolerance, by_label=False)
        if not lacking and not extra and expected.order == ANY_ORDER:
            return None
        if not lacking and not extra and _unmatched_rows(expected, received, tolerance, by_label=True)[0]:
            if received.is_numbered:
                return Flaw(f"{place} has the right rows, in the wrong order.")
            return Flaw(f"{place} has the right rows, but they should be numbered from 0, as in the expected one.")
        if lacking and (len(lacking) != len(extra) or expected.order == ANY_ORDER):
            return Flaw(f"{place} lacks the row {as_typed(expected.rows[lacking[0]], 120)}.", SHAPE)
        if extra and not lacking:
            return Flaw(f"{place} should not have the row {as_typed(received.rows[extra[0]], 120)}.", SHAPE)
    what = "label" if expected.columns is None else "row with the label"
    if flaw := _labels_difference(expected.index, received.index, place, what):
        return flaw
    lacking, extra = _unmatched_rows(expected, received, tolerance, by_label=True)
    if lacking:
        label = expected.index[lacking[0]]
        found = received.records()[next(at for at in extra if received.index[at] == label)]
        for column, value in expected.records()[lacking[0]].items():
            cell = ", ".join(as_typed(one, 80) for one in [label, column[0]][: 1 + (expected.columns is not None)])
            flaw = flaw or difference(value, found[column], tolerance, f"{where}.loc[{cell}]")
    elif expected.order == IN_ORDER and expected.index != received.index:
        flaw = Flaw(f"{place} has the right rows, in the wrong order.")
    return flaw


def _labels_difference(wanted: Labels, found: Labels, place: str, what: str) -> Flaw | None:
    if lacking := Counter(wanted) - Counter(found):
        return Flaw(f"{place} lacks the {what} {as_typed(next(iter(lacking)), 80)}.", SHAPE)
    if extra := Counter(found) - Counter(wanted):
        return Flaw(f"{place} has a {what} {as_typed(next(iter(extra)), 80)} too many.", SHAPE)
    return None


def _unmatched_rows(
    expected: Labelled, received: Labelled, tolerance: Tolerance, by_label: bool
) -> tuple[list[int], list[int]]:
    """The positions, in each table, of the rows that have no equal in the other."""
    wanted, found = expected.records(), received.records()

    def key(table: Labelled, at: int, record: dict) -> Hashable:
        """Only rows with the same key need to be compared."""
        if by_label:
            return table.index[at], at if expected.order == IN_ORDER and expected.index == received.index else None
        return frozenset((column, value) for column, value in record.items() if isinstance(value, str | Span))

    waiting, lacking = defaultdict[Hashable, list[int]](list), []
    for at, record in enumerate(found):
        waiting[key(received, at, record)].append(at)
    for at, record in enumerate(wanted):
        rivals = waiting[key(expected, at, record)]
        equal = (one for one in rivals if not any(difference(record[c], found[one][c], tolerance) for c in record))
        if (match := next(equal, None)) is None:
            lacking.append(at)
        else:
            rivals.remove(match)
    return lacking, sorted(at for rivals in waiting.values() for at in rivals)


def _set_difference(expected: set, received: Any, place: str) -> Flaw | None:
    items = [tuple(item) if isinstance(item, list) else item for item in received]
    for item in sorted(expected, key=repr):
        if item not in items:
            return Flaw(f"{place} lacks {as_typed(item, 80)}.")
    wanted = list(expected)
    for item in sorted(items, key=repr):
        if item not in wanted:
            return Flaw(f"{place} should not hold {as_typed(item, 80)}.")
    return Flaw(f"{place} should hold each item once.") if len(items) != len(expected) else None


def number_pairs(expected: Any, received: Any) -> list[tuple[float, float]] | None:
    """The numbers of two values, side by side; None if they are not built alike."""
    if is_number(expected) and is_number(received):
        try:
            return [(float(expected), float(received))]
        except OverflowError:
            return None
    if isinstance(expected, Labelled) and isinstance(received, Labelled):
        expected, received = (dict(zip(one.index, one.records())) for one in (expected, received))
    if isinstance(expected, dict) and isinstance(received, dict) and expected.keys() == received.keys():
        parts = [number_pairs(value, received[key]) for key, value in expected.items()]
    elif isinstance(expected, list | tuple) and isinstance(received, list | tuple) and len(expected) == len(received):
        parts = [number_pairs(*pair) for pair in zip(expected, received)]
    else:
        return [] if expected == received else None
    return None if None in parts else [pair for part in parts for pair in part or []]
