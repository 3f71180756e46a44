"""Score a model on documents that it has not seen: splits, folds, cross-validation and choosing a setting."""

from collections.abc import Callable, Iterable
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from course_lib._estimator import fresh
from course_lib._fast.folds import can_subtract, fold_features, predict_by_subtraction
from course_lib._inputs import (
    Metric,
    Seed,
    as_generator,
    check_list,
    check_number,
    check_one_label_each,
    check_whole_number,
    checked_metric,
)
from course_lib._inputs.folds import as_documents, as_steps, given_folds
from course_lib._inputs.labels import are_sets, as_labels_or_sets
from course_lib.features import BagOfWords
from course_lib.metrics import accuracy
from course_lib.naive_bayes import MultinomialNB

__all__ = ["choose_setting", "cross_validate", "fit_and_predict", "k_folds", "stratified_folds", "train_dev_test_split"]


def fold_scores(
    system: Callable[..., Any], texts: np.ndarray, labels: np.ndarray, folds: list[np.ndarray], metric: Metric
) -> list[float]:
    """Hold out each fold in turn, train on the rest, and score the predictions for the fold.

    This is the definition. `cross_validate` gives the same scores, with checks of its input and much sooner.

    >>> texts, labels = np.array(["fun", "dull", "fun film", "dull film"]), np.array(["good", "bad", "good", "bad"])
    >>> fold_scores(fit_and_predict, texts, labels, [[0, 1], [2, 3]], accuracy)
    [1.0, 1.0]
    """
    scores = []
    for fold in folds:
        predicted = system(np.delete(texts, fold), np.delete(labels, fold), texts[fold])
        scores.append(metric(labels[fold], predicted))
    return scores


def fit_and_predict(train_texts: Any, train_labels: Any, test_texts: Any, alpha: float = 1.0) -> list[Any]:
    """Train naive Bayes on word counts, and return a list with its label for each test text.

    >>> fit_and_predict(["fun film", "dull film"], ["good", "bad"], ["so dull", "such fun"])
    ['bad', 'good']
    """
    bag = BagOfWords()
    model = MultinomialNB(alpha).fit(bag.fit_transform(train_texts), train_labels)
    return model.predict(bag.transform(test_texts)).tolist()


_WORD_COUNTS = BagOfWords()  # a default that is only ever copied
_TIE = 1e-12  # means within this relative distance differ by rounding alone


class Split(NamedTuple):
    """The row numbers of each part, in rising order."""

    train: np.ndarray
    dev: np.ndarray
    test: np.ndarray


class CrossValidation(NamedTuple):
    """Each fold's score and rows, and for each document the prediction made while it was held out."""

    scores: np.ndarray
    predictions: np.ndarray
    folds: list[np.ndarray]


class Choice(NamedTuple):
    """The best value, and the scores behind it: a row for each value tried and a column for each fold."""

    best: Any
    scores: np.ndarray


def train_dev_test_split(labels: Any, dev: float = 0.1, test: float = 0.1, seed: Seed = 0) -> Split:
    """Split the rows at random, with each class in proportion. `dev` and `test` are shares of the whole.

    Items with sets of labels are split at random, with no regard to their labels.

    >>> [len(rows) for rows in train_dev_test_split(["no", "yes"] * 10, dev=0.1, test=0.2)]
    [14, 2, 4]
    """
    labels = as_labels_or_sets(labels)
    if are_sets(labels):
        labels = np.zeros(len(labels))
    n = len(labels)
    n_dev, n_test = round(check_number(dev, "dev", 1) * n), round(check_number(test, "test", 1) * n)
    if n_dev + n_test >= n or (dev and not n_dev) or (test and not n_test):
        raise ValueError(
            f"With {n} documents, dev={dev} and test={test} leave a part empty. "
            "Change the shares, or give more documents."
        )
    by_class = _shuffled_by_class(labels, seed)
    _, sizes = np.unique(labels, return_counts=True)
    way_through_class = np.concatenate([(np.arange(size) + 0.5) / size for size in sizes])
    order = by_class[np.argsort(way_through_class, kind="stable")]  # any stretch of this has the classes in proportion
    test_rows, dev_rows, train_rows = map(np.sort, np.split(order, [n_test, n_test + n_dev]))
    return Split(train_rows, dev_rows, test_rows)


def k_folds(n: int, k: int = 10, seed: Seed = 0) -> list[np.ndarray]:
    """Shuffle the rows 0 to n - 1 and deal them into `k` folds, whose sizes differ by at most one.

    >>> [len(fold) for fold in k_folds(7, 3)]
    [3, 2, 2]
    """
    return _deal(as_generator(seed).permutation(check_whole_number(n, "n")), k)


def stratified_folds(labels: Any, k: int = 10, seed: Seed = 0) -> list[np.ndarray]:
    """Deal the rows into `k` random folds that differ by at most one in size, and in their count of each class.

    A class with fewer than `k` documents is missing from some folds. Each distinct set of labels counts as a class.

    >>> labels = np.array(["no", "no", "no", "no", "yes", "yes"])
    >>> [labels[fold].tolist() for fold in stratified_folds(labels, 2)]
    [['no', 'no', 'yes'], ['no', 'no', 'yes']]
    """
    return _deal(_shuffled_by_class(as_labels_or_sets(labels), seed), k)


