"""Logistic regression: choose the weights that make the training labels likeliest, given their documents."""

import math
import warnings
from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from scipy import sparse

from course_lib._estimator import Classifier
from course_lib._inputs import (
    Seed,
    as_generator,
    as_labels,
    as_matrix,
    check_number,
    check_one_label_each,
    check_whole_number,
)
from course_lib._log_loss import LogLoss, log_probabilities
from course_lib._solvers import State, gradient_descent, lbfgs, minibatch_descent

__all__ = ["ConvergenceWarning", "LogisticRegression", "nll_gradient"]

_LARGEST = 1e100  # a feature beyond this could overflow when it is squared and summed


class ConvergenceWarning(UserWarning):
    """Training stopped short of the lowest loss.

    >>> with warnings.catch_warnings(record=True, action="always") as caught:
    ...     model = LogisticRegression("gd", max_iter=1).fit([[2, 0], [0, 2]], ["bad", "good"])
    >>> caught[0].category.__name__
    'ConvergenceWarning'
    """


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

    coef_: np.ndarray
    intercept_: np.ndarray
    loss_history_: np.ndarray
    n_iter_: int

    def __init__(
        self,
        solver: str = "lbfgs",
        *,
        l2: float | None = None,
        learning_rate: float = 0.1,
        batch_size: int = 32,
        max_iter: int = 1000,
        tol: float | None = 1e-5,
        seed: Seed = 0,
    ) -> None:
        self.solver = solver
        self.l2 = l2
        self.learning_rate = learning_rate
        self.batch_size = batch_size
        self.max_iter = max_iter
        self.tol = tol
        self.seed = seed

    def fit(self, X: Any, y: Any) -> Self:
        """Learn from a sparse or dense matrix with a row per document, and a label for each row."""
        X, labels = _as_features(X), as_labels(y)
        check_one_label_each(X.shape[0], labels)
        classes, class_of = np.unique(labels, return_inverse=True)
        if len(classes) < 2:
            raise ValueError(f"Every label is {classes.tolist()[0]!r}. Give documents of two or more classes.")
        l2 = 1 / len(labels) if self.l2 is None else check_number(self.l2, "l2")
        with np.errstate(over="ignore", invalid="ignore"):  # `_descend` reports an overflow
            parameters, history = self._descend(LogLoss(X, class_of, len(classes), l2))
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
        return log_probabilities(self._scores(X))

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return P(class | document). Each row sums to 1."""
        return np.exp(self.predict_log_proba(X))

    def predict(self, X: Any) -> np.ndarray:
        """Return the likeliest class for each row. A tie goes to the first class in sorted order."""
        best = self.predict_log_proba(X).argmax(axis=1)
        return self.classes_[best]

    def _scores(self, X: Any) -> np.ndarray:
        self._check_fitted()
        return _as_features(X, self.n_features_in_) @ self.coef_.T + self.intercept_

    def _descend(self, loss: LogLoss) -> tuple[np.ndarray, list[float]]:
        """Follow the solver until the ground is level or the iterations run out. Return where, and the losses."""
        max_iter = check_whole_number(self.max_iter, "max_iter", least=1)
        tol = -math.inf if self.tol is None else check_number(self.tol, "tol")
        history, last_gradient = [], np.zeros(loss.shape)
        for state in self._states(loss):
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

    def _states(self, loss: LogLoss) -> Iterator[State]:
        if self.solver == "lbfgs":
            return lbfgs(loss)
        if self.solver not in ("gd", "sgd"):
            raise ValueError(f'solver must be "lbfgs", "gd" or "sgd", not {self.solver!r}.')
        if self.learning_rate == 0:
            raise ValueError("learning_rate must be above 0, or the weights never move. Try 0.1.")
        rate = check_number(self.learning_rate, "learning_rate")
        if self.solver == "gd":
            return gradient_descent(loss, rate)
        batch_size = check_whole_number(self.batch_size, "batch_size", least=1)
        return minibatch_descent(loss, rate, batch_size, as_generator(self.seed))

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
    X, labels = _as_features(X), as_labels(y, "y")
    check_one_label_each(X.shape[0], labels)
    if not np.isin(labels, (0, 1)).all():
        raise ValueError("y must hold only 0 and 1. Write 1 for the positive class, and 0 for the other.")
    if np.shape(weights) != (X.shape[1],) or np.ndim(bias):
        raise ValueError(f"Give a weight for each of the {X.shape[1]} columns of X, and one number as the bias.")
    parameters = np.append(weights, bias).astype(float)[:, None]
    if not (np.abs(parameters) <= _LARGEST).all():
        raise ValueError("A weight or the bias is NaN or has overflowed. Take smaller steps, and take them downhill.")
    _, gradient = LogLoss(X, labels.astype(int), n_classes=2, l2=0)(parameters)
    return gradient[:-1, 0], float(gradient[-1, 0])


def _as_features(X: Any, columns: int | None = None) -> Any:
    X = as_matrix(X, columns)
    values = X.data if sparse.issparse(X) else X
    if max(values.max(initial=0), -values.min(initial=0)) > _LARGEST:
        raise ValueError(f"X holds a value beyond ±{_LARGEST:g}, which is too large to compute with. Scale it down.")
    return X
