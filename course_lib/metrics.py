"""How good are the predictions? Every metric takes the gold labels first and the predicted labels second."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from course_lib._inputs import as_labels, check_list, check_number
from course_lib._inputs.labels import are_sets, as_labels_or_sets, choose_positive, encode, paired_labels, to_tables

if TYPE_CHECKING:
    import pandas as pd

__all__ = [
    "accuracy",
    "confusion_matrix",
    "f_measure",
    "per_class",
    "precision",
    "precision_recall_curve",
    "recall",
    "report",
]


def precision_of(tp: np.ndarray, fp: np.ndarray, fn: np.ndarray) -> np.ndarray:
    """TP / (TP + FP): of the items that were predicted to be positive, the share that are.

    >>> float(precision_of(tp=3, fp=1, fn=2))
    0.75
    """
    return ratio(tp, tp + fp)


def recall_of(tp: np.ndarray, fp: np.ndarray, fn: np.ndarray) -> np.ndarray:
    """TP / (TP + FN): of the items that are positive, the share that were found.

    >>> float(recall_of(tp=3, fp=1, fn=2))
    0.6
    """
    return ratio(tp, tp + fn)


def f_measure_of(tp: np.ndarray, fp: np.ndarray, fn: np.ndarray, beta: float = 1.0) -> np.ndarray:
    """The weighted harmonic mean of precision and recall, 1 / (a / P + (1 - a) / R), written in counts.

    It equals (1 + β²)PR / (β²P + R).

    >>> float(f_measure_of(tp=3, fp=0, fn=2))
    0.75
    """
    a = 1 / (1 + beta * beta)
    return ratio(tp, a * (tp + fp) + (1 - a) * (tp + fn))


def ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    """Return top / bottom, where 0/0 is 0."""
    return top / np.where(bottom == 0, 1, bottom)


_Labels = Iterable[Any]
_Average = Literal["macro", "micro", "items"] | None
_Formula = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]  # one of the three above


class Confusions(NamedTuple):
    """True positives, false positives and false negatives. The last axis of each array runs over the classes."""

    tp: np.ndarray
    fp: np.ndarray
    fn: np.ndarray

    @classmethod
    def of_totals(cls, correct: np.ndarray, gold: np.ndarray, predicted: np.ndarray) -> "Confusions":
        """Count from a confusion matrix's diagonal, its row totals and its column totals."""
        return cls(correct, predicted - correct, gold - correct)

    @classmethod
    def of_tables(cls, gold: np.ndarray, predicted: np.ndarray, axis: int = 0) -> "Confusions":
        """Count from two tables of booleans, items by classes. With `axis=1`, count for each item instead."""
        return cls.of_totals((gold & predicted).sum(axis), gold.sum(axis), predicted.sum(axis))

    def macro(self, formula: _Formula, count_absent: bool) -> np.ndarray:
        """Score each class, then take the mean. `count_absent` includes classes that are neither gold nor predicted."""
        counted = (self.tp + self.fp + self.fn > 0) | count_absent
        return ratio(formula(*self).sum(axis=-1), counted.sum(axis=-1))

    def micro(self, formula: _Formula) -> np.ndarray:
        """Add up the counts of all the classes, then score once."""
        return formula(self.tp.sum(axis=-1), self.fp.sum(axis=-1), self.fn.sum(axis=-1))


class ClassScores(NamedTuple):
    """One class against the rest. Its support is the number of items that have it as their gold label."""

    precision: float
    recall: float
    f_measure: float
    support: int


class Curve(NamedTuple):
    """The precision and recall of predicting positive where score >= threshold, from the highest threshold down."""

    thresholds: np.ndarray
    precision: np.ndarray
    recall: np.ndarray


def accuracy(gold: _Labels, predicted: _Labels) -> float:
    """Return the share of items whose predicted label is the gold one. A set of labels must be exactly right.

    >>> accuracy(["spam", "spam", "ham", "ham"], ["spam", "ham", "ham", "ham"])
    0.75
    """
    gold, predicted = _read(gold, predicted)
    if are_sets(gold):
        _, (gold, predicted) = to_tables(gold, predicted)
        return float(np.mean((gold == predicted).all(axis=1)))
    gold, predicted = paired_labels(gold, predicted)
    return float(np.mean(gold == predicted))


def precision(
    gold: _Labels, predicted: _Labels, *, positive: Any = None, average: _Average = None, classes: _Labels | None = None
) -> float:
    """Return TP / (TP + FP): of the items predicted to be `positive`, the share that are.

    Recall and the F-measure take the same three options:

    - `positive` is the class that you are looking for. All the others count as negative. You may leave it out if the
      labels are "negative" and "positive", 0 and 1, or False and True.
    - `average`, in place of `positive`, scores every class. "macro" is the mean of the classes' scores, and "micro" is
      the score of their pooled counts.
    - `classes` lists all the classes of the task, if some may not occur. Otherwise they are the labels in either list.

    An item may have many labels, or none: give a set, tuple or list for every item in both lists. Each label is then
    scored as a yes-or-no question, and `average="items"` scores each item's set and takes the mean. Throughout, 0/0 is
    0, so an item with no gold labels scores 0 in that mean.

    >>> precision(["spam", "spam", "ham", "ham"], ["spam", "ham", "ham", "ham"], positive="spam")
    1.0
    """
    return Scoring(precision_of, positive, average, classes).of_labels(gold, predicted)


