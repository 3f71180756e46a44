"""Logistic regression: choose the weights that make the training labels likeliest, given their documents.

A document's scores are `X @ weights + bias`. The sigmoid or the softmax turns them into probabilities, the loss says
how wrong those are, and training steps against the loss's gradient.
"""

import math
import warnings
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from itertools import count
from typing import Any, Self

import numpy as np
from scipy import sparse

from course_lib._estimator import Classifier
from course_lib._fast.lbfgs import State, lbfgs
from course_lib._inputs import Seed, as_generator, as_matrix, check_number, check_whole_number, labels_for

__all__ = ["ConvergenceWarning", "LogisticRegression", "gradient", "loss", "nll_gradient", "sigmoid", "softmax", "step"]


def sigmoid(z: np.ndarray | float) -> np.ndarray:
    """Turn the log odds of a class into its probability.

    >>> sigmoid(np.array([-1000, 0, 2])).round(2).tolist()
    [0.0, 0.5, 0.88]
    """
    with np.errstate(over="ignore"):  # far below zero exp(-z) is infinite, which rightly gives 0
        return 1 / (1 + np.exp(-z))


def softmax(scores: np.ndarray) -> np.ndarray:
    """Turn each row of scores, one for each class, into probabilities.

    >>> softmax(np.array([[0, 0, 1]])).round(2).tolist()
    [[0.21, 0.21, 0.58]]
    """
    parts = np.exp(scores - scores.max(axis=1, keepdims=True))  # the shift changes no ratio, and avoids overflow
    return parts / parts.sum(axis=1, keepdims=True)


def loss(log_p_gold: np.ndarray, weights: np.ndarray, l2: float) -> float:
    """The mean of -log P(gold label | document), plus a penalty on large weights.

    >>> round(loss(np.log([0.5, 0.5]), weights=np.array([1, -1]), l2=0.1), 2)
    0.79
    """
    return float(-log_p_gold.mean() + l2 / 2 * np.vdot(weights, weights))


def gradient(X: np.ndarray, y: np.ndarray, p: np.ndarray, weights: np.ndarray, l2: float) -> tuple[np.ndarray, ...]:
    """The slopes of the loss: the weights', and then the bias's.

    `p` is each document's predicted probability, and `y` is the truth, 1 or 0. With a softmax, both have a column for
    each class.

    >>> slopes = gradient(np.array([[3, 2]]), y=np.array([1]), p=np.array([0.5]), weights=np.zeros(2), l2=0)
    >>> [slope.tolist() for slope in slopes]
    [[-1.5, -1.0], -0.5]
    """
    errors = (p - y) / len(y)
    return X.T @ errors + l2 * weights, errors.sum(axis=0)


def step(parameters: np.ndarray, slopes: np.ndarray, rate: float) -> np.ndarray:
    """Move the weights or the bias a little way downhill.

    >>> step(np.zeros(2), slopes=np.array([-1.5, -1.0]), rate=0.5).tolist()
    [0.75, 0.5]
    """
    return parameters - rate * slopes


_LARGEST = 1e100  # a feature beyond this could overflow when it is squared and summed


class ConvergenceWarning(UserWarning):
    """Training stopped short of the lowest loss.

    >>> with warnings.catch_warnings(record=True, action="always") as caught:
    ...     model = LogisticRegression("gd", max_iter=1).fit([[2, 0], [0, 2]], ["bad", "good"])
    >>> caught[0].category.__name__
    'ConvergenceWarning'
    """


