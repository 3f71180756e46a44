"""Many labels from a model of two: train one copy for each label, to tell its documents from all the rest."""

from collections.abc import Collection, Iterable
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from scipy.special import expit, log_expit, softmax

from course_lib._estimator import Classifier, fresh
from course_lib._inputs import as_labels, as_matrix, check_number, check_one_label_each
from course_lib._inputs.labels import are_sets, as_labels_or_sets, brief
from course_lib.metrics import accuracy, precision_recall_curve, ratio

__all__ = ["OneVsRest", "best_threshold", "chosen_labels", "has_label"]


def has_label(label_sets: Iterable[Collection[Any]], label: Any) -> list[int]:
    """Return what one label's model learns to predict: 1 for each document that has the label, and 0 for the rest.

    >>> has_label([{"food"}, {"sport"}, {"food", "sport"}], "food")
    [1, 0, 1]
    """
    return [int(label in labels) for labels in label_sets]


def chosen_labels(scores: np.ndarray, thresholds: np.ndarray, classes: list[Any]) -> list[tuple[Any, ...]]:
    """Return each document's labels: all whose scores reach their thresholds, whatever the other labels score.

    >>> chosen_labels(np.array([[0.4, 1.5, -2.0]]), np.zeros(3), ["art", "food", "sport"])
    [('art', 'food')]
    """
    return [tuple(label for label, yes in zip(classes, row) if yes) for row in (scores >= thresholds).tolist()]


_TIE = 1e-12  # numbers within this relative distance differ by rounding alone