def recall(
    gold: _Labels, predicted: _Labels, *, positive: Any = None, average: _Average = None, classes: _Labels | None = None
) -> float:
    """Return TP / (TP + FN): of the items that are `positive`, the share predicted to be.

    Give `average="macro"` or `"micro"` instead to score every class. `precision` explains the options.

    >>> recall(["spam", "spam", "ham", "ham"], ["spam", "ham", "ham", "ham"], positive="spam")
    0.5
    """
    return Scoring(recall_of, positive, average, classes).of_labels(gold, predicted)


def f_measure(
    gold: _Labels,
    predicted: _Labels,
    *,
    positive: Any = None,
    average: _Average = None,
    beta: float = 1.0,
    classes: _Labels | None = None,
) -> float:
    """Return (1 + β²)PR / (β²P + R). A `beta` above 1 favours recall, and one below 1 precision.

    The macro average is the mean of the classes' F-measures, not the F-measure of their mean precision and recall.
    `precision` explains the other options.

    >>> gold, predicted = ["spam", "spam", "ham", "ham"], ["spam", "ham", "ham", "ham"]
    >>> round(f_measure(gold, predicted, positive="spam"), 3), round(f_measure(gold, predicted, average="macro"), 3)
    (0.667, 0.733)
    >>> f_measure([{"joy"}, {"joy", "fear", "pride"}], [{"joy"}, {"fear"}], average="items")
    0.75
    """
    return Scoring(f_formula(beta), positive, average, classes).of_labels(gold, predicted)


def per_class(
    gold: _Labels, predicted: _Labels, *, beta: float = 1.0, classes: _Labels | None = None
) -> dict[Any, ClassScores]:
    """Return the scores of each class against the rest.

    >>> per_class(["spam", "spam", "ham"], ["spam", "ham", "spam"])["spam"]
    ClassScores(precision=0.5, recall=0.5, f_measure=0.5, support=2)
    """
    names, counts = _count(*_read(gold, predicted), classes)
    return dict(zip(names, _class_scores(counts, beta)))


def confusion_matrix(gold: _Labels, predicted: _Labels, *, classes: _Labels | None = None) -> "pd.DataFrame":
    """Return a table of counts, with gold labels in rows and predicted labels in columns.

    The classes are sorted, unless `classes` gives their order.

    >>> confusion_matrix(["spam", "spam", "ham"], ["spam", "ham", "ham"])  # doctest: +NORMALIZE_WHITESPACE
    predicted  ham  spam
    gold
    ham          1     0
    spam         1     1
    """
    import pandas as pd

    gold, predicted = _read(gold, predicted)
    if are_sets(gold):
        raise ValueError("A confusion matrix needs one label for each item. For sets of labels, use report.")
    names, rows, columns = encode(*paired_labels(gold, predicted), classes)
    counts = np.zeros((len(names), len(names)), dtype=np.int64)
    np.add.at(counts, (rows, columns), 1)
    return pd.DataFrame(counts, index=pd.Index(names, name="gold"), columns=pd.Index(names, name="predicted"))


def report(gold: _Labels, predicted: _Labels, *, beta: float = 1.0, classes: _Labels | None = None) -> "pd.DataFrame":
    """Return a table with a row of scores for each class, then the macro and micro averages.

    >>> report(["spam", "spam", "ham"], ["spam", "ham", "ham"]).round(2)
                   precision  recall    F1  support
    ham                 0.50    1.00  0.67        1
    spam                1.00    0.50  0.67        2
    macro average       0.75    0.75  0.67        3
    micro average       0.67    0.67  0.67        3
    """
    import pandas as pd

    formulas = precision_of, recall_of, f_formula(beta)
    names, counts = _count(*_read(gold, predicted), classes)
    support = int((counts.tp + counts.fn).sum())
    rows = [
        *_class_scores(counts, beta),
        (*(float(counts.macro(formula, count_absent=True)) for formula in formulas), support),
        (*(float(counts.micro(formula)) for formula in formulas), support),
    ]
    index = [*names, "macro average", "micro average"]
    return pd.DataFrame(rows, index=index, columns=["precision", "recall", f"F{float(beta):g}", "support"])


