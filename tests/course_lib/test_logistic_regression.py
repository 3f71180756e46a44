import math
import pickle
import tracemalloc

import numpy as np
import pytest
from scipy import sparse
from sklearn import linear_model
from sklearn.base import clone
from sklearn.metrics import log_loss
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

from course_lib.datasets import load
from course_lib.features import BagOfWords
from course_lib.logistic_regression import ConvergenceWarning, LogisticRegression, _Objective, nll_gradient

pytestmark = pytest.mark.filterwarnings("error")

TINY = [[2, 0], [0, 2], [1, 1]], ["bad", "good", "good"]


def problem(seed, classes, rows=60, columns=5):
    rng = np.random.default_rng(seed)
    X = rng.poisson(0.8, (rows, columns)) * rng.choice([-1.0, 1.0], columns)
    y = (X @ rng.normal(size=(columns, classes)) / 2 + rng.gumbel(size=(rows, classes))).argmax(axis=1)
    y[:classes] = range(classes)
    return X, y


def loss_of(model, X, y):
    return log_loss(y, model.predict_proba(X)) + (model.coef_**2).sum() / 2 / len(y)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix, sparse.coo_array])
@pytest.mark.parametrize("classes", [2, 3, 5])
@pytest.mark.parametrize(("seed", "l2"), [(0, None), (1, 0.001), (2, 2.0)])
def test_agrees_with_scikit_learn(seed, l2, classes, form):
    X, y = problem(seed, classes)
    ours = LogisticRegression(l2=l2, tol=1e-9).fit(form(X), y)
    C = 1 if l2 is None else 1 / (len(y) * l2)
    theirs = linear_model.LogisticRegression(C=C, solver="newton-cg", tol=1e-8).fit(X, y)
    assert ours.coef_ == pytest.approx(theirs.coef_, abs=1e-4)
    assert ours.intercept_ == pytest.approx(theirs.intercept_, abs=1e-4)
    assert ours.decision_function(form(X)) == pytest.approx(theirs.decision_function(X), abs=1e-4)
    assert ours.predict_proba(form(X)) == pytest.approx(theirs.predict_proba(X), abs=1e-5)
    assert ours.predict(form(X)).tolist() == theirs.predict(X).tolist()


@pytest.mark.parametrize(("name", "size"), [("rotten_tomatoes", 3000), ("bbc_news", 200)])
def test_on_real_counts_it_reaches_the_loss_of_scikit_learn_in_fewer_iterations(name, size):
    data, bag = load(name), BagOfWords()
    train = data.train.sample(size)
    X, unseen = bag.fit_transform(train.texts), bag.transform(data.test.texts[:300])
    ours = LogisticRegression().fit(X, train.labels)
    theirs = linear_model.LogisticRegression(max_iter=1000).fit(X, train.labels)
    assert ours.loss_history_[-1] == pytest.approx(loss_of(ours, X, train.labels))
    assert ours.loss_history_[: theirs.n_iter_[0]].min() <= loss_of(theirs, X, train.labels)
    assert np.mean(ours.predict(unseen) == theirs.predict(unseen)) >= 0.98


@pytest.mark.parametrize("rows", [None, np.array([7, 0, 3])])
@pytest.mark.parametrize("classes", [2, 4])
def test_the_gradient_agrees_with_finite_differences(classes, rows):
    X, y = problem(3, classes)
    loss = _Objective(sparse.csr_matrix(X), y, classes, l2=0.3)
    point = np.random.default_rng(0).normal(size=loss.shape)
    nudges = 1e-6 * np.eye(point.size).reshape(-1, *loss.shape)
    slopes = [(loss(point + nudge, rows)[0] - loss(point - nudge, rows)[0]) / 2e-6 for nudge in nudges]
    assert loss(point, rows)[1].ravel() == pytest.approx(slopes, abs=1e-7)


@pytest.mark.parametrize("classes", [2, 3])
def test_the_three_solvers_reach_the_same_optimum(classes):
    X, y = problem(4, classes)
    best = LogisticRegression(l2=0.1).fit(X, y)
    for solver, slack in [("gd", 1e-7), ("sgd", 3e-4)]:  # minibatches leave some noise, which dies down slowly
        model = LogisticRegression(solver, l2=0.1, learning_rate=0.5, batch_size=16, max_iter=400, tol=None).fit(X, y)
        assert model.loss_history_[-1] == pytest.approx(best.loss_history_[-1], abs=slack)
        assert model.coef_ == pytest.approx(best.coef_, abs=math.sqrt(slack))


@pytest.mark.parametrize("solver", ["lbfgs", "gd"])
def test_the_history_starts_at_a_uniform_guess_and_falls(solver):
    model = LogisticRegression(solver, max_iter=5, tol=None).fit(*problem(5, 3))
    assert (model.n_iter_, len(model.loss_history_)) == (5, 6)
    assert model.loss_history_[0] == pytest.approx(math.log(3))
    assert (np.diff(model.loss_history_) < 0).all()


def test_the_gradient_step_of_jurafsky_and_martin():
    assert -0.1 * np.append(*nll_gradient([[3, 2]], [1], [0, 0], 0)) == pytest.approx([0.15, 0.10, 0.05])
    with_its_mirror_image = LogisticRegression("gd", max_iter=1, tol=None).fit([[3, 2], [-3, -2]], [1, 0])
    assert with_its_mirror_image.coef_[0] == pytest.approx([0.15, 0.10])


def test_the_softmax_of_five_scores():
    model = LogisticRegression().fit(np.zeros((5, 1)), range(5))
    model.intercept_ = np.array([-3.2, -2.9, 1.0, 2.2, 0.6])
    assert model.predict_proba([[0]])[0].round(3).tolist() == [0.003, 0.004, 0.199, 0.661, 0.133]


