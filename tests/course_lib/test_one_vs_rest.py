from fractions import Fraction
from functools import partial

import numpy as np
import pytest
from sklearn import linear_model, naive_bayes
from sklearn.base import clone
from sklearn.metrics import f1_score
from sklearn.model_selection import KFold, cross_val_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.svm import LinearSVC

from course_lib.datasets import load
from course_lib.features import BagOfWords
from course_lib.logistic_regression import LogisticRegression
from course_lib.metrics import f_measure
from course_lib.naive_bayes import MultinomialNB
from course_lib.one_vs_rest import OneVsRest, best_threshold
from course_lib.validation import choose_setting, cross_validate

PAIRS = [
    (MultinomialNB(0.5), naive_bayes.MultinomialNB(alpha=0.5)),
    (LogisticRegression(tol=1e-8), linear_model.LogisticRegression(tol=1e-9, max_iter=1000)),
]


def problem(seed):
    rng = np.random.default_rng(seed)
    table = rng.random((90, 4)) < [0.5, 0.3, 0.2, 0.15]
    X = rng.poisson(0.5 + table @ rng.random((4, 8)) ** 2 * 3)
    return X, table, [tuple(np.flatnonzero(row).tolist()) for row in table]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("ours, theirs", PAIRS)
def test_both_kinds_of_task_agree_with_scikit_learn(seed, ours, theirs):
    X, table, sets = problem(seed)
    model, oracle = OneVsRest(ours).fit(X, sets), OneVsRestClassifier(theirs).fit(X, table)
    assert model.predict_proba(X) == pytest.approx(oracle.predict_proba(X), abs=1e-5)
    assert model.predict(X).tolist() == [tuple(np.flatnonzero(row)) for row in oracle.predict(X)]
    assert model.score(X, sets) == oracle.score(X, table)
    model.fit(X, table.argmax(axis=1)), oracle.fit(X, table.argmax(axis=1))
    assert model.predict_proba(X) == pytest.approx(oracle.predict_proba(X), abs=1e-5)
    assert model.predict(X).tolist() == oracle.predict(X).tolist()
    assert not hasattr(ours, "classes_")


def test_a_model_without_probabilities_gives_its_margin():
    X, table, sets = problem(0)
    expected = OneVsRestClassifier(LinearSVC(random_state=0)).fit(X, table).decision_function(X)
    assert OneVsRest(LinearSVC(random_state=0)).fit(X, sets).label_scores(X) == pytest.approx(expected)


def test_headlines_in_a_pipeline_agree_with_scikit_learn():
    news = load("bbc_news")
    texts, labels = [text.partition("\n")[0] for text in news.texts[::5]], news.labels[::5]
    ours = clone(make_pipeline(BagOfWords(), OneVsRest(MultinomialNB()))).set_params(onevsrest__model__alpha=0.3)
    theirs = make_pipeline(BagOfWords(), OneVsRestClassifier(naive_bayes.MultinomialNB(alpha=0.3)))
    assert cross_val_score(ours, texts, labels, cv=3) == pytest.approx(cross_val_score(theirs, texts, labels, cv=3))

    texts, sets = [f"{a} {b}" for a, b in zip(texts, texts[::-1])], list(map(set, zip(labels, labels[::-1])))
    folds, table = KFold(3, shuffle=True, random_state=0), MultiLabelBinarizer().fit_transform(sets)
    assert cross_val_score(ours, texts, sets, cv=folds) == pytest.approx(
        cross_val_score(theirs, texts, table, cv=folds)
    )
    result = cross_validate(ours[-1], texts, sets, folds=folds, metric=partial(f_measure, average="micro"))
    assert result.scores == pytest.approx(cross_val_score(theirs, texts, table, cv=folds, scoring="f1_micro"))


