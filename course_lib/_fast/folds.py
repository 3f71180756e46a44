"""Cross-validate without starting afresh in each round.

`fold_features` tokenizes each text once for all the rounds. `predict_by_subtraction` also adds up the counts of naive
Bayes only once, because a round's training counts are the totals minus the counts of its held-out fold.
"""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from scipy import sparse

from course_lib._estimator import fresh
from course_lib._inputs import class_members
from course_lib._inputs.folds import Pairs
from course_lib.features import BagOfWords
from course_lib.naive_bayes import MultinomialNB, log_prior


def fold_features(steps: list[Any], documents: Any, labels: np.ndarray, pairs: Pairs) -> Iterator[tuple[Any, Any]]:
    """Yield each round's training and held-out features, from steps that have learned from its training rows only."""
    parts: Iterable[tuple[Any, Any]]
    if steps and type(steps[0]) is BagOfWords:  # a subclass may count in another way
        parts, steps = _count_once(steps[0], documents, pairs), steps[1:]
    else:
        parts = ((_take(documents, train), _take(documents, test)) for train, test in pairs)
    for (train, _), (X_train, X_test) in zip(pairs, parts):
        for step in steps:
            step = fresh(step, "features")
            X_train, X_test = step.fit_transform(X_train, labels[train]), step.transform(X_test)
        yield X_train, X_test


def _count_once(bag: BagOfWords, texts: Any, pairs: Pairs) -> Iterator[tuple[Any, Any]]:
    """Yield the counts that refitting the bag in each round would give, tokenizing each text only once.

    Columns are in sorted order, so a round's vocabulary is the whole one without the words that its training rows
    have too seldom.
    """
    counts = fresh(bag, "features").set_params(binary=False).fit_transform(texts).astype(float)
    values = counts.sign() if bag.binary else counts  # min_count goes by the counts before they are clipped
    for number, (train, test) in enumerate(pairs):
        known = values[:, _seen_columns(np.bincount(train, minlength=counts.shape[0]) @ counts, bag, number)]
        yield known[train], known[test]


def _seen_columns(totals: np.ndarray, bag: BagOfWords, number: int) -> np.ndarray:
    """Return the vocabulary of round `number`, as columns, from each word's total in its training rows."""
    seen = np.flatnonzero(totals >= bag.min_count)
    if not len(seen):
        raise ValueError(
            f"The vocabulary is empty when fold {number} is held out: the other texts have no words, "
            "or stop_words, ngram_range or min_count leave none."
        )
    return seen


def can_subtract(models: list[Any], steps: list[Any], labels: np.ndarray, pairs: Pairs) -> bool:
    """Whether this is naive Bayes on word counts, with one label each, and each round trains on all the other rows."""
    return (
        all(type(model) is MultinomialNB for model in models)
        and [type(step) for step in steps] == [BagOfWords]
        and labels.dtype != object
        and all(np.array_equal(np.sort(train), np.delete(np.arange(len(labels)), test)) for train, test in pairs)
    )


def predict_by_subtraction(
    models: list[MultinomialNB], bag: BagOfWords, texts: Any, labels: np.ndarray, pairs: Pairs
) -> Iterator[list[np.ndarray]]:
    """Yield, for each round, each model's predictions for the held-out rows."""
    counts = fresh(bag, "features").set_params(binary=False).fit_transform(texts)
    values = counts.sign() if bag.binary else counts
    classes, class_of = np.unique(labels, return_inverse=True)

    def by_class(matrix: sparse.csr_matrix, row_classes: np.ndarray) -> np.ndarray:
        return (class_members(row_classes, len(classes)) @ matrix).toarray()

    class_totals, word_totals = by_class(values, class_of), counts.sum(axis=0).A1
    for number, (train, test) in enumerate(pairs):
        seen = _seen_columns(word_totals - counts[test].sum(axis=0).A1, bag, number)
        held_out, sizes = values[test], np.bincount(class_of[train], minlength=len(classes))
        present = sizes > 0
        trained_on = (class_totals - by_class(held_out, class_of[test]))[present][:, seen]
        predictions = []
        for model in models:
            learner = fresh(model, "model").fit(trained_on, classes[present])  # each class as one long document
            learner.class_log_prior_ = log_prior(sizes[present])
            predictions.append(learner.predict(held_out[:, seen]))
        yield predictions


def _take(documents: Any, rows: np.ndarray) -> Any:
    if isinstance(documents, list):
        return [documents[row] for row in rows]
    return getattr(documents, "iloc", documents)[rows]
