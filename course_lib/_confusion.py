"""The arithmetic behind `course_lib.metrics`, for one confusion matrix or a whole stack of them at once."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from course_lib._inputs import as_labels


class Tally(NamedTuple):
    """All that the metrics need from a confusion matrix. The last axis of each array runs over the classes."""

    correct: np.ndarray  # TP: the diagonal
    gold: np.ndarray  # TP + FN: the row totals
    predicted: np.ndarray  # TP + FP: the column totals

    @classmethod
    def of_matrices(cls, counts: Any) -> Self:
        """Tally an array of shape (..., K, K), with gold labels in rows and predicted labels in columns."""
        counts = np.asarray(counts)
        return cls(np.diagonal(counts, axis1=-2, axis2=-1), counts.sum(axis=-1), counts.sum(axis=-2))

    @classmethod
    def of_items(cls, gold: np.ndarray, predicted: np.ndarray, n_classes: int) -> Self:
        """Tally labels that are given as positions in a list of classes."""
        return cls(*(np.bincount(items, minlength=n_classes) for items in (gold[gold == predicted], gold, predicted)))


def ratio(top: Any, bottom: Any) -> np.ndarray:
    """Return top / bottom, where 0/0 is 0."""
    return np.asarray(top / np.where(bottom == 0, 1, bottom))


def f_beta(tally: Tally, beta: float) -> np.ndarray:
    """Return each class's F-measure. A beta of 0 gives its precision, and infinity its recall.

    In counts, (1 + β²)PR / (β²P + R) is TP / (a(TP + FP) + (1 - a)(TP + FN)), with a = 1 / (1 + β²).
    """
    a = 1 / (1 + beta * beta)
    return ratio(tally.correct, a * tally.predicted + (1 - a) * tally.gold)


def micro(tally: Tally, beta: float) -> np.ndarray:
    """Add up the counts of all classes, then score once."""
    return f_beta(Tally(*(counts.sum(axis=-1) for counts in tally)), beta)


def macro(tally: Tally, beta: float, count_absent: bool = False) -> np.ndarray:
    """Score each class, then take the mean. A class that is neither gold nor predicted is left out by default."""
    counted = (tally.gold + tally.predicted > 0) | count_absent
    return ratio(f_beta(tally, beta).sum(axis=-1), counted.sum(axis=-1))


def score(
    tally: Tally, classes: list[Any], beta: float, positive: Any, average: Any, count_absent: bool = False
) -> np.ndarray:
    """Return the F-measure of the class `positive`, or an average over the classes."""
    if average is not None:
        if positive is not None:
            raise ValueError("Give positive= to score one class or average= to score them all, but not both.")
        if average not in ("macro", "micro"):
            raise ValueError(f'average must be "macro" or "micro", not {average!r}. Sets of labels also take "items".')
        return macro(tally, beta, count_absent) if average == "macro" else micro(tally, beta)
    positive = choose_positive(positive, classes)
    if positive not in classes:
        return np.zeros(tally.correct.shape[:-1])
    return f_beta(tally, beta)[..., classes.index(positive)]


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
        if labels.dtype.kind == "f" and not (np.isfinite(labels) & (labels == labels.round())).all():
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


def brief(labels: list[Any]) -> str:
    """Show the first few labels, for a message."""
    return repr(labels) if len(labels) <= 8 else f"{repr(labels[:8])[:-1]}, ...]"
