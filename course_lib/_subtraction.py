"""Cross-validate multinomial naive Bayes without counting again: a round's counts are the totals less its fold's."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse

from course_lib._folds import Pairs, fresh, seen_columns
from course_lib._inputs import class_members
from course_lib.features import BagOfWords
from course_lib.naive_bayes import MultinomialNB


def can_subtract(models: list[Any], steps: list[Any], labels: np.ndarray, pairs: Pairs) -> bool:
    """Plain word counts into plain naive Bayes, one label each, and every round trained on all the other rows."""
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
        seen = seen_columns(word_totals - counts[test].sum(axis=0).A1, bag, number)
        held_out, sizes = values[test], np.bincount(class_of[train], minlength=len(classes))
        present = sizes > 0
        trained_on = (class_totals - by_class(held_out, class_of[test]))[present][:, seen]
        predictions = []
        for model in models:
            learner = fresh(model, "model").fit(trained_on, classes[present])  # each class as one long document
            learner.class_log_prior_ = np.log(sizes[present] / len(train))
            predictions.append(learner.predict(held_out[:, seen]))
        yield predictions
