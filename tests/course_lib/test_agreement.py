from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score

from course_lib.agreement import cohens_kappa, fleiss_kappa
from course_lib.datasets import load


def share_matching(pairs):
    matches = [a == b for a, b in pairs]
    return Fraction(sum(matches), len(matches))


def kappa(observed, chance):
    return float((observed - chance) / (1 - chance))


@pytest.mark.parametrize("seed", range(10))
def test_cohen_matches_scikit_learn_and_exact_fractions(seed):
    first, second = np.random.default_rng(seed).integers(0, [[3], [4]], (2, 25)).tolist()
    exact = kappa(share_matching(zip(first, second)), share_matching(product(first, second)))
    assert cohens_kappa(first, second) == exact
    assert exact == pytest.approx(cohen_kappa_score(first, second))


@pytest.mark.parametrize("seed", range(10))
def test_fleiss_matches_a_count_of_every_pair(seed):
    rows = np.random.default_rng(seed).choice(list("abc"), (8, 2 + seed % 4)).tolist()
    observed = share_matching(pair for row in rows for pair in combinations(row, 2))
    chance = share_matching(product([label for row in rows for label in row], repeat=2))
    for form in (rows, iter(rows), np.array(rows), pd.DataFrame(rows), [sorted(row) for row in rows]):
        assert fleiss_kappa(form) == kappa(observed, chance)


def test_fleiss_on_vader_matches_the_formula_on_counts():
    ratings = np.array(list(load("vader").ratings.values()))
    counts = (ratings[..., None] == np.arange(-4, 5)).sum(axis=1)
    observed = (((counts**2).sum(axis=1) - 10) / 90).mean()
    chance = ((counts.sum(axis=0) / counts.sum()) ** 2).sum()
    assert fleiss_kappa(ratings) == pytest.approx(kappa(observed, chance))


def test_the_ends_of_the_scale():
    assert cohens_kappa([0, 1], [0, 1]) == fleiss_kappa([[0, 0], [1, 1]]) == 1
    assert cohens_kappa([0, 1], [1, 0]) == fleiss_kappa([[0, 1], [1, 0]]) == -1
    assert cohens_kappa([1, 1], [1, 1]) == fleiss_kappa([[1, 1], [1, 1]]) == 0


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (cohens_kappa, ([1, 2], [1]), "first has 2 labels but second has 1"),
        (cohens_kappa, ([], []), "empty"),
        (cohens_kappa, (["1"], [1]), "strings in both"),
        (fleiss_kappa, ([],), "at least one item"),
        (fleiss_kappa, ([[1], [2]],), "two or more"),
        (fleiss_kappa, ([[1, 2], [1, 2, 3]],), "item 1 has 3"),
        (fleiss_kappa, ([[1, 2], [1, None]],), "item 1 .* none missing"),
        (fleiss_kappa, ([[1, 2], ["a", "b"]],), "mix strings and numbers"),
        (fleiss_kappa, (["yes", "no"],), "must be a list"),
        (fleiss_kappa, ({"fun": [1, 2]},), "not dict"),
    ],
)
def test_bad_input_is_explained(function, arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        function(*arguments)
