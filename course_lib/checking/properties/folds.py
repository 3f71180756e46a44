"""Splits and folds, where any arrangement that keeps the rules is right."""

import math
from collections import Counter
from collections.abc import Iterable
from typing import Any

from course_lib.checking.compare import SHAPE, TYPE, Flaw, Tolerance, is_number, kind_of
from course_lib.checking.plain import as_typed

_NEVER_BY_CHANCE = 10**12  # with this many possible splits, a shuffle does not land on one of the six unshuffled ones


def fair_split(arguments: dict[str, Any], expected: Any, received: Any, tolerance: Tolerance) -> Flaw | None:
    """Training, development and test lists of (text, label) pairs, of the sizes asked for. The texts all differ."""
    texts, n_dev, n_test = arguments["texts"], arguments["n_dev"], arguments["n_test"]
    sizes = [len(texts) - n_dev - n_test, n_dev, n_test]
    flaw = _not_lists(received, 3, "part") or _split_flaw(texts, arguments["labels"], sizes, received)
    wanted = f"any shuffled split into lists of {sizes[0]}, {n_dev} and {n_test} pairs"
    return flaw and flaw._replace(expected=f"{wanted}, such as {as_typed(expected, 200)}")


def even_folds(arguments: dict[str, Any], expected: Any, received: Any, tolerance: Tolerance) -> Flaw | None:
    """`k` folds that hold each of `rows` once, and differ in size by at most one."""
    flaw = _not_folds(arguments["rows"], arguments["k"], received) or _uneven_sizes(received)
    return flaw and flaw._replace(expected=f"any folds that keep the rules, such as {as_typed(expected)}")


def even_classes(arguments: dict[str, Any], expected: Any, received: Any, tolerance: Tolerance) -> Flaw | None:
    """Even folds of the positions in `labels`, that also differ by at most one in their count of each class."""
    labels = arguments["labels"]
    flaw = _not_folds(range(len(labels)), arguments["k"], received)
    flaw = flaw or _uneven_classes(labels, received) or _uneven_sizes(received)
    return flaw and flaw._replace(expected=f"any folds that keep the rules, such as {as_typed(expected)}")


def _not_lists(received: Any, n: int, what: str) -> Flaw | None:
    if not isinstance(received, list | tuple):
        return Flaw(f"The result should be a list of {what}s, not {kind_of(received)}.", TYPE)
    for part in received:
        if not isinstance(part, list | tuple | set):
            return Flaw(f"Each {what} should be a list, not {kind_of(part)}.", TYPE)
    return Flaw(f"There should be {n} {what}s, not {len(received)}.", SHAPE) if len(received) != n else None


def _not_once_each(wanted: Iterable[Any], found: list[Any], what: str) -> Flaw | None:
    times = Counter(found)
    for item in wanted:
        if times[item] > 1:
            return Flaw(f"The {what} {as_typed(item)} appears {times[item]} times.", "repeated")
    for item in wanted:
        if not times[item]:
            return Flaw(f"The {what} {as_typed(item)} appears nowhere.", "left out")
    return None


def _split_flaw(texts: list[str], labels: list[str], sizes: list[int], parts: Any) -> Flaw | None:
    pairs = [pair for part in parts for pair in part]
    for pair in pairs:
        if not isinstance(pair, list | tuple) or len(pair) != 2 or pair[0] not in texts:
            return Flaw(f"Each item should be a pair, (text, label), not {as_typed(pair, 80)}.", "not pairs")
    for text, label in pairs:
        if label != (own := labels[texts.index(text)]):
            return Flaw(
                f"The label of {as_typed(text)} is {as_typed(own)}, not {as_typed(label, 80)}.", "label changed"
            )
    if flaw := _not_once_each(texts, [text for text, _ in pairs], "text"):
        return flaw
    if (found := [len(part) for part in parts]) != sizes:
        return Flaw(f"The training, development and test parts should have sizes {sizes}, not {found}.")
    positions = [[texts.index(text) for text, _ in part] for part in parts]
    unbroken = all(max(rows) - min(rows) + 1 == len(rows) for rows in positions if rows)
    possible = math.comb(len(texts), sizes[0]) * math.comb(len(texts) - sizes[0], sizes[1])
    if unbroken and possible >= _NEVER_BY_CHANCE:
        return Flaw("Each part is an unbroken stretch of the original list.", "not shuffled")
    return None


def _not_folds(rows: Any, k: int, folds: Any) -> Flaw | None:
    if flaw := _not_lists(folds, k, "fold"):
        return flaw
    found = [row for fold in folds for row in fold]
    for row in found:
        if not is_number(row) or isinstance(row, bool) or row not in rows:
            rule = "not a row" if is_number(row) else "no rows"
            return Flaw(f"{as_typed(row, 80)} is not one of the row numbers.", rule)
    return _not_once_each(rows, found, "row")


def _uneven_sizes(folds: Any) -> Flaw | None:
    sizes = [len(fold) for fold in folds]
    if max(sizes) - min(sizes) > 1:
        return Flaw(f"The folds have sizes {sizes}, which differ by more than one.", "uneven sizes")
    return None


def _uneven_classes(labels: list[str], folds: Any) -> Flaw | None:
    for label in sorted(set(labels)):
        counts = [sum(labels[int(row)] == label for row in fold) for fold in folds]
        if max(counts) - min(counts) > 1:
            return Flaw(f"The folds' counts of {as_typed(label)} are {counts}: more than one apart.", "uneven classes")
    return None