def cross_validate(
    model: Any,
    texts: Any,
    labels: Any,
    features: Any = _WORD_COUNTS,
    folds: Any = 10,
    metric: Metric = accuracy,
    seed: Seed = 0,
) -> CrossValidation:
    """Hold out each fold in turn, fit the features and the model on the rest, and score the held-out predictions.

    Args:
        model: Anything with `fit` and `predict`. Each fold gets a new copy, so yours is left as it was.
        texts: The documents. Without a `BagOfWords` among the features, they may be the rows of a matrix.
        labels: The gold label of each, or for a model such as `OneVsRest` a collection of labels.
        features: A transformer, a list of transformers to apply in turn, or None to give the model `texts` as they
            are. They too are copied, and fitted on each training part alone.
        folds: A number of stratified folds; or each fold's row numbers; or scikit-learn's (train, test) pairs or
            splitter. Every row must be held out exactly once.
        metric: A function of the gold and the predicted labels.
        seed: Decides the folds, if `folds` is a number.

    >>> texts, labels = ["fun", "fun film", "dull", "dull film"], ["good", "good", "bad", "bad"]
    >>> result = cross_validate(MultinomialNB(), texts, labels, folds=2)
    >>> result.scores.tolist(), result.predictions.tolist()
    ([1.0, 1.0], ['good', 'good', 'bad', 'bad'])
    """
    return _cross_validate_each([fresh(model, "model", "predict")], texts, labels, features, folds, metric, seed)[0]


def choose_setting(
    model: Any,
    name: str,
    values: Iterable[Any],
    texts: Any,
    labels: Any,
    features: Any = _WORD_COUNTS,
    folds: Any = 10,
    metric: Metric = accuracy,
    seed: Seed = 0,
) -> Choice:
    """Cross-validate each value of the model's setting `name`, on the same folds. Give it the training set only.

    The highest mean score wins, and a tie goes to the first value listed. The other arguments are `cross_validate`'s.

    >>> texts, labels = ["fun", "fun", "dull", "dull", "dull", "dull"], ["good"] * 2 + ["bad"] * 4
    >>> choose_setting(MultinomialNB(), "alpha", [100, 0.1], texts, labels, folds=2).best
    0.1
    """
    check_list(values, "values")
    values = list(values)
    if not values:
        raise ValueError(f"There are no values of {name} to choose from. Give at least one.")
    models = [fresh(model, "model", "predict", "set_params").set_params(**{name: value}) for value in values]
    results = _cross_validate_each(models, texts, labels, features, folds, metric, seed)
    scores = np.array([result.scores for result in results])
    means = scores.mean(axis=1)
    return Choice(values[np.isclose(means, means.max(), rtol=_TIE, atol=0).argmax()], scores)


def _cross_validate_each(
    models: list[Any], texts: Any, labels: Any, features: Any, folds: Any, metric: Metric, seed: Seed
) -> list[CrossValidation]:
    """Cross-validate several models, making each fold's features once for all of them."""
    metric = checked_metric(metric)
    steps, documents, labels = as_steps(features), as_documents(texts), as_labels_or_sets(labels)
    check_one_label_each(len(documents) if isinstance(documents, list) else documents.shape[0], labels)
    if isinstance(folds, Real):
        folds = stratified_folds(labels, check_whole_number(folds, "folds", least=2), seed)
    pairs = given_folds(folds, documents, labels)

    if can_subtract(models, steps, labels, pairs):
        rounds = predict_by_subtraction(models, steps[0], documents, labels, pairs)
    else:
        rounds = (
            [_predict(model, X_train, labels[train], X_test) for model in models]
            for (train, _), (X_train, X_test) in zip(pairs, fold_features(steps, documents, labels, pairs))
        )

    held_out = [test for _, test in pairs]
    original_order = np.argsort(np.concatenate(held_out))
    results = []
    for by_fold in zip(*rounds):
        scores = [_score(metric, labels[test], predictions) for test, predictions in zip(held_out, by_fold)]
        results.append(CrossValidation(np.array(scores), np.concatenate(by_fold)[original_order], held_out))
    return results


def _predict(model: Any, X_train: Any, labels: np.ndarray, X_test: Any) -> np.ndarray:
    learner = fresh(model, "model")
    learner.fit(X_train, labels)
    return np.asarray(learner.predict(X_test))


def _score(metric: Metric, gold: np.ndarray, predicted: np.ndarray) -> float:
    if predicted.shape != gold.shape:
        raise ValueError(f"The model must predict one label each for {len(gold)} rows, not shape {predicted.shape}.")
    return metric(gold, predicted)


def _shuffled_by_class(labels: np.ndarray, seed: Seed) -> np.ndarray:
    """Return the rows of the first class in a random order, then those of the second, and so on."""
    order = as_generator(seed).permutation(len(labels))
    return order[np.argsort(labels[order], kind="stable")]


def _deal(order: np.ndarray, k: Any) -> list[np.ndarray]:
    """Deal rows like cards, one to each fold in turn."""
    k = check_whole_number(k, "The number of folds", least=2)
    if k > len(order):
        raise ValueError(f"{len(order)} documents cannot fill {k} folds. Use fewer folds, or more documents.")
    return [np.sort(order[i::k]) for i in range(k)]
