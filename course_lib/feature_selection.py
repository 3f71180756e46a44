"""Keep the words that go most with the class. The choice reads the labels, so make it on training data only."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse

from course_lib._estimator import Estimator
from course_lib._inputs import as_counts, check_whole_number, class_members, labels_for
from course_lib.metrics import ratio

__all__ = ["SelectWords", "chi_squared"]


def chi_squared_of(observed: np.ndarray, class_shares: np.ndarray) -> np.ndarray:
    """Σ (observed - expected)² / expected for each word, from its counts with a row per class.

    If a word had nothing to do with the class, each class would expect its share of the word's total count.

    >>> chi_squared_of(np.array([[4, 1], [0, 1]]), class_shares=np.array([0.5, 0.5])).tolist()
    [4.0, 0.0]
    """
    expected = np.outer(class_shares, observed.sum(axis=0))
    return ratio((observed - expected) ** 2, expected).sum(axis=0)


def chi_squared(X: Any, labels: Any) -> np.ndarray:
    """Return the chi-squared score of each column of counts. A word that never occurs scores 0.

    >>> chi_squared([[4, 1], [0, 1]], ["bad", "good"]).tolist()
    [4.0, 0.0]
    """
    X = as_counts(X)
    labels = labels_for(X.shape[0], labels)
    _, class_of, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    observed = (class_members(class_of, len(sizes)) @ X).toarray()
    return chi_squared_of(observed, sizes / len(labels))


@dataclass(eq=False, repr=False)
class SelectWords(Estimator):
    """Keep the `n` columns with the highest chi-squared score, or all if there are fewer. Ties go to the first.

    Attributes:
        scores_: The score of every column.
        columns_: The columns that are kept, in their original order.

    >>> SelectWords(1).fit_transform([[1, 4], [1, 0]], ["bad", "good"]).toarray().tolist()
    [[4.0], [0.0]]
    """

    n: int = 1000

    def fit(self, X: Any, y: Any) -> Self:
        """Choose the columns, from a matrix of counts and a label for each row."""
        n = check_whole_number(self.n, "n", least=1)
        self.scores_ = chi_squared(X, y)
        self.columns_ = np.sort(np.argsort(-self.scores_, kind="stable")[:n])
        return self

    def transform(self, X: Any) -> sparse.csr_matrix:
        """Return the chosen columns."""
        self._check_fitted()
        return as_counts(X, len(self.scores_))[:, self.columns_]

    def fit_transform(self, X: Any, y: Any) -> sparse.csr_matrix:
        """Choose the columns and return them."""
        return self.fit(X, y).transform(X)

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import InputTags, Tags, TargetTags, TransformerTags

        takes = InputTags(sparse=True)
        return Tags(None, TargetTags(required=True), input_tags=takes, transformer_tags=TransformerTags())
