"""What logistic regression minimizes: the mean negative log-likelihood plus (l2 / 2) × the sum of squared weights."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

# A guess at p(1 - p) near the minimum, where most documents are classified with confidence. It affects speed only.
_TYPICAL_DOUBT = 0.003


class LogLoss:
    """The loss on one training set, as a function of the parameters.

    The parameters are one array: a row of weights for each feature, then a last row of biases. It has a column for
    each class, except that two classes need only one, because the first class's score is fixed at 0.
    """

    def __init__(self, X: Any, class_of: np.ndarray, n_classes: int, l2: float) -> None:
        self.X, self.class_of, self.l2 = X, class_of, l2
        self.shape = (X.shape[1] + 1, 1 if n_classes == 2 else n_classes)

    def __call__(self, parameters: np.ndarray, rows: np.ndarray | None = None) -> tuple[float, np.ndarray]:
        """Return the loss and its gradient, on all the documents or on a minibatch of `rows`."""
        X, class_of = (self.X, self.class_of) if rows is None else (self.X[rows], self.class_of[rows])
        weights, biases = parameters[:-1], parameters[-1]
        gold = (np.arange(len(class_of)), class_of)

        log_p = log_probabilities(X @ weights + biases)
        loss = -log_p[gold].mean() + self.l2 / 2 * np.vdot(weights, weights)

        errors = np.exp(log_p)
        errors[gold] -= 1
        errors = errors[:, -len(biases) :] / len(class_of)
        return float(loss), np.vstack([X.T @ errors + self.l2 * weights, errors.sum(axis=0)])

    def rescale(self, gradient: np.ndarray) -> np.ndarray:
        """Divide a gradient by a rough curvature, so that common words take short steps and rare words long ones.

        It is the step that we would take if every column had its mean subtracted, with the bias making up the
        difference. Really subtracting the means would fill in a sparse matrix.
        """
        mean, curvature = self._mean_and_curvature
        weights = (gradient[:-1] - np.outer(mean, gradient[-1])) / curvature[:, None]
        return np.vstack([weights, gradient[-1] / _TYPICAL_DOUBT - mean @ weights])

    @cached_property
    def _mean_and_curvature(self) -> tuple[np.ndarray, np.ndarray]:
        squares = self.X.multiply(self.X) if sparse.issparse(self.X) else self.X * self.X
        share = np.full(len(self.class_of), 1 / len(self.class_of))
        mean = share @ self.X
        variance = np.maximum(share @ squares - mean**2, 1e-12 * mean**2)  # rounding can take it below 0
        curvature = _TYPICAL_DOUBT * variance + self.l2
        return mean, np.where(curvature > 0, curvature, 1)


def log_probabilities(scores: np.ndarray) -> np.ndarray:
    """Return the log softmax of each row. A single column is the log odds of the second of two classes."""
    if scores.shape[1] == 1:
        return -np.logaddexp(0, np.hstack([scores, -scores]))
    shifted = scores - scores.max(axis=1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))
