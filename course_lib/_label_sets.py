"""Items with any number of labels: a set, tuple or list of them for each item, which may be empty."""

from collections.abc import Iterator, Mapping, Set
from itertools import chain, compress
from typing import Any

import numpy as np

from course_lib._confusion import Tally, positions
from course_lib._inputs import as_labels, check_list


def as_labels_or_sets(labels: Any, name: str = "labels") -> np.ndarray:
    """Return an array of single labels, or an array of sorted tuples if the items have collections of labels."""
    check_list(labels, name)
    if isinstance(labels, Iterator):
        labels = list(labels)
    if isinstance(labels, Mapping | Set) or not isinstance(next(iter(labels), None), Set | list | tuple):
        return as_labels(labels, name)
    items = list(labels)
    for position, item in enumerate(items):
        if not isinstance(item, Set | list | tuple):
            raise ValueError(
                f"{name} mixes collections of labels with {item!r:.40}, at position {position}. "
                "Give every item a collection: [label] for one label, and [] for none."
            )
    try:
        every = as_labels(list(chain.from_iterable(items)))
    except ValueError:
        raise ValueError(f"The labels inside {name} must be all strings or all numbers, with none missing.") from None
    if every.dtype.kind == "f" and not (np.isfinite(every) & (every == every.round())).all():
        raise ValueError(f"{name} holds scores or probabilities, not labels. Turn each row into a set of labels first.")
    if _rows_of_flags(items, every):
        raise ValueError(
            f"{name} looks like rows of 0s and 1s. Name each item's labels in a set instead: {{0, 2}} for [1, 0, 1]."
        )
    return np.fromiter((tuple(sorted(set(item))) for item in items), dtype=object)


def _rows_of_flags(items: list[Any], every: np.ndarray) -> bool:
    """Read as sets, [1, 0] and [0, 1] would be the same answer."""
    as_a_table = len(items[0]) > 1 and all(len(item) == len(items[0]) and not isinstance(item, Set) for item in items)
    return as_a_table and set(every.tolist()) <= {0, 1}


def are_sets(labels: np.ndarray) -> bool:
    """Say which kind of array `as_labels_or_sets` returned."""
    return labels.dtype == object and len(labels) > 0 and isinstance(labels[0], tuple)


def to_tables(*columns: np.ndarray, classes: Any = None) -> tuple[list[Any], list[np.ndarray]]:
    """Return the classes, sorted unless given, and for each list a table of booleans, items by classes."""
    present = np.unique(as_labels(list(set().union(*chain(*columns))), "The sets of labels")).tolist()
    names = present if classes is None else as_labels(classes, "classes").tolist()
    place = dict(zip(present, positions(present, names).tolist()))
    tables = []
    for column in columns:
        table = np.zeros((len(column), len(names)), dtype=bool)
        rows = np.repeat(np.arange(len(column)), list(map(len, column)))
        table[rows, [place[label] for label in chain.from_iterable(column)]] = True
        tables.append(table)
    return names, tables


def to_sets(table: np.ndarray, classes: list[Any]) -> np.ndarray:
    """Return a tuple of the classes that are true in each row."""
    return np.fromiter((tuple(compress(classes, row)) for row in table.tolist()), dtype=object)


def tally_tables(gold: np.ndarray, predicted: np.ndarray, axis: int = 0) -> Tally:
    """Count down the columns to tally each class, or with `axis=1` along the rows to tally each item."""
    return Tally((gold & predicted).sum(axis), gold.sum(axis), predicted.sum(axis))
