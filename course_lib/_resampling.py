"""Score systems on resampled or swapped copies of a test set.

A metric of the confusion matrix depends only on how many items fall in each (gold, A, B) cell. `Cells` draws those
counts directly, so its work does not grow with the test set. `Items` draws items one by one, for any other metric.
`LabelSets` makes the same draws as `Items`, but reads each item's set of labels only once.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from numbers import Real
from typing import Any

import numpy as np
from scipy import sparse

from course_lib import _confusion
from course_lib._inputs import as_labels, check_list
from course_lib._label_sets import as_labels_or_sets, tally_tables, to_tables
from course_lib.metrics import _on_counts, _settings, _unwrap, accuracy

Metric = Callable[[Any, Any], Any]

_BATCH = 500_000  # numbers in the largest array of one batch of resamples: 4 MB


class Items:
    """A test set and some systems' predictions. Drawn scores have a row per system and a column per resample."""

    def __init__(self, gold: np.ndarray, systems: Sequence[np.ndarray], metric: Metric) -> None:
        self.gold, self.systems, self.metric = gold, systems, metric
        self.observed = [self._score(gold, predicted) for predicted in systems]

    def resampled(self, resamples: int, rng: np.random.Generator) -> np.ndarray:
        """Draw as many items as there are, with replacement, and score every system on the same draw."""
        n = len(self.gold)
        draws = (rng.integers(n, size=n) for _ in range(resamples))
        return np.array([self._scores(self.gold[rows], [s[rows] for s in self.systems]) for rows in draws]).T

    def swapped(self, resamples: int, rng: np.random.Generator) -> np.ndarray:
        """Toss a coin for each item, and on heads exchange the two systems' predictions."""
        both, rows = np.stack(self.systems), np.arange(len(self.gold))
        tosses = (rng.integers(2, size=len(rows)) for _ in range(resamples))
        return np.array([self._scores(self.gold, [both[heads, rows], both[1 - heads, rows]]) for heads in tosses]).T

    def _scores(self, gold: np.ndarray, systems: Sequence[np.ndarray]) -> list[float]:
        try:
            return [self._score(gold, predicted) for predicted in systems]
        except (ValueError, ZeroDivisionError) as error:
            raise ValueError(
                f"The metric works on the test set but failed on a resample, which may lack a class: {error} "
                "Use a metric that gives a number for any choice of items."
            ) from error

    def _score(self, gold: np.ndarray, predicted: np.ndarray) -> float:
        score = self.metric(gold, predicted)
        if not isinstance(score, Real) or not math.isfinite(score):
            raise ValueError(f"The metric must return one finite number, but it returned {score!r:.40}.")
        return float(score)