def test_choosing_a_setting_leaves_the_model_alone():
    X, _, sets = problem(0)
    model = OneVsRest(MultinomialNB())
    choice = choose_setting(model, "model__alpha", [1e4, 0.1], X, sets, features=None, folds=3)
    alone = [cross_validate(OneVsRest(MultinomialNB(a)), X, sets, features=None, folds=3).scores for a in (1e4, 0.1)]
    assert choice.scores == pytest.approx(np.array(alone))
    assert repr(model) == "OneVsRest(model=MultinomialNB())"


def test_the_highest_score_wins_where_probabilities_round_to_one():
    model = OneVsRest(MultinomialNB()).fit([[5, 1], [6, 1], [0, 30]], ["a", "b", "c"])
    assert (model.label_scores([[1000, 0]])[0, :2] > 40).all()
    assert model.predict([[1000, 0], [0, 0]]).tolist() == ["b", "a"]


def test_a_document_ruled_out_by_every_model_is_a_tie():
    model = OneVsRest(MultinomialNB(0)).fit(np.eye(3), list("abc"))
    assert model.predict_proba([[1, 1, 0], [1, 1, 1]]).sum(axis=1) == pytest.approx(1)


def test_a_label_that_is_always_present_and_a_set_that_is_empty():
    X = [[3, 0], [0, 3], [0, 3]]
    model = OneVsRest(LogisticRegression()).fit(X, [{"all", "x"}, {"all"}, {"all"}])
    assert model.choose_thresholds(X, [{"all", "x"}, (), {"new"}]).predict(X[:2]).tolist() == [("all", "x"), ("all",)]
    sets = [{"x"}, (), ()]
    assert OneVsRest(MultinomialNB()).fit(X, sets).predict(X[1:2]).tolist() == [()]
    assert OneVsRest(MultinomialNB(), at_least_one=True).fit(X, sets).predict(X[1:2]).tolist() == [("x",)]


@pytest.mark.parametrize("beta", [1, 2])
def test_the_best_threshold_agrees_with_a_search_in_fractions(beta):
    rng = np.random.default_rng(0)
    for _ in range(100):
        gold, scores = np.append(rng.random(7) < 0.4, True), rng.integers(-3, 3, 8)
        exact = {
            t: Fraction(int(gold[scores >= t].sum()), int((scores >= t).sum() + beta**2 * gold.sum())) for t in scores
        }
        assert best_threshold(gold, scores, beta) == max(exact, key=lambda t: (exact[t], t))


def test_chosen_thresholds_are_the_best_on_the_development_data():
    X, table, sets = problem(1)
    model = OneVsRest(MultinomialNB()).fit(X[:60], sets[:60])
    dev = [set(item) - {3} for item in sets[60:]]
    predicted, scores = model.choose_thresholds(X[60:], dev).predict(X[60:]), model.label_scores(X[60:])[:, 2]
    best = max(f1_score(table[60:, 2], scores >= t) for t in scores)
    assert f_measure(dev, predicted, positive=2) == pytest.approx(best)
    assert model.thresholds_[3] == 0
    assert not model.fit(X, sets).thresholds_.any()


def fitted(labels, model=None):
    return OneVsRest(model or MultinomialNB()).fit([[1, 0], [0, 1]], labels)


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: fitted([(), ()]), "nothing to learn"),
        (lambda: fitted(["a", "a"]), "two or more classes"),
        (lambda: fitted([{"a"}]), "2 documents but 1 labels"),
        (lambda: fitted(["a", "b"], MultinomialNB), "Add brackets"),
        (lambda: fitted(["a", "b"], BagOfWords()), "has neither"),
        (lambda: fitted(["a", "b"]).predict([[1]]), "fitted on 2"),
        (lambda: fitted(["a", "b"]).choose_thresholds([[1, 0]], ["a"]), "highest score wins"),
        (lambda: fitted([{"a"}, {"b"}]).choose_thresholds([[1, 0]], [{"A"}]), "Check their spelling"),
        (lambda: OneVsRest(MultinomialNB()).predict([[1]]), "not fitted"),
        (lambda: MultinomialNB().fit([[1]], [{"a"}]), "use OneVsRest"),
        (lambda: best_threshold([0, 0], [1, 2]), "No item has the label"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()
