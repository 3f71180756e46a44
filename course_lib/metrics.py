"""How good are the predictions? Every metric takes the gold labels first and the predicted labels second.

Precision, recall and the F-measure share three options:

- `positive` is the class that you are looking for. All the others count as negative. You may leave it out if the
  labels are "negative" and "positive", 0 and 1, or False and True.
- `average`, in place of `positive`, scores every class. "macro" is the mean of the classes' scores, and "micro" is the
  score of their pooled counts.
- `classes` lists all the classes of the task, if some may not occur. Otherwise they are the labels in either list.

An item may have many labels, or none: give a set, tuple or list for every item in both lists. Each label is then scored
as a yes-or-no question, accuracy asks for exactly the right set, and `average="items"` scores each item's set and takes
the mean. There is no confusion matrix.

Throughout, 0/0 is 0, so an item with no gold labels scores 0 in the mean over items.
"""

import math
from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from course_lib import _confusion
from course_lib._confusion import Tally, choose_positive, encode, paired_labels
from course_lib._inputs import as_labels, check_list, check_number
from course_lib._label_sets import are_sets, as_labels_or_sets, tally_tables, to_tables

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

_Labels = Iterable[Any]
_Average = Literal["macro", "micro", "items"] | None
_PRECISION, _RECALL = 0.0, math.inf  # the values of beta at which the F-measure is one or the other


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
    """Return the share of items whose predicted label is the gold one.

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

    Give `average="macro"` or `"micro"` instead to score every class.

    >>> precision(["spam", "spam", "ham", "ham"], ["spam", "ham", "ham", "ham"], positive="spam")
    1.0
    """
    return _score(gold, predicted, _PRECISION, positive, average, classes)


def recall(
    gold: _Labels, predicted: _Labels, *, positive: Any = None, average: _Average = None, classes: _Labels | None = None
) -> float:
    """Return TP / (TP + FN): of the items that are `positive`, the share predicted to be.

    Give `average="macro"` or `"micro"` instead to score every class.

    >>> recall(["spam", "spam", "ham", "ham"], ["spam", "ham", "ham", "ham"], positive="spam")
    0.5
    """
    return _score(gold, predicted, _RECALL, positive, average, classes)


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

    >>> gold, predicted = ["spam", "spam", "ham", "ham"], ["spam", "ham", "ham", "ham"]
    >>> round(f_measure(gold, predicted, positive="spam"), 3), round(f_measure(gold, predicted, average="macro"), 3)
    (0.667, 0.733)
    >>> f_measure([{"joy"}, {"joy", "fear", "pride"}], [{"joy"}, {"fear"}], average="items")
    0.75
    """
    return _score(gold, predicted, check_number(beta, "beta"), positive, average, classes)


def per_class(
    gold: _Labels, predicted: _Labels, *, beta: float = 1.0, classes: _Labels | None = None
) -> dict[Any, ClassScores]:
    """Return the scores of each class against the rest.

    >>> per_class(["spam", "spam", "ham"], ["spam", "ham", "spam"])["spam"]
    ClassScores(precision=0.5, recall=0.5, f_measure=0.5, support=2)
    """
    return _per_class(*_tally(*_read(gold, predicted), classes), check_number(beta, "beta"))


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

    beta = check_number(beta, "beta")
    names, tally = _tally(*_read(gold, predicted), classes)
    rows: list[tuple[Any, ...]] = list(_per_class(names, tally, beta).values())
    for average in (partial(_confusion.macro, count_absent=True), _confusion.micro):
        rows.append((*(float(average(tally, b)) for b in (_PRECISION, _RECALL, beta)), int(tally.gold.sum())))
    index = [*names, "macro average", "micro average"]
    return pd.DataFrame(rows, index=index, columns=["precision", "recall", f"F{beta:g}", "support"])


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
    return Curve(values[last], found[last] / (last + 1), _confusion.ratio(found[last], found[-1]))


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


def _tally(gold: np.ndarray, predicted: np.ndarray, classes: _Labels | None) -> tuple[list[Any], Tally]:
    if are_sets(gold):
        names, tables = to_tables(gold, predicted, classes=classes)
        return names, tally_tables(tables[0], tables[1])
    names, rows, columns = encode(*paired_labels(gold, predicted), classes)
    return names, Tally.of_items(rows, columns, len(names))


def _score(
    gold: _Labels, predicted: _Labels, beta: float, positive: Any, average: _Average, classes: _Labels | None
) -> float:
    gold, predicted = _read(gold, predicted)
    if are_sets(gold) and average == "items" and positive is None:
        _, tables = to_tables(gold, predicted, classes=classes)
        return float(_confusion.f_beta(tally_tables(tables[0], tables[1], axis=1), beta).mean())
    names, tally = _tally(gold, predicted, classes)
    if are_sets(gold) and average is None:
        if positive is None:
            raise ValueError('For sets of labels, give average="macro", "micro" or "items", or one label as positive=.')
        if not names:
            return 0.0
    return float(_confusion.score(tally, names, beta, positive, average, count_absent=classes is not None))


def _per_class(classes: list[Any], tally: Tally, beta: float) -> dict[Any, ClassScores]:
    columns = [_confusion.f_beta(tally, b).tolist() for b in (_PRECISION, _RECALL, beta)]
    return {label: ClassScores(*row) for label, *row in zip(classes, *columns, tally.gold.tolist())}


def _settings(metric: Callable[..., Any]) -> tuple[float, Any, _Average, _Labels | None] | None:
    """Return the beta, positive, average and classes of precision, recall, the F-measure or a partial of one."""
    metric, options = _unwrap(metric)
    if metric is f_measure:
        beta = check_number(options.pop("beta", 1.0), "beta")
    elif metric is precision or metric is recall:
        beta = _PRECISION if metric is precision else _RECALL
    else:
        return None
    positive, average, classes = (options.pop(name, None) for name in ("positive", "average", "classes"))
    return None if options else (beta, positive, average, classes)  # the metric itself will name an unknown option


def _unwrap(metric: Callable[..., Any]) -> tuple[Callable[..., Any], dict[str, Any]]:
    options: dict[str, Any] = {}
    while type(metric) is partial and not metric.args:
        options = metric.keywords | options
        metric = metric.func
    return metric, options


def _on_counts(metric: Callable[..., Any], classes: _Labels) -> Callable[[np.ndarray], np.ndarray] | None:
    """Return `metric` as a function of a stack of confusion matrices, or None if it is not one of this module's.

    `metric` may be a `functools.partial`. The function takes counts of shape (..., K, K), with gold labels in rows and
    the K `classes` in order on both axes, and returns scores of shape (...). `positive` is looked for in `classes`, so
    a matrix in which it happens not to occur scores 0.
    """
    if _unwrap(metric) == (accuracy, {}):
        return lambda counts: _confusion.micro(Tally.of_matrices(counts), _RECALL)
    if (settings := _settings(metric)) is None:
        return None
    beta, positive, average, given = settings
    present = as_labels(classes, "classes").tolist()
    names = present if given is None else as_labels(given, "classes").tolist()
    places = _confusion.positions(present, names)

    def on_counts(counts: np.ndarray) -> np.ndarray:
        totals = np.array(Tally.of_matrices(counts))
        spread = np.zeros((*totals.shape[:-1], len(names)))
        spread[..., places] = totals
        return _confusion.score(Tally(*spread), names, beta, positive, average, count_absent=given is not None)

    return on_counts
