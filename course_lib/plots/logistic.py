"""The way down a loss, and the weights that it leads to."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.special import expit

from course_lib.features import BagOfWords
from course_lib.logistic_regression import LogisticRegression, nll_gradient
from course_lib.naive_bayes import MultinomialNB
from course_lib.plots._base import BLUE, GREEN, INK, MUTED, RULE, VERMILION, Picture, canvas, legend, note

__all__ = ["descent_map", "weights_compared"]

_STEPS = 20
_NEWTON_STEPS = 4


def descent_map(counts: Sequence[float], y: Sequence[int], rate: float, newton: bool = False) -> Picture:
    """Twenty steps of gradient descent on a contour map of the loss, for a model with one weight and a bias.

    `counts` is each document's one feature, and `y` its label, 0 or 1. `newton` adds the path of Newton's method.

    >>> descent_map([0, 0, 0, 1, 1, 1], [0, 0, 1, 0, 1, 1], rate=0.1)
    A path on a contour map. At rate 0.1, 20 steps bring the loss to 0.682; the lowest is 0.637.
    """
    X, gold = np.reshape(counts, (-1, 1)).astype(float), np.asarray(y)
    paths = {"gradient descent": _path(X, gold, _STEPS, rate)}
    if newton:
        paths["Newton's method"] = _path(X, gold, _NEWTON_STEPS, None)
    model = LogisticRegression(l2=0).fit(X, gold)
    best = np.append(model.coef_, model.intercept_)

    ends = [_loss(X, gold, *path[-1]) for path in paths.values()]
    title = f"At rate {rate:g}, {_STEPS} steps bring the loss to {ends[0]:.3f}; "
    if newton:
        title += f"{_NEWTON_STEPS} of Newton's, to {ends[1]:.3f}"
    else:
        title += f"the lowest is {model.loss_history_[-1]:.3f}"
    figure, axes = canvas(title, "Weight", "Bias", size=(7.0, 4.0), grid="")

    low, high = np.minimum(best, 0) - (1.5, 1.2), np.maximum(best, 0) + (2.0, 0.8)  # the same frame at every rate
    weights, biases = np.meshgrid(*np.linspace(low, high, 80).T)
    levels = model.loss_history_[-1] + np.array([0.005, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8, 1.6])
    contours = axes.contour(weights, biases, _loss(X, gold, weights, biases), levels, colors=RULE, linewidths=0.8)
    axes.clabel(contours, fmt="%.2f", fontsize=8, colors=MUTED)
    for (name, path), colour, shape in zip(paths.items(), (BLUE, VERMILION), "os"):
        axes.plot(*path.T, color=colour, marker=shape, markersize=4, linewidth=1.2, label=name)
    axes.plot(*best, "*", color=INK, markersize=11, label="lowest loss")
    note(axes, "start", (0, 0), (-6, 6), ha="right")
    axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))
    legend(axes)
    return Picture(figure, f"A path on a contour map. {title}.")


def weights_compared(
    bayes: MultinomialNB, logistic: LogisticRegression, bag: BagOfWords, words: Iterable[str], *, title: str
) -> Picture:
    """A dot for each word of the bag: its naive Bayes weight across, and its logistic regression weight up.

    Both models must have been fitted on the bag's counts, with two classes. The `words` are labelled.

    >>> bag, labels = BagOfWords(), ["bad", "good"]
    >>> X = bag.fit_transform(["dull dull", "fun fun"])
    >>> weights_compared(MultinomialNB().fit(X, labels), LogisticRegression().fit(X, labels), bag, ["fun"], title="Two")
    Two. Each word's naive Bayes weight against its logistic regression weight: fun 1.1 and 0.5.
    """
    if not bayes.coef_.shape == logistic.coef_.shape == (1, len(bag.vocabulary_)):
        raise ValueError("Fit both models on this bag's counts, with two classes.")
    across, up = bayes.coef_[0], logistic.coef_[0]
    figure, axes = canvas(title, "Weight in naive Bayes", "Weight in logistic regression", size=(7.0, 4.2), grid="both")
    axes.plot(across, up, ".", color=BLUE, alpha=0.25, markersize=3, markeredgewidth=0)
    axes.axline((0, 0), slope=1, color=GREEN, linewidth=1, linestyle=(0, (4, 3)), label="equal weights")
    listed = []
    for word in words:
        if word not in bag.vocabulary_:
            raise ValueError(f"{word!r} is not in the bag's vocabulary, so it has no weight. Choose another word.")
        point = across[bag.vocabulary_[word]], up[bag.vocabulary_[word]]
        axes.plot(*point, "o", color=VERMILION, markersize=5)
        note(axes, word, point, (0, 6), ha="center")
        listed.append(f"{word} {point[0]:.1f} and {point[1]:.1f}")
    axes.margins(0.08)
    legend(axes)
    alt = f"{title}. Each word's naive Bayes weight against its logistic regression weight"
    return Picture(figure, f"{alt}: {', '.join(listed)}." if listed else f"{alt}.")


def _path(X: np.ndarray, y: np.ndarray, steps: int, rate: float | None) -> np.ndarray:
    """A row of (weight, bias) for the start and each step. Without a rate, the steps are Newton's."""
    inputs, path = np.column_stack([X, np.ones(len(X))]), [np.zeros(2)]
    for _ in range(steps):
        here = path[-1]
        gradient = np.append(*nll_gradient(X, y, here[:1], here[1]))
        if rate is None:
            p = expit(inputs @ here)
            hessian = inputs.T * (p * (1 - p)) @ inputs / len(y)
            path.append(here - np.linalg.pinv(hessian) @ gradient)
        else:
            path.append(here - rate * gradient)
    return np.array(path)


def _loss(X: np.ndarray, y: np.ndarray, weight: np.ndarray, bias: np.ndarray) -> np.ndarray:
    """The mean negative log-likelihood at one point, or at each point of a grid."""
    scores = np.multiply.outer(weight, X[:, 0]) + np.expand_dims(bias, -1)
    return np.mean(np.logaddexp(0, scores) - y * scores, axis=-1)
