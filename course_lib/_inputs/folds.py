"""Check what cross-validation is given: the transformers, the documents and the folds."""

from collections.abc import Iterable, Mapping, Set
from typing import Any

import numpy as np
from scipy import sparse

from course_lib._estimator import fresh
from course_lib._inputs import check_list

Pairs = list[tuple[np.ndarray, np.ndarray]]  # each round's training rows and held-out rows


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