@dataclass(eq=False, repr=False)
class LogisticRegression(Classifier):
    """A linear classifier, with a sigmoid for two classes and a softmax for more.

    It minimizes the mean of -log P(label | document), plus (l2 / 2) × the sum of the squared weights. The biases are
    not penalized. A sparse matrix stays sparse.

    Args:
        solver: "lbfgs", which needs no tuning; "gd", gradient descent; or "sgd", descent on minibatches.
        l2: The penalty's strength, λ. For n documents scikit-learn's C is 1 / (n × l2), and None means 1 / n: C = 1.
        learning_rate: The step size of "gd" and "sgd". After k epochs, "sgd" divides it by √(1 + k / 10).
        batch_size: The documents in each step of "sgd".
        max_iter: The most iterations: steps, or for "sgd" epochs. Running out gives a ConvergenceWarning.
        tol: Stop once no entry of the gradient is larger. None means: use all of `max_iter`, and do not warn.
        seed: A whole number or a NumPy Generator, which shuffles the documents for "sgd".

    Attributes:
        classes_: The labels, sorted.
        coef_: The weights, with a row per class. Two classes have one row, which favours `classes_[1]`.
        intercept_: The bias of each row.
        loss_history_: The loss at the start, and after each iteration.
        n_iter_: The iterations taken.

    >>> model = LogisticRegression().fit([[2, 0], [0, 2]], ["bad", "good"])
    >>> model.predict([[0, 1]]).tolist(), model.coef_.round(2).tolist(), model.loss_history_[[0, -1]].round(2).tolist()
    (['good'], [[-0.52, 0.52]], [0.69, 0.44])
    """

    solver: str = "lbfgs"
    _: KW_ONLY
    l2: float | None = None
    learning_rate: float = 0.1
    batch_size: int = 32
    max_iter: int = 1000
    tol: float | None = 1e-5
    seed: Seed = 0

    def fit(self, X: Any, y: Any) -> Self:
        """Learn from a sparse or dense matrix with a row per document, and a label for each row."""
        X = _as_features(X)
        labels = labels_for(X.shape[0], y)
        classes, class_of = np.unique(labels, return_inverse=True)
        if len(classes) < 2:
            raise ValueError(f"Every label is {classes.tolist()[0]!r}. Give documents of two or more classes.")
        l2 = 1 / len(labels) if self.l2 is None else check_number(self.l2, "l2")
        with np.errstate(over="ignore", invalid="ignore"):  # `_descend` reports an overflow
            parameters, history = self._descend(_Objective(X, class_of, len(classes), l2))
        self.classes_, self.n_features_in_ = classes, X.shape[1]
        self.coef_, self.intercept_ = parameters[:-1].T.copy(), parameters[-1].copy()
        self.loss_history_, self.n_iter_ = np.array(history), len(history) - 1
        return self

    def decision_function(self, X: Any) -> np.ndarray:
        """Return the scores, with a column per class. For two classes, one number a row: `classes_[1]`'s log odds."""
        scores = self._scores(X)
        return scores[:, 0] if scores.shape[1] == 1 else scores

    def predict_log_proba(self, X: Any) -> np.ndarray:
        """Return log P(class | document), with a column for each of `classes_`."""
        return _log_probabilities(self._scores(X))

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return P(class | document). Each row sums to 1."""
        scores = self._scores(X)
        return sigmoid(np.hstack([-scores, scores])) if len(self.classes_) == 2 else softmax(scores)

    def predict(self, X: Any) -> np.ndarray:
        """Return the likeliest class for each row. A tie goes to the first class in sorted order."""
        best = self.predict_log_proba(X).argmax(axis=1)
        return self.classes_[best]

    def _scores(self, X: Any) -> np.ndarray:
        self._check_fitted()
        return _as_features(X, self.n_features_in_) @ self.coef_.T + self.intercept_

    def _descend(self, objective: "_Objective") -> tuple[np.ndarray, list[float]]:
        """Run the solver until the gradient is within `tol` or the iterations run out. Return parameters and losses."""
        max_iter = check_whole_number(self.max_iter, "max_iter", least=1)
        tol = -math.inf if self.tol is None else check_number(self.tol, "tol")
        history, last_gradient = [], np.zeros(objective.shape)
        for state in self._states(objective):
            history.append(state.loss)
            if not math.isfinite(state.loss):
                raise ValueError(
                    f"Training diverged: the loss overflowed at iteration {len(history) - 1}. "
                    f'Lower learning_rate from {self.learning_rate}, or use solver="lbfgs".'
                )
            if np.abs(state.gradient).max() <= tol:
                break
            if len(history) > max_iter:
                if self.tol is not None:
                    turned_back = bool(np.vdot(state.gradient, last_gradient) < 0)
                    warnings.warn(self._what_went_wrong(history, turned_back), ConvergenceWarning, stacklevel=3)
                break
            last_gradient = state.gradient
        return state.parameters, history

    def _states(self, objective: "_Objective") -> Iterator[State]:
        if self.solver == "lbfgs":
            return lbfgs(objective.at, np.zeros(objective.shape), objective.X, objective.l2)
        if self.solver not in ("gd", "sgd"):
            raise ValueError(f'solver must be "lbfgs", "gd" or "sgd", not {self.solver!r}.')
        if self.learning_rate == 0:
            raise ValueError("learning_rate must be above 0, or the weights never move. Try 0.1.")
        rate = check_number(self.learning_rate, "learning_rate")
        if self.solver == "gd":
            return _gradient_descent(objective, rate)
        batch_size = check_whole_number(self.batch_size, "batch_size", least=1)
        return _minibatch_descent(objective, rate, batch_size, as_generator(self.seed))

    def _what_went_wrong(self, history: list[float], turned_back: bool) -> str:
        slow_down = f'Lower learning_rate from {self.learning_rate}, or use solver="lbfgs".'
        if history[-1] > history[0]:
            return f"Training diverged: the loss rose from {history[0]:.3g} to {history[-1]:.3g}. {slow_down}"
        unfinished = f"Training has not converged after max_iter={self.max_iter} iterations"
        if self.solver == "gd" and turned_back:
            return f"{unfinished}: the steps overshoot and turn back. {slow_down}"
        way_out = "or raise l2" if self.solver == "lbfgs" else 'or use solver="lbfgs"'
        return f"{unfinished}: the loss is {history[-1]:.4g}, and could be lower. Raise max_iter or tol, {way_out}."


def nll_gradient(X: Any, y: Any, weights: Any, bias: float) -> tuple[np.ndarray, float]:
    """Return the slopes of the mean negative log-likelihood: one for each weight, and then the bias's.

    `y` holds a 0 or a 1 for each row of `X`. There is no penalty.

    >>> weight_slopes, bias_slope = nll_gradient([[3, 2]], [1], weights=[0, 0], bias=0)
    >>> weight_slopes.round(2).tolist(), round(bias_slope, 2)
    ([-1.5, -1.0], -0.5)
    """
    X = _as_features(X)
    labels = labels_for(X.shape[0], y, "y")
    if not np.isin(labels, (0, 1)).all():
        raise ValueError("y must hold only 0 and 1. Write 1 for the positive class, and 0 for the other.")
    if np.shape(weights) != (X.shape[1],) or np.ndim(bias):
        raise ValueError(f"Give a weight for each of the {X.shape[1]} columns of X, and one number as the bias.")
    parameters = np.append(weights, bias).astype(float)
    if not (np.abs(parameters) <= _LARGEST).all():
        raise ValueError("A weight or the bias is NaN or has overflowed. Take smaller steps, and take them downhill.")
    weights = parameters[:-1]
    weight_slopes, bias_slope = gradient(X, labels, sigmoid(X @ weights + parameters[-1]), weights, l2=0)
    return weight_slopes, float(bias_slope)


class _Objective:
    """The loss and its gradient on one training set, as a function of the parameters.

    The parameters are one array: a row of weights for each feature, then a last row of biases. It has a column for
    each class, except that two classes need only one, because the first class's score is fixed at 0.
    """

    def __init__(self, X: Any, class_of: np.ndarray, n_classes: int, l2: float) -> None:
        self.X, self.class_of, self.l2 = X, class_of, l2
        self.shape = (X.shape[1] + 1, 1 if n_classes == 2 else n_classes)
        self.y = (class_of[:, None] == np.arange(n_classes)[-self.shape[1] :]).astype(float)

    def __call__(self, parameters: np.ndarray, rows: np.ndarray | None = None) -> tuple[float, np.ndarray]:
        """Return the loss and its gradient, on all the documents or on a minibatch of `rows`."""
        X, y, class_of = (part if rows is None else part[rows] for part in (self.X, self.y, self.class_of))
        weights, biases = parameters[:-1], parameters[-1]
        log_p = _log_probabilities(X @ weights + biases)
        slopes = gradient(X, y, np.exp(log_p[:, -len(biases) :]), weights, self.l2)
        return loss(log_p[np.arange(len(y)), class_of], weights, self.l2), np.vstack(slopes)

    def at(self, parameters: np.ndarray) -> State:
        return State(parameters, *self(parameters))


def _log_probabilities(scores: np.ndarray) -> np.ndarray:
    """Return the log of the softmax, or for one column of the sigmoid, even where a probability would round to 0."""
    if scores.shape[1] == 1:
        return -np.logaddexp(0, np.hstack([scores, -scores]))
    shifted = scores - scores.max(axis=1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))


def _gradient_descent(objective: _Objective, rate: float) -> Iterator[State]:
    """Yield the state at zero, and then after each step against the gradient on all the documents."""
    state = objective.at(np.zeros(objective.shape))
    while True:
        yield state
        state = objective.at(step(state.parameters, state.gradient, rate))


def _minibatch_descent(objective: _Objective, rate: float, size: int, rng: np.random.Generator) -> Iterator[State]:
    """Yield the state at zero, and then after each epoch: one shuffled pass, with a step for every `size` documents."""
    parameters, n = np.zeros(objective.shape), len(objective.y)
    for epoch in count():
        yield objective.at(parameters)
        slowed = rate / (1 + epoch / 10) ** 0.5  # at a fixed rate, the noise of the batches would never die down
        for rows in np.split(rng.permutation(n), range(size, n, size)):
            _, slopes = objective(parameters, rows)
            parameters = step(parameters, slopes, slowed * len(rows) / min(size, n))  # a short batch steps less far


def _as_features(X: Any, columns: int | None = None) -> Any:
    X = as_matrix(X, columns)
    values = X.data if sparse.issparse(X) else X
    if max(values.max(initial=0), -values.min(initial=0)) > _LARGEST:
        raise ValueError(f"X holds a value beyond ±{_LARGEST:g}, which is too large to compute with. Scale it down.")
    return X
