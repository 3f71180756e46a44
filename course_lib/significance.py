"""How much of a score, or of the gap between two scores, could be the luck of the test set?

Every test is one-sided: it asks whether system A scores higher than system B. Items are taken to be independent.

A metric is any function from gold and predicted labels, given as arrays, to one number. Those of `course_lib.metrics`,
and a `functools.partial` of one, are far faster, because their resamples are drawn as counts. An item may have a set of
labels, which are resampled together. `seed` is a whole number or a NumPy Generator.
"""

from collections.abc import Callable, Iterator, Mapping, Set
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np
from numpy.random import Generator

from course_lib._fast.resampling import fast_resampler
from course_lib._inputs import Metric, Seed, as_generator, as_labels, check_list, check_whole_number, checked_metric
from course_lib.metrics import accuracy

__all__ = [
    "approximate_randomization",
    "bootstrap_p_value",
    "confidence_interval",
    "paired_bootstrap",
    "percentile_interval",
    "unpaired_bootstrap",
]

_TIE = 1e-12  # gaps that differ by less than this share of the scores differ by rounding alone


def bootstrap_scores(metric: Metric, gold: np.ndarray, systems: list[np.ndarray], rng: Generator) -> list[float]:
    """Draw as many items as there are, with replacement, and score every system on that one resample.

    >>> gold = np.array([1, 1, 0, 0])
    >>> bootstrap_scores(accuracy, gold, [gold, 1 - gold], np.random.default_rng(0))
    [1.0, 0.0]
    """
    rows = rng.integers(len(gold), size=len(gold))
    return [metric(gold[rows], predicted[rows]) for predicted in systems]


def percentile_interval(values: np.ndarray, level: float) -> tuple[float, float]:
    """Return the interval that holds the middle `level` of the values.

    >>> percentile_interval(np.arange(101), level=0.5)
    (25.0, 75.0)
    """
    low, high = np.quantile(values, [(1 - level) / 2, (1 + level) / 2]).tolist()
    return low, high


def bootstrap_p_value(deltas: np.ndarray, delta: float, rounding: float = _TIE) -> float:
    """Return the share of the resampled gaps that reach twice the observed gap, or miss it only by rounding.

    The resampled gaps centre on `delta`, not on 0, so a gap that luck has raised by `delta` lies at 2 × `delta`.

    >>> bootstrap_p_value(np.array([0.0, 0.1, 0.1, 0.2]), delta=0.1)
    0.25
    """
    return float(np.mean(deltas >= 2 * delta - rounding))


def swapped_scores(metric: Metric, gold: np.ndarray, systems: list[np.ndarray], rng: Generator) -> list[float]:
    """Toss a coin for each item, exchange the two systems' predictions on heads, and score both.

    >>> gold = np.array([1, 1, 0, 0])
    >>> sum(swapped_scores(accuracy, gold, [gold, 1 - gold], np.random.default_rng(0)))
    1.0
    """
    both, items = np.stack(systems), np.arange(len(gold))
    heads = rng.integers(2, size=len(gold))
    return [metric(gold, both[heads, items]), metric(gold, both[1 - heads, items])]


@dataclass(frozen=True)
class Estimate:
    """One system's `score`, its percentile `interval`, and its `scores` on the resamples."""

    score: float
    interval: tuple[float, float]
    scores: np.ndarray = field(repr=False, compare=False)


@dataclass(frozen=True)
class Comparison:
    """The result of a bootstrap test.

    Attributes:
        delta: A's score minus B's.
        p_value: The share of resamples whose gap reaches twice `delta`. Report 0 as "below 1 / resamples".
        interval: The percentile interval of the gap.
        win_share: The share of resamples on which A scores higher. A tie is not a win.
        deltas: The gap on each resample.
    """

    delta: float
    p_value: float
    interval: tuple[float, float]
    win_share: float
    deltas: np.ndarray = field(repr=False, compare=False)


@dataclass(frozen=True)
class Randomization:
    """A's score minus B's (`delta`), its `p_value`, and the gap after each round of swaps (`deltas`)."""

    delta: float
    p_value: float
    deltas: np.ndarray = field(repr=False, compare=False)


def confidence_interval(
    gold: Any,
    predicted: Any,
    metric: Metric = accuracy,
    resamples: int = 10_000,
    seed: Seed = 0,
    *,
    level: float = 0.95,
) -> Estimate:
    """Return a system's score, with the interval that holds the middle `level` of its scores on resamples.

    >>> confidence_interval(["good"] * 10, ["good"] * 8 + ["bad"] * 2)
    Estimate(score=0.8, interval=(0.5, 1.0))
    """
    _check_settings(resamples, level)
    rng = as_generator(seed)
    test_set = _TestSet(metric, gold=gold, predicted=predicted)
    (scores,) = test_set.resampled(resamples, rng)
    return Estimate(test_set.observed[0], percentile_interval(scores, level), scores)


def paired_bootstrap(
    gold: Any,
    a: Any,
    b: Any,
    metric: Metric = accuracy,
    resamples: int = 10_000,
    seed: Seed = 0,
    *,
    level: float = 0.95,
    strict: bool = False,
) -> Comparison:
    """Test whether A beats B on the same items, by how often a resample's gap is at least twice the observed gap.

    `strict=True` counts only gaps above twice the observed one, as some textbooks do. That gives too many false
    alarms, and p = 0 for two identical systems. On a few dozen items, prefer `approximate_randomization`.

    >>> result = paired_bootstrap([1] * 10, [1, 1, 1, 1, 1, 1, 1, 0, 0, 0], [0, 0, 0, 0, 1, 1, 1, 1, 1, 0])
    >>> round(result.delta, 1), round(result.p_value, 1)
    (0.2, 0.3)
    """
    _check_settings(resamples, level)
    rng = as_generator(seed)
    test_set = _TestSet(metric, gold=gold, a=a, b=b)
    return _compare(test_set.observed, test_set.resampled(resamples, rng), level, strict)


