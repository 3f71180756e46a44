"""Resample a test set quickly, for the metrics of `course_lib.metrics` and any `functools.partial` of one.

Both classes return what `significance.bootstrap_scores` and `swapped_scores` do: a row of scores for each system, with
a column for each resample. `LabelSets` makes the very same draws, and `CellCounts` draws from the same distribution.
"""

from collections.abc import Callable, Iterator, Set
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse

from course_lib import metrics
from course_lib._inputs import Metric, as_labels
from course_lib._inputs.labels import as_labels_or_sets, positions, to_tables
from course_lib.metrics import Confusions, Scoring

_BATCH = 500_000  # numbers in the largest array of one batch of resamples: 4 MB
_ACCURACY = Scoring(metrics.recall_of, average="micro")  # with one label for each item, the two are equal


def fast_resampler(metric: Metric, gold: np.ndarray, systems: list[np.ndarray]) -> "CellCounts | LabelSets | None":
    """Return the class that suits this metric and these labels, or None if only the plain way will do."""
    if (scoring := scoring_of(metric)) is None:
        return None
    if all(column.ndim == 1 and column.dtype != object for column in (gold, *systems)):
        classes = np.unique(np.concatenate([gold, *systems]))
        return CellCounts(scoring, gold, systems, classes) if len(classes) ** 2 <= _BATCH else None
    return LabelSets(scoring, gold, systems) if isinstance(gold[0], Set | list | tuple) else None


def scoring_of(metric: Metric) -> Scoring | None:
    """Return the formula and options of one of the library's metrics, or None for any other function."""
    options: dict[str, Any] = {}
    while type(metric) is partial and not metric.args:
        options = metric.keywords | options
        metric = metric.func
    if metric is metrics.accuracy and not options:
        return _ACCURACY
    if metric is metrics.f_measure:
        formula = metrics.f_formula(options.pop("beta", 1.0))
    elif metric is metrics.precision or metric is metrics.recall:
        formula = metrics.precision_of if metric is metrics.precision else metrics.recall_of
    else:
        return None
    return Scoring(formula, **options) if options.keys() <= {"positive", "average", "classes"} else None


def matrix_scorer(scoring: Scoring, classes: list[Any]) -> Callable[[np.ndarray], np.ndarray]:
    """Return a function that scores a stack of confusion matrices, of shape (..., K, K), with gold labels in rows.

    The positive class is looked for among the K `classes`, so a matrix in which it happens not to occur scores 0.
    """
    names = classes if scoring.classes is None else as_labels(scoring.classes, "classes").tolist()
    places = positions(classes, names)

    def score(matrices: np.ndarray) -> np.ndarray:
        totals = np.zeros((3, *matrices.shape[:-2], len(names)))
        totals[..., places] = np.diagonal(matrices, axis1=-2, axis2=-1), matrices.sum(axis=-1), matrices.sum(axis=-2)
        return scoring.of_counts(names, Confusions.of_totals(*totals))

    return score


class CellCounts:
    """For one label an item. A score depends only on how many items fall in each (gold, A, B) cell.

    Those counts are drawn directly, so the work does not grow with the test set.
    """

    def __init__(self, scoring: Scoring, gold: np.ndarray, systems: list[np.ndarray], classes: np.ndarray) -> None:
        self.score, self.k = matrix_scorer(scoring, classes.tolist()), len(classes)
        shape = (self.k,) * (1 + len(systems))
        codes = [np.searchsorted(classes, labels) for labels in (gold, *systems)]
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
        return self.score(matrices.T.reshape(-1, self.k, self.k))


class LabelSets:
    """For sets of labels. Each item's set is read only once, into a row of numbers.

    A score depends only on the sum of those rows, so a resample is a weighted sum of them.
    """

    def __init__(self, scoring: Scoring, gold: np.ndarray, systems: list[np.ndarray]) -> None:
        self.scoring, self.n = scoring, len(gold)
        self.classes, (gold, *systems) = to_tables(*map(as_labels_or_sets, (gold, *systems)), classes=scoring.classes)
        self.terms = [sparse.csr_matrix(self._terms(gold, predicted).T, dtype=float) for predicted in systems]

    def resampled(self, resamples: int, rng: np.random.Generator) -> np.ndarray:
        """Weigh each item by the number of times that it is drawn."""
        draws = (np.bincount(rng.integers(self.n, size=self.n), minlength=self.n) for _ in range(resamples))
        return self._of_sums(np.array([[terms @ times for terms in self.terms] for times in draws])).T

    def swapped(self, resamples: int, rng: np.random.Generator) -> np.ndarray:
        """Toss a coin for each item. What one system's sum gains from the swapped items, the other's loses."""
        a, b = self.terms
        difference, ones = b - a, np.ones(self.n)
        moved = np.array([difference @ rng.integers(2, size=self.n) for _ in range(resamples)])
        return self._of_sums(np.array([a @ ones + moved, b @ ones - moved]))

    def _terms(self, gold: np.ndarray, predicted: np.ndarray) -> np.ndarray:
        """Return each item's row: its score if the metric is a mean over items, or else its part in each total."""
        if self.scoring is _ACCURACY:
            return (gold == predicted).all(axis=1, keepdims=True)
        if self.scoring.average == "items":
            return self.scoring.formula(*Confusions.of_tables(gold, predicted, axis=1))[:, None]
        return np.hstack([gold & predicted, gold, predicted])

    def _of_sums(self, sums: np.ndarray) -> np.ndarray:
        if self.scoring is _ACCURACY or self.scoring.average == "items":
            return sums[..., 0] / self.n
        return self.scoring.of_counts(self.classes, Confusions.of_totals(*np.split(sums, 3, axis=-1)))