def test_the_seed_decides_the_shuffles():
    def weights(seed):
        return LogisticRegression("sgd", max_iter=2, tol=None, seed=seed).fit(*problem(6, 2)).coef_.tolist()

    assert weights(1) == weights(1) == weights(np.random.default_rng(1)) != weights(2)


def test_works_in_a_pipeline_with_clone_and_cross_val_score():
    data = load("rotten_tomatoes").sample(300)
    ours = clone(make_pipeline(BagOfWords(), LogisticRegression(l2=1 / 2000)))
    theirs = make_pipeline(BagOfWords(), linear_model.LogisticRegression(C=10, tol=1e-7, max_iter=1000))
    scores = [cross_val_score(each, data.texts, data.labels, cv=3, scoring="roc_auc") for each in (ours, theirs)]
    assert scores[0] == pytest.approx(scores[1], abs=0.002)
    copy = pickle.loads(pickle.dumps(ours.fit(data.texts, data.labels)))
    assert copy.predict(data.texts).tolist() == data.labels


@pytest.mark.parametrize("solver", ["lbfgs", "gd", "sgd"])
def test_a_sparse_matrix_stays_sparse_and_unchanged(solver):
    X, y = sparse.eye(5000, format="csr"), np.arange(5000) % 3  # 200 MB if dense
    tracemalloc.start()
    LogisticRegression(solver, batch_size=1000, max_iter=3, tol=None).fit(X, y).predict_proba(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10e6
    assert X.data.tolist() == [1] * 5000


@pytest.mark.parametrize("scale", [1e-3, 1e6, 1e50])
def test_without_a_penalty_units_and_constant_columns_do_not_matter(scale):
    X, y = problem(7, 2)
    odd = np.column_stack([X * scale, np.zeros(len(y)), np.full(len(y), 0.1)])
    plain, scaled = (LogisticRegression(l2=0, tol=1e-9).fit(matrix, y) for matrix in (X, odd))
    assert scaled.predict_proba(odd) == pytest.approx(plain.predict_proba(X), abs=1e-4)


def test_extreme_scores_ties_and_no_rows():
    model = LogisticRegression().fit([[1], [-1]], ["b", "a"])
    assert model.predict_proba([[1e9], [-1e9]]).tolist() == [[0, 1], [1, 0]]
    assert np.isfinite(model.predict_log_proba([[1e9]])).all()
    assert model.predict([[0]]).tolist() == ["a"]
    assert model.predict_proba(np.zeros((0, 1))).shape == (0, 2)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (dict(max_iter=2), "not converged after max_iter=2 .* Raise max_iter"),
        (dict(solver="gd", max_iter=2), "not converged after max_iter=2 .* Raise max_iter"),
        (dict(solver="sgd", max_iter=2), "not converged after max_iter=2 .* Raise max_iter"),
        (dict(solver="gd", learning_rate=50, max_iter=20), "diverged: the loss rose from 0.693 .* Lower learning_rate"),
        (dict(solver="gd", learning_rate=2.3, max_iter=200), "overshoot and turn back. Lower learning_rate"),
    ],
)
def test_it_says_why_it_stopped_short(options, message):
    with pytest.warns(ConvergenceWarning, match=message):
        LogisticRegression(**options).fit(*TINY)


@pytest.mark.parametrize("solver", ["gd", "sgd"])
def test_an_overflow_is_an_error_and_leaves_no_model(solver):
    model = LogisticRegression(solver, learning_rate=1e6)
    with pytest.raises(ValueError, match="diverged: the loss overflowed .* Lower learning_rate"):
        model.fit(*TINY)
    with pytest.raises(ValueError, match="not fitted"):
        model.predict([[1, 1]])


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("solver", "newton"),
        ("l2", -1),
        ("l2", math.nan),
        ("learning_rate", 0),
        ("learning_rate", -1),
        ("learning_rate", "fast"),
        ("batch_size", 0),
        ("max_iter", 0),
        ("tol", -1),
        ("seed", 0.5),
    ],
)
def test_a_bad_setting_is_named(name, value):
    with pytest.raises(ValueError, match=f"^{name} must be"):
        LogisticRegression("sgd").set_params(**{name: value}).fit(*TINY)


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([[1], [2]], ["a", "a"], "Every label is 'a'"),
        ([[1], [2]], ["a"], "2 documents but 1 labels"),
        ([[1], [math.nan]], ["a", "b"], "NaN"),
        ([[1], [-1e200]], ["a", "b"], "too large"),
        (["fun", "dull"], ["a", "b"], "BagOfWords"),
        (np.zeros((0, 2)), [], "no documents"),
    ],
)
def test_bad_data_gets_a_clear_message(X, y, message):
    with pytest.raises((ValueError, TypeError), match=message):
        LogisticRegression().fit(X, y)


def test_new_rows_must_have_the_training_columns():
    with pytest.raises(ValueError, match="3 columns, but the model was fitted on 2"):
        LogisticRegression().fit(*TINY).predict([[1, 2, 3]])


@pytest.mark.parametrize(
    ("y", "weights", "bias", "message"),
    [
        (["positive"], [0, 0], 0, "only 0 and 1"),
        ([1], [0], 0, "each of the 2 columns"),
        ([1], [0, 0], [0, 0], "one number as the bias"),
        ([1], [0, math.inf], 0, "overflowed"),
    ],
)
def test_nll_gradient_names_a_bad_argument(y, weights, bias, message):
    with pytest.raises(ValueError, match=message):
        nll_gradient([[3, 2]], y, weights, bias)
