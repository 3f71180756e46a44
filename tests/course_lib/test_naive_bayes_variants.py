"""Bernoulli and Gaussian naive Bayes, against scikit-learn and exact fractions."""

import math
from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn import naive_bayes
from sklearn.base import clone, is_classifier
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

from course_lib.cues import CueFeatures, capital_share
from course_lib.datasets import load
from course_lib.features import BagOfWords
from course_lib.naive_bayes import BernoulliNB, GaussianNB

EYE = [[1, 0], [0, 1]]
MEASURES = CueFeatures({"length": len, "capitals": capital_share, "commas": lambda text: text.count(",")})


def assert_same(ours, theirs, X, y, new):
    ours.fit(X, y), theirs.fit(X, y)
    assert_allclose(ours.predict_joint_log_proba(new), theirs.predict_joint_log_proba(new), rtol=1e-9)
    assert_allclose(ours.predict_proba(new), theirs.predict_proba(new), atol=1e-9)


@pytest.mark.parametrize("alpha", [0.001, 1, 30])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix, sparse.coo_array])
def test_bernoulli_agrees_with_scikit_learn(alpha, form):
    rng = np.random.default_rng(0)
    for classes in (1, 2, 5):
        X, y, new = rng.poisson(0.6, (40, 12)), rng.integers(classes, size=40), rng.poisson(0.6, (9, 12))
        ours, theirs = BernoulliNB(alpha), naive_bayes.BernoulliNB(alpha=alpha)
        if classes == 1:
            assert_allclose(ours.fit(form(X), y).predict_proba(form(new)), 1)
            continue
        assert_same(ours, theirs, form(X), y, form(new))
        assert_allclose(ours.feature_log_prob_, theirs.feature_log_prob_)


@pytest.mark.parametrize("smoothing", [0, 1e-9, 0.1])
@pytest.mark.parametrize("classes", [2, 5])
def test_gaussian_agrees_with_scikit_learn(smoothing, classes):
    rng = np.random.default_rng(classes)
    X = rng.normal([0, -50, 1e4], [0.01, 3, 100], (70, 3))
    ours, theirs = GaussianNB(smoothing), naive_bayes.GaussianNB(var_smoothing=smoothing)
    assert_same(ours, theirs, X[:60], rng.integers(classes, size=60), X[60:])
    assert_allclose(ours.theta_, theirs.theta_)
    assert_allclose(ours.var_, theirs.var_)
    assert_array_equal(ours.predict_proba(sparse.csr_matrix(X)), ours.predict_proba(X))


@pytest.mark.parametrize(
    ("features", "ours", "theirs"),
    [(BagOfWords(), BernoulliNB(), naive_bayes.BernoulliNB()), (MEASURES, GaussianNB(), naive_bayes.GaussianNB())],
)
def test_real_data_in_a_pipeline(features, ours, theirs):
    data = load("rotten_tomatoes").sample(400)
    assert is_classifier(ours) and clone(ours).get_params() == ours.get_params()
    scores = [
        cross_val_score(make_pipeline(features, model), data.texts, data.labels, cv=3, scoring="neg_log_loss")
        for model in (ours, theirs)
    ]
    assert np.isfinite(scores).all()
    assert_allclose(*scores)


def test_manning_raghavan_and_schuetze():
    bag = BagOfWords()
    model = BernoulliNB().fit(bag.fit_transform(["a a b", "a a c", "a d", "e f a"]), ["A", "A", "A", "B"])
    test = bag.transform(["a a a e f"])
    a = Fraction(3, 4) * Fraction(4, 5) * Fraction(1, 5) ** 2 * Fraction(3, 5) ** 3
    b = Fraction(1, 4) * Fraction(2, 3) ** 6
    assert (round(float(a), 6), round(float(b), 6)) == (0.005184, 0.021948)
    assert_allclose(np.exp(model.predict_joint_log_proba(test)), [[float(a), float(b)]], rtol=1e-12)
    assert model.predict(test).tolist() == ["B"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(5))
def test_unsmoothed_bernoulli_is_the_exact_product_for_every_document(seed):
    X, y = np.random.default_rng(seed).integers(2, size=(5, 3)), np.array([0, 0, 1, 1, 1])
    documents = list(np.ndindex(2, 2, 2))
    model = BernoulliNB(alpha=0).fit(X, y)
    for c, rows in enumerate([X[:2], X[2:]]):
        p = [Fraction(int(total), len(rows)) for total in rows.sum(axis=0)]
        exact = [Fraction(len(rows), 5) * math.prod(q if x else 1 - q for x, q in zip(d, p)) for d in documents]
        assert_allclose(np.exp(model.predict_joint_log_proba(documents)[:, c]), np.array(exact, dtype=float))
    assert_allclose(model.predict_proba(documents).sum(axis=1), 1)


def test_bernoulli_keeps_a_huge_matrix_sparse():
    X, y = sparse.identity(200_000, format="csr"), np.arange(200_000) % 2  # 320 GB if dense
    assert BernoulliNB().fit(X, y).score(X, y) == 1
    with pytest.raises(ValueError, match="use MultinomialNB or BernoulliNB"):
        GaussianNB().fit(X, y)


def test_bernoulli_reads_stored_zeros_and_duplicates_without_changing_them():
    X = sparse.csr_matrix(([2.0, 3.0, 0.0, 4.0], [0, 0, 1, 1], [0, 3, 4]))
    assert BernoulliNB().fit(X, ["a", "b"]).feature_count_.tolist() == EYE
    assert X.data.tolist() == [2, 3, 0, 4]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("smoothing", [0, 1e-9])
def test_zero_variance(smoothing):
    y = ["a", "a", "a", "b"]
    model = GaussianNB(smoothing).fit([[0.1], [0.1], [0.1], [5]], y)
    assert model.predict([[0.1], [1], [4], [5]]).tolist() == ["a", "a", "b", "b"]
    assert model.predict_proba([[1e300]]).tolist() == [[0.5, 0.5]]
    assert_allclose(GaussianNB(smoothing).fit([[0.1]] * 4, y).predict_proba([[0.1]]), [[0.75, 0.25]])


@pytest.mark.parametrize("kind", [BernoulliNB, GaussianNB])
def test_edges_and_bad_input(kind):
    model = kind().fit(EYE, ["b", "a"])
    assert model.predict([[1, 1]]).tolist() == ["a"]
    assert model.predict_proba(np.empty((0, 2))).shape == (0, 2)
    for call, message in [
        (lambda: kind().predict(EYE), "not fitted"),
        (lambda: kind(-1).fit(EYE, [0, 1]), "0 or more"),
        (lambda: kind().fit(EYE, [0]), "one label per document"),
        (lambda: kind().fit([[np.nan], [1]], [0, 1]), "NaN"),
        (lambda: model.predict([[1]]), "fitted on 2"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()


def test_values_that_a_variant_cannot_model():
    with pytest.raises(ValueError, match="negative"):
        BernoulliNB().fit([[-1], [1]], [0, 1])
    with pytest.raises(ValueError, match="too large to square"):
        GaussianNB().fit([[1e200], [-1e200]], [0, 1])
