"""Chi-squared agrees with scikit-learn, and selection leaks only when it comes before the split."""

import numpy as np
import pytest
from sklearn.feature_selection import SelectKBest, chi2

from course_lib.feature_selection import SelectWords, chi_squared
from course_lib.naive_bayes import MultinomialNB
from course_lib.validation import cross_validate


@pytest.mark.parametrize("classes", [2, 3, 5])
def test_scores_and_columns_match_scikit_learn(classes):
    rng = np.random.default_rng(classes)
    X, labels = rng.exponential(size=(50, 30)), rng.integers(classes, size=50)
    assert chi_squared(X, labels) == pytest.approx(chi2(X, labels)[0])
    expected = SelectKBest(chi2, k=7).fit_transform(X, labels)
    np.testing.assert_array_equal(SelectWords(7).fit_transform(X, labels).toarray(), expected)


def test_unseen_words_ties_and_too_few_columns():
    X, labels = [[0, 2, 0], [0, 0, 2]], ["a", "b"]
    assert chi_squared(X, labels).tolist() == [0, 2, 2]
    assert SelectWords(1).fit(X, labels).columns_.tolist() == [1]
    assert SelectWords(9).fit(X, labels).columns_.tolist() == [0, 1, 2]


def test_noise_is_learned_only_if_selection_comes_before_the_split():
    X, labels = np.random.default_rng(0).poisson(0.1, (200, 2000)), [0, 1] * 100
    leaky = cross_validate(MultinomialNB(), SelectWords(100).fit_transform(X, labels), labels, features=None)
    honest = cross_validate(MultinomialNB(), X, labels, features=SelectWords(100))
    assert leaky.scores.mean() > 0.8
    assert honest.scores.mean() == pytest.approx(0.5, abs=0.12)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: SelectWords(0).fit([[1]], [0]), "1 or more"),
        (lambda: SelectWords().transform([[1]]), "not fitted"),
        (lambda: SelectWords().fit([[1]], [0]).transform([[1, 2]]), "2 columns"),
        (lambda: chi_squared([[-1]], [0]), "negative"),
        (lambda: chi_squared([[1]], [0, 1]), "2 labels"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(ValueError, match=message):
        call()