@dataclass(eq=False, repr=False)
class OneVsRest(Classifier):
    """One yes-or-no model for each label. Its predictions take the form of its training labels.

    With one label for each document, the highest score wins, and a tie goes to the first class in sorted order.
    With a set, tuple or list of labels for each, it predicts a sorted tuple of the labels whose scores are at or above
    their thresholds, which may be empty. A label that every training document has is always predicted.

    Args:
        model: A classifier with `decision_function` or `predict_log_proba`. It is copied, never fitted itself. Its
            settings go by names such as "model__alpha" in `set_params` and `choose_setting`.
        at_least_one: Give a document that would get no label the one with the highest score.

    Attributes:
        classes_: The labels seen in training, sorted.
        models_: The fitted model of each, or None for a label that every document had.
        multi_label_: Whether it predicts tuples of labels.
        thresholds_: The score that each label must reach: 0, a probability of a half, until `choose_thresholds`.

    >>> from course_lib.naive_bayes import MultinomialNB
    >>> OneVsRest(MultinomialNB()).fit([[3, 0], [0, 3]], ["food", "sport"]).predict([[1, 2]]).tolist()
    ['sport']
    >>> model = OneVsRest(MultinomialNB()).fit([[3, 0], [0, 3], [3, 3]], [{"food"}, {"sport"}, {"food", "sport"}])
    >>> model.predict([[2, 0], [1, 1]]).tolist()
    [('food',), ('food', 'sport')]
    """

    model: Any
    _: KW_ONLY
    at_least_one: bool = False

    def fit(self, X: Any, y: Any) -> Self:
        """Learn from a matrix with a row per document, and for each row a label or a collection of labels."""
        model = fresh(self.model, "model", "fit")
        if not hasattr(model, "decision_function") and not hasattr(model, "predict_log_proba"):
            raise TypeError(f"model must have decision_function or predict_log_proba, and {model!r:.40} has neither.")
        X, labels = as_matrix(X), as_labels_or_sets(y)
        check_one_label_each(X.shape[0], labels)
        label_sets = labels.tolist() if are_sets(labels) else [(label,) for label in labels.tolist()]
        classes = np.unique(as_labels(list(set().union(*label_sets)))).tolist()
        if not classes:
            raise ValueError("Every set of labels is empty, so there is nothing to learn. Label some documents.")
        if len(classes) < 2 and not are_sets(labels):
            raise ValueError(f"Every label is {classes[0]!r}. Give documents of two or more classes.")
        targets = (np.array(has_label(label_sets, label)) for label in classes)
        self.models_ = [None if yes.all() else fresh(model, "model").fit(X, yes) for yes in targets]
        self.classes_, self.n_features_in_ = np.array(classes), X.shape[1]
        self.multi_label_, self.thresholds_ = are_sets(labels), np.zeros(len(classes))
        return self

    def label_scores(self, X: Any) -> np.ndarray:
        """Return the log odds of each label against the rest, with a column for each of `classes_`.

        They keep their order where probabilities would all round to 1. A model without probabilities gives its margin.
        """
        self._check_fitted()
        X = as_matrix(X, self.n_features_in_)
        return np.column_stack([_log_odds(model, X) for model in self.models_])

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return the sigmoid of each score. With one label for each document, a row is rescaled to sum to 1."""
        scores = self.label_scores(X)
        if self.multi_label_ or not len(scores):
            return expit(scores)
        scores[np.isneginf(scores).all(axis=1)] = 0.0  # ruled out by every model: a tie
        return softmax(log_expit(scores), axis=1)

    def predict(self, X: Any) -> np.ndarray:
        """Return an array with a label, or a tuple of labels, for each row."""
        scores = self.label_scores(X)
        best = np.isclose(scores, scores.max(axis=1, keepdims=True), rtol=_TIE, atol=_TIE).argmax(axis=1)
        if not self.multi_label_:
            return self.classes_[best]
        classes = self.classes_.tolist()
        chosen = chosen_labels(scores, self.thresholds_, classes)
        if self.at_least_one:
            chosen = [labels or (classes[highest],) for labels, highest in zip(chosen, best)]
        return np.fromiter(chosen, dtype=object)

    def choose_thresholds(self, X: Any, y: Any, beta: float = 1.0) -> Self:
        """Give each label its `best_threshold` on development data, which must not be the training or the test set.

        A label that no development document has gets 0. Labels that were not seen in training are ignored.
        """
        scores, labels = self.label_scores(X), as_labels_or_sets(y)
        check_one_label_each(len(scores), labels)
        if not self.multi_label_ or not are_sets(labels):
            raise ValueError(
                "Thresholds need a collection of labels for each document, both here and in fit. "
                "With one label each, the highest score wins."
            )
        classes = self.classes_.tolist()
        golds = [has_label(labels, label) for label in classes]
        if not any(map(any, golds)):
            raise ValueError(f"No development document has any of the labels {brief(classes)}. Check their spelling.")
        found = [best_threshold(gold, column, beta) if any(gold) else 0.0 for gold, column in zip(golds, scores.T)]
        self.thresholds_ = np.array(found)
        return self

    def score(self, X: Any, y: Any) -> float:
        """Return the accuracy. A set of labels counts only if it is exactly right."""
        return accuracy(y, self.predict(X))

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the constructor's arguments by name, and if `deep` the model's too."""
        inner = self.model.get_params() if deep and hasattr(self.model, "get_params") else {}
        return super().get_params() | {f"model__{name}": value for name, value in inner.items()}

    def set_params(self, **params: Any) -> Self:
        """Change the constructor's arguments, or those of a copy of the model. Fit again afterwards."""
        inner = {name.removeprefix("model__"): params.pop(name) for name in list(params) if name.startswith("model__")}
        super().set_params(**params)
        if inner:
            self.model = fresh(self.model, "model", "set_params").set_params(**inner)
        return self


def best_threshold(gold: Iterable[Any], scores: Iterable[float], beta: float = 1.0) -> float:
    """Return the score t for which saying yes at t and above has the highest F-measure. A tie goes to the highest t.

    `gold` is 1 or True for each item that has the label, and 0 or False for the others.

    >>> best_threshold([1, 0, 1, 0], [2.0, -0.5, -1.0, -3.0])
    -1.0
    """
    weight = check_number(beta, "beta") ** 2
    curve = precision_recall_curve(gold, scores, positive=1)
    if not curve.recall.any():
        raise ValueError("No item has the label, so every threshold scores 0. Mark those that have it with 1 in gold.")
    f = ratio((1 + weight) * curve.precision * curve.recall, weight * curve.precision + curve.recall)
    return float(curve.thresholds[np.argmax(f >= f.max() * (1 - _TIE))])


def _log_odds(model: Any, X: Any) -> np.ndarray:
    if model is None:
        return np.full(X.shape[0], np.inf)
    if hasattr(model, "decision_function"):
        return model.decision_function(X)
    log_no, log_yes = model.predict_log_proba(X).T
    return log_yes - log_no
