"""Check labels that are to be compared, and find their classes. An item has one label, or a collection of them."""

from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import chain
from typing import Any

import numpy as np

from course_lib._inputs import as_labels, check_list


def choose_positive(positive: Any, classes: list[Any]) -> Any:
    """Return the positive class. It may be missing from `classes` only if they are a single other class."""
    if positive is None:
        for no, yes in (("negative", "positive"), (0, 1)):
            if set(classes) <= {no, yes}:
                return yes
        raise ValueError(
            f"Say which of the classes {brief(classes)} you are looking for, as in positive={classes[-1]!r}. "
            'Precision, recall and the F-measure also take average="macro" or "micro".'
        )
    if not np.isscalar(positive):
        raise TypeError(f"positive must be a single label, such as {classes[-1]!r}, not {positive!r:.40}.")
    only_negatives = len(classes) == 1 and isinstance(positive, str) == isinstance(classes[0], str)
    if positive not in classes and not only_negatives:
        raise ValueError(
            f"positive={positive!r} is not among the labels, which are {brief(classes)}. Check its spelling, "
            "or name every class with classes= if this one is too rare to occur here."
        )
    return positive


def paired_labels(
    first: Any, second: Any, names: Sequence[str] = ("gold", "predicted")
) -> tuple[np.ndarray, np.ndarray]:
    """Return two lists of labels for the same items as arrays, once sure that they can be compared."""
    pair = as_labels(first, names[0]), as_labels(second, names[1])
    if len(pair[0]) != len(pair[1]):
        raise ValueError(
            f"{names[0]} has {len(pair[0])} labels but {names[1]} has {len(pair[1])}. Give one of each for every item."
        )
    if not len(pair[0]):
        raise ValueError(f"{names[0]} and {names[1]} are empty. Give at least one item.")
    for name, labels in zip(names, pair):
        if _are_scores(labels):
            raise ValueError(f"{name} holds scores or probabilities, not labels. Turn each into a class first.")
    if (pair[0].dtype.kind == "U") != (pair[1].dtype.kind == "U"):
        raise ValueError(
            f"{names[0]} has labels like {pair[0].tolist()[0]!r} but {names[1]} has labels like "
            f"{pair[1].tolist()[0]!r}. Use strings in both or numbers in both."
        )
    return pair


def encode(gold: np.ndarray, predicted: np.ndarray, classes: Any = None) -> tuple[list[Any], np.ndarray, np.ndarray]:
    """Return the classes, sorted unless they are given, and both lists of labels as positions among them."""
    present = np.union1d(np.unique(gold), np.unique(predicted))
    classes = present.tolist() if classes is None else as_labels(classes, "classes").tolist()
    places = positions(present.tolist(), classes)
    return classes, places[np.searchsorted(present, gold)], places[np.searchsorted(present, predicted)]


def positions(labels: list[Any], classes: list[Any]) -> np.ndarray:
    """Return the position of each label in `classes`."""
    place = {label: position for position, label in enumerate(classes)}
    if len(place) != len(classes):
        raise ValueError(f"classes must name each class once, but it is {brief(classes)}.")
    if missing := [label for label in labels if label not in place]:
        raise ValueError(f"classes must name every label that occurs. Add {brief(missing)}.")
    return np.array([place[label] for label in labels])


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
    if _are_scores(every):
        raise ValueError(f"{name} holds scores or probabilities, not labels. Turn each row into a set of labels first.")
    if _rows_of_flags(items, every):
        raise ValueError(
            f"{name} looks like rows of 0s and 1s. Name each item's labels in a set instead: {{0, 2}} for [1, 0, 1]."
        )
    return np.fromiter((tuple(sorted(set(item))) for item in items), dtype=object)


def _are_scores(labels: np.ndarray) -> bool:
    """Whether these are floats that are not all whole numbers, and so cannot be the names of classes."""
    return labels.dtype.kind == "f" and not (np.isfinite(labels) & (labels == labels.round())).all()


def _rows_of_flags(items: list[Any], every: np.ndarray) -> bool:
    """Whether the items are rows of 0s and 1s. Read as sets, [1, 0] and [0, 1] would be the same answer."""
    as_a_table = len(items[0]) > 1 and all(len(item) == len(items[0]) and not isinstance(item, Set) for item in items)
    return as_a_table and set(every.tolist()) <= {0, 1}


def are_sets(labels: np.ndarray) -> bool:
    """Whether an array from `as_labels_or_sets` holds a tuple of labels for each item."""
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


def brief(labels: list[Any]) -> str:
    """Show the first few labels, for a message."""
    return repr(labels) if len(labels) <= 8 else f"{repr(labels[:8])[:-1]}, ...]"
