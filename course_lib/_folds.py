"""What each round of cross-validation is given: its rows, new copies of the estimators, and its features."""

import copy
from collections.abc import Iterable, Iterator, Mapping, Set
from typing import Any

import numpy as np
from scipy import sparse

from course_lib._estimator import Estimator
from course_lib._inputs import check_list
from course_lib.features import BagOfWords

Pairs = list[tuple[np.ndarray, np.ndarray]]  # each round's training rows and held-out rows


def fold_features(steps: list[Any], documents: Any, labels: np.ndarray, pairs: Pairs) -> Iterator[tuple[Any, Any]]:
    """Yield each round's training and held-out features, from steps that have learned from its training rows only."""
    parts: Iterable[tuple[Any, Any]]
    if steps and type(steps[0]) is BagOfWords:  # a subclass may count in another way
        parts, steps = _count_once(steps[0], documents, pairs), steps[1:]
    else:
        parts = ((_take(documents, train), _take(documents, test)) for train, test in pairs)
    for (train, _), (X_train, X_test) in zip(pairs, parts):
        for step in steps:
            step = fresh(step, "features")
            X_train, X_test = step.fit_transform(X_train, labels[train]), step.transform(X_test)
        yield X_train, X_test


def _count_once(bag: BagOfWords, texts: Any, pairs: Pairs) -> Iterator[tuple[Any, Any]]:
    """Yield the counts that refitting the bag in each round would give, tokenizing each text only once.

    Columns are in sorted order, so a round's vocabulary is the whole one without the words that its training rows
    have too seldom.
    """
    counts = fresh(bag, "features").set_params(binary=False).fit_transform(texts).astype(float)
    values = counts.sign() if bag.binary else counts  # min_count goes by the counts before they are clipped
    for number, (train, test) in enumerate(pairs):
        known = values[:, seen_columns(np.bincount(train, minlength=counts.shape[0]) @ counts, bag, number)]
        yield known[train], known[test]


def seen_columns(totals: np.ndarray, bag: BagOfWords, number: int) -> np.ndarray:
    """Return the vocabulary of round `number`, as columns, from each word's total in its training rows."""
    seen = np.flatnonzero(totals >= bag.min_count)
    if not len(seen):
        raise ValueError(
            f"The vocabulary is empty when fold {number} is held out: the other texts have no words, "
            "or stop_words, ngram_range or min_count leave none."
        )
    return seen


def fresh(estimator: Any, name: str, *methods: str) -> Any:
    """Return a copy with the same settings, once sure that it has the methods named."""
    if isinstance(estimator, type):
        raise TypeError(f"{name} must be an object, not a class. Add brackets: {estimator.__name__}().")
    for method in methods:
        if not hasattr(estimator, method):
            raise TypeError(f"{name} must have a {method} method, and {estimator!r:.40} has none.")
    if isinstance(estimator, Estimator):
        return type(estimator)(**estimator.get_params(deep=False))
    return estimator.__sklearn_clone__() if hasattr(estimator, "__sklearn_clone__") else copy.deepcopy(estimator)


def as_steps(features: Any) -> list[Any]:
    """Return no transformer, one or several as a list."""
    steps = [] if features is None else features if isinstance(features, list | tuple) else [features]
    return [fresh(step, "features", "fit_transform", "transform") for step in steps]


def as_documents(texts: Any) -> Any:
    """Return a list, a matrix or a table: something whose rows can be picked by position."""
    if len(getattr(texts, "shape", ())) == 2:
        return texts.tocsr() if sparse.issparse(texts) else texts
    check_list(texts, "texts")
    if isinstance(texts, Mapping | Set):
        raise TypeError(f"texts must be a list in the order of the labels, not a {type(texts).__name__}.")
    return list(texts)


def given_folds(folds: Any, documents: Any, labels: np.ndarray) -> Pairs:
    """Return the rounds of a list of folds, a list of (train, test) pairs or a scikit-learn splitter."""
    if isinstance(folds, str) or not (isinstance(folds, Iterable) or hasattr(folds, "split")):
        raise TypeError(f"folds must be a number, or a list with each fold's row numbers, not {folds!r:.40}.")
    listed = folds if isinstance(folds, Iterable) else folds.split(documents, labels)
    pairs = [_pair(fold, len(labels)) for fold in listed]
    if len(pairs) < 2:
        raise ValueError(f"Cross-validation needs 2 or more folds, not {len(pairs)}.")
    times = np.bincount(np.concatenate([test for _, test in pairs]), minlength=len(labels))
    if (times != 1).any():
        row = (times != 1).argmax()
        raise ValueError(f"Every row must be held out exactly once, but row {row} is held out {times[row]} times.")
    return pairs


def _pair(fold: Any, n: int) -> tuple[np.ndarray, np.ndarray]:
    if isinstance(fold, list | tuple) and len(fold) == 2 and isinstance(fold[0], Iterable):
        train, test = _rows(fold[0], n), _rows(fold[1], n)
        if len(shared := np.intersect1d(train, test)):
            raise ValueError(f"Row {shared[0]} is both trained on and held out in one round. Keep the two parts apart.")
        return train, test
    test = _rows(fold, n)
    return np.delete(np.arange(n), test), test


def _rows(fold: Any, n: int) -> np.ndarray:
    rows = np.array(list(fold) if isinstance(fold, Set) else fold)
    if rows.ndim != 1 or not len(rows) or rows.dtype.kind not in "iu" or rows.min() < 0 or rows.max() >= n:
        raise ValueError(f"Each fold must be a list of one or more row numbers from 0 to {n - 1}, not {fold!r:.40}.")
    return rows.astype(np.intp)


def _take(documents: Any, rows: np.ndarray) -> Any:
    if isinstance(documents, list):
        return [documents[row] for row in rows]
    return getattr(documents, "iloc", documents)[rows]