def unpaired_bootstrap(
    gold_a: Any,
    a: Any,
    gold_b: Any,
    b: Any,
    metric: Metric = accuracy,
    resamples: int = 10_000,
    seed: Seed = 0,
    *,
    level: float = 0.95,
    strict: bool = False,
) -> Comparison:
    """Test whether A's score on one test set beats B's on another. Each is resampled apart, at its own size.

    >>> unpaired_bootstrap([1] * 100, [1] * 90 + [0] * 10, [1] * 50, [1] * 30 + [0] * 20).p_value < 0.01
    True
    """
    _check_settings(resamples, level)
    rng = as_generator(seed)
    first, second = _TestSet(metric, gold_a=gold_a, a=a), _TestSet(metric, gold_b=gold_b, b=b)
    scores = np.concatenate([first.resampled(resamples, rng), second.resampled(resamples, rng)])
    return _compare(first.observed + second.observed, scores, level, strict)


def approximate_randomization(
    gold: Any, a: Any, b: Any, metric: Metric = accuracy, resamples: int = 10_000, seed: Seed = 0
) -> Randomization:
    """Test whether A beats B on the same items, by swapping their predictions at random, item by item.

    The p-value is (1 + the rounds whose gap is at least the observed one) / (1 + the rounds).

    >>> round(approximate_randomization([1, 1], [1, 1], [0, 0]).p_value * 4)  # one of four ways to swap
    1
    """
    _check_settings(resamples)
    rng = as_generator(seed)
    test_set = _TestSet(metric, gold=gold, a=a, b=b)
    scores = test_set.swapped(resamples, rng)
    delta, deltas = test_set.observed[0] - test_set.observed[1], scores[0] - scores[1]
    reached = np.count_nonzero(deltas >= delta - _rounding(scores))
    return Randomization(delta, float((reached + 1) / (resamples + 1)), deltas)


class _TestSet:
    """Gold labels and some systems' predictions. Drawn scores have a row per system and a column per resample."""

    def __init__(self, metric: Metric, **columns: Any) -> None:
        """The gold labels come first. Each column has the name that the user knows it by, for messages."""
        self._score = checked_metric(metric)
        gold_name, *names = columns
        gold, *systems = (_as_items(column, name) for name, column in columns.items())
        for name, predicted in zip(names, systems):
            if len(predicted) != len(gold):
                raise ValueError(
                    f"{gold_name} has {len(gold)} items but {name} has {len(predicted)}. "
                    "Give one prediction for each item."
                )
        if not len(gold):
            raise ValueError(f"{gold_name} is empty. Give at least one test item.")
        self.gold, self.systems = gold, systems
        self.observed = [self._score(gold, predicted) for predicted in systems]
        self.fast = fast_resampler(metric, gold, systems)

    def resampled(self, resamples: int, rng: Generator) -> np.ndarray:
        return self.fast.resampled(resamples, rng) if self.fast else self._repeat(bootstrap_scores, resamples, rng)

    def swapped(self, resamples: int, rng: Generator) -> np.ndarray:
        return self.fast.swapped(resamples, rng) if self.fast else self._repeat(swapped_scores, resamples, rng)

    def _repeat(self, draw: Callable[..., list[float]], resamples: int, rng: Generator) -> np.ndarray:
        try:
            return np.array([draw(self._score, self.gold, self.systems, rng) for _ in range(resamples)]).T
        except (ValueError, ZeroDivisionError) as error:
            raise ValueError(
                f"The metric works on the test set but failed on a resample, which may lack a class: {error} "
                "Use a metric that gives a number for any choice of items."
            ) from error


def _as_items(column: Any, name: str) -> np.ndarray:
    """Return an array with an entry for each item: a label, a collection of labels, or a row of a table."""
    if isinstance(column, np.ndarray) and column.ndim == 2 and column.shape[1] > 1:
        return column
    check_list(column, name)
    if isinstance(column, Iterator):
        column = list(column)
    if not isinstance(column, Mapping | Set) and all(isinstance(item, Set | list | tuple) for item in column):
        return np.fromiter(column, dtype=object)
    return as_labels(column, name)


def _compare(observed: list[float], scores: np.ndarray, level: float, strict: bool) -> Comparison:
    delta, deltas, rounding = observed[0] - observed[1], scores[0] - scores[1], _rounding(scores)
    p_value = float(np.mean(deltas > 2 * delta + rounding)) if strict else bootstrap_p_value(deltas, delta, rounding)
    return Comparison(delta, p_value, percentile_interval(deltas, level), float(np.mean(deltas > rounding)), deltas)


# Courses made by earlier releases have their own copies of the declarations of lessons 08 and 11, which import
# `_compare` and `_middle`. Both must keep their names and parameters.
_middle = percentile_interval


def _rounding(scores: np.ndarray) -> float:
    """Return the largest difference between two of these scores that rounding alone could cause."""
    return _TIE * float(np.abs(scores).max())


def _check_settings(resamples: int, level: float = 0.95) -> None:
    check_whole_number(resamples, "resamples", least=1)
    if not isinstance(level, Real) or not 0 < level < 1:
        raise ValueError(f"level must lie between 0 and 1, such as 0.95 for a 95% interval, not {level!r}.")