def precision_recall_curve(
    gold: _Labels, scores: Iterable[float], *, positive: Any = None, classes: _Labels | None = None
) -> Curve:
    """Return the precision and recall that each distinct score gives as a threshold.

    `scores` has a number for each item, such as P(positive | item). Higher means more likely to be `positive`.

    >>> curve = precision_recall_curve(["spam", "ham", "spam"], [0.9, 0.6, 0.2], positive="spam")
    >>> curve.thresholds.tolist(), curve.precision.round(2).tolist(), curve.recall.tolist()
    ([0.9, 0.6, 0.2], [1.0, 0.5, 0.67], [0.5, 0.5, 1.0])
    """
    gold = as_labels(gold, "gold")
    values = _as_scores(scores, len(gold))
    names, _, _ = encode(*paired_labels(gold, gold), classes)
    order = np.argsort(-values, kind="stable")
    values, found = values[order], np.cumsum(gold[order] == choose_positive(positive, names))
    last = np.flatnonzero(np.append(values[1:] != values[:-1], True))  # equal scores pass a threshold together
    return Curve(values[last], found[last] / (last + 1), ratio(found[last], found[-1]))


class Scoring(NamedTuple):
    """A formula, and the options that say which class it scores or how it is averaged."""

    formula: _Formula
    positive: Any = None
    average: _Average = None
    classes: _Labels | None = None

    def of_labels(self, gold: _Labels, predicted: _Labels) -> float:
        gold, predicted = _read(gold, predicted)
        if are_sets(gold) and self.positive is None:
            if self.average is None:
                raise ValueError(
                    'For sets of labels, give average="macro", "micro" or "items", or one label as positive=.'
                )
            if self.average == "items":
                _, (gold, predicted) = to_tables(gold, predicted, classes=self.classes)
                return float(self.formula(*Confusions.of_tables(gold, predicted, axis=1)).mean())
        return float(self.of_counts(*_count(gold, predicted, self.classes)))

    def of_counts(self, names: list[Any], counts: Confusions) -> np.ndarray:
        """Score the counts of the classes in `names`. They may be those of many resamples at once."""
        if self.average is None:
            if not names or (positive := choose_positive(self.positive, names)) not in names:
                return np.zeros(counts.tp.shape[:-1])
            return self.formula(*counts)[..., names.index(positive)]
        if self.positive is not None:
            raise ValueError("Give positive= to score one class or average= to score them all, but not both.")
        if self.average == "macro":
            return counts.macro(self.formula, count_absent=self.classes is not None)
        if self.average == "micro":
            return counts.micro(self.formula)
        raise ValueError(f'average must be "macro" or "micro", not {self.average!r}. Sets of labels also take "items".')


def f_formula(beta: float) -> _Formula:
    """Return `f_measure_of` with this beta, once it has been checked."""
    return partial(f_measure_of, beta=check_number(beta, "beta"))


def _as_scores(scores: Iterable[float], items: int) -> np.ndarray:
    check_list(scores, "scores")
    try:
        values = np.fromiter(scores, dtype=float)
    except (TypeError, ValueError):
        raise TypeError("scores must be one number for each item, such as one column of predict_proba.") from None
    if len(values) != items or not items:
        raise ValueError(f"gold has {items} labels and there are {len(values)} scores. Give both for every item.")
    if np.isnan(values).any():
        raise ValueError("scores holds NaN. Give that item a score, or remove it.")
    return values


def _read(gold: _Labels, predicted: _Labels) -> tuple[np.ndarray, np.ndarray]:
    """Return two arrays of single labels, or two of tuples."""
    first, second = as_labels_or_sets(gold, "gold"), as_labels_or_sets(predicted, "predicted")
    if are_sets(first) or are_sets(second):
        if len(first) != len(second):
            raise ValueError(f"gold has {len(first)} items but predicted has {len(second)}. Give both for every item.")
        if are_sets(first) != are_sets(second):
            many, one = ("gold", "predicted") if are_sets(first) else ("predicted", "gold")
            raise ValueError(f"{many} has collections of labels but {one} has one label each. Write those as [label].")
    return first, second


def _count(gold: np.ndarray, predicted: np.ndarray, classes: _Labels | None) -> tuple[list[Any], Confusions]:
    """Return the classes, and the counts of each against the rest."""
    if are_sets(gold):
        names, (gold, predicted) = to_tables(gold, predicted, classes=classes)
        return names, Confusions.of_tables(gold, predicted)
    names, gold, predicted = encode(*paired_labels(gold, predicted), classes)
    totals = (np.bincount(items, minlength=len(names)) for items in (gold[gold == predicted], gold, predicted))
    return names, Confusions.of_totals(*totals)


def _class_scores(counts: Confusions, beta: float) -> list[ClassScores]:
    columns = [formula(*counts).tolist() for formula in (precision_of, recall_of, f_formula(beta))]
    return [ClassScores(*row) for row in zip(*columns, (counts.tp + counts.fn).tolist())]