class Cells(Items):
    """The same draws, made on the counts of the occupied (gold, A, B) cells."""

    def __init__(self, items: Items, classes: np.ndarray, on_counts: Callable[[np.ndarray], np.ndarray]) -> None:
        self.observed, self.on_counts, self.k = items.observed, on_counts, len(classes)
        shape = (self.k,) * (1 + len(items.systems))
        codes = [np.searchsorted(classes, labels) for labels in (items.gold, *items.systems)]
        cells, self.counts = np.unique(np.ravel_multi_index(codes, shape), return_counts=True)
        gold, *systems = np.unravel_index(cells, shape)
        # For each system, a matrix with a 1 at [place in its flattened confusion matrix, cell].
        ones, starts = np.ones(len(cells)), np.arange(len(cells) + 1)
        self.places = [
            sparse.csc_matrix((ones, gold * self.k + predicted, starts), shape=(self.k**2, len(cells)))
            for predicted in systems
        ]

    def resampled(self, resamples: int, rng: np.random.Generator) -> np.ndarray:
        """One multinomial draw gives the number of items that a resample takes from each cell."""
        n, parts = self.counts.sum(), []
        for size in self._batches(resamples):
            drawn = rng.multinomial(n, self.counts / n, size).T
            parts.append([self._of_flat(place @ drawn) for place in self.places])
        return np.concatenate(parts, axis=1)

    def swapped(self, resamples: int, rng: np.random.Generator) -> np.ndarray:
        """One binomial draw for each cell gives the number of its items that are swapped."""
        (a, b), parts = self.places, []
        for size in self._batches(resamples):
            heads = rng.binomial(self.counts, 0.5, (size, len(self.counts))).T
            tails = self.counts[:, None] - heads
            parts.append([self._of_flat(a @ tails + b @ heads), self._of_flat(b @ tails + a @ heads)])
        return np.concatenate(parts, axis=1)

    def _batches(self, resamples: int) -> Iterator[int]:
        size = max(1, _BATCH // max(self.k**2, len(self.counts)))
        return (min(size, resamples - done) for done in range(0, resamples, size))

    def _of_flat(self, matrices: np.ndarray) -> np.ndarray:
        """Score confusion matrices that are given one to a column."""
        return self.on_counts(matrices.T.reshape(-1, self.k, self.k))


class LabelSets(Items):
    """A metric of `course_lib.metrics` on sets of labels: a function of the sum of a row of numbers for each item."""

    def __init__(self, items: Items) -> None:
        self.observed, self.n, self.settings = items.observed, len(items.gold), _settings(items.metric)
        columns = map(as_labels_or_sets, (items.gold, *items.systems))
        self.classes, (gold, *systems) = to_tables(*columns, classes=self.settings[3] if self.settings else None)
        self.terms = [sparse.csr_matrix(self._terms(gold, predicted).T, dtype=float) for predicted in systems]

    def resampled(self, resamples: int, rng: np.random.Generator) -> np.ndarray:
        """Weigh each item by the number of times that it is drawn."""
        draws = (np.bincount(rng.integers(self.n, size=self.n), minlength=self.n) for _ in range(resamples))
        return self._of_sums(np.array([[terms @ times for terms in self.terms] for times in draws])).T

    def swapped(self, resamples: int, rng: np.random.Generator) -> np.ndarray:
        """What one system gains from the swapped items, the other loses."""
        a, b = self.terms
        difference, ones = b - a, np.ones(self.n)
        moved = np.array([difference @ rng.integers(2, size=self.n) for _ in range(resamples)])
        return self._of_sums(np.array([a @ ones + moved, b @ ones - moved]))

    def _terms(self, gold: np.ndarray, predicted: np.ndarray) -> np.ndarray:
        if self.settings is None:
            return (gold == predicted).all(axis=1, keepdims=True)
        beta, _, average, _ = self.settings
        if average == "items":
            return _confusion.f_beta(tally_tables(gold, predicted, axis=1), beta)[:, None]
        return np.hstack([gold & predicted, gold, predicted])

    def _of_sums(self, sums: np.ndarray) -> np.ndarray:
        if self.settings is None or self.settings[2] == "items":
            return sums[..., 0] / self.n
        beta, positive, average, given = self.settings
        if not self.classes:
            return np.zeros(sums.shape[:-1])
        tally = _confusion.Tally(*np.split(sums, 3, axis=-1))
        return _confusion.score(tally, self.classes, beta, positive, average, count_absent=given is not None)


def sampler(metric: Metric, **columns: Any) -> Items:
    """Check the gold labels and each system's predictions, named as the user knows them, and choose how to draw."""
    if not callable(metric):
        raise TypeError(
            f"metric must be a function of gold and predicted labels, such as accuracy, not {metric!r:.40}."
        )
    gold_name, *names = columns
    gold, *systems = (_as_items(column, name) for name, column in columns.items())
    for name, predicted in zip(names, systems):
        if len(predicted) != len(gold):
            raise ValueError(
                f"{gold_name} has {len(gold)} items but {name} has {len(predicted)}. Give one prediction for each item."
            )
    if not len(gold):
        raise ValueError(f"{gold_name} is empty. Give at least one test item.")
    items = Items(gold, systems, metric)
    if all(column.ndim == 1 and column.dtype != object for column in (gold, *systems)):
        classes = np.unique(np.concatenate([gold, *systems]))
        if len(classes) ** 2 <= _BATCH and (on_counts := _on_counts(metric, classes)) is not None:
            return Cells(items, classes, on_counts)
    elif isinstance(gold[0], Set | list | tuple) and (_settings(metric) or _unwrap(metric) == (accuracy, {})):
        return LabelSets(items)
    return items


def _as_items(column: Any, name: str) -> np.ndarray:
    """An array with an entry for each item: a label, a collection of labels, or a row of a two-dimensional array."""
    if isinstance(column, np.ndarray) and column.ndim == 2 and column.shape[1] > 1:
        return column
    check_list(column, name)
    if isinstance(column, Iterator):
        column = list(column)
    if not isinstance(column, Mapping | Set) and all(isinstance(item, Set | list | tuple) for item in column):
        return np.fromiter(column, dtype=object)
    return as_labels(column, name)
