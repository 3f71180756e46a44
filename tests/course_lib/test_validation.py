"""Splits and folds keep their rules, and cross-validation agrees with scikit-learn on the same folds."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn import naive_bayes
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer, TfidfVectorizer
from sklearn.feature_selection import SelectPercentile, chi2
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import GridSearchCV, KFold, StratifiedKFold, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline

from course_lib.feature_selection import SelectWords
from course_lib.features import BagOfWords
from course_lib.metrics import f_measure
from course_lib.naive_bayes import MultinomialNB
from course_lib.text import tokenize
from course_lib.validation import (
    choose_setting,
    cross_validate,
    fit_and_predict,
    k_folds,
    stratified_folds,
    train_dev_test_split,
)

rng = np.random.default_rng(0)
CLASSES = rng.choice(3, 91, p=[0.5, 0.3, 0.2])
LABELS = np.array(["a", "bb", "ccc"])[CLASSES].tolist()
TEXTS = [" ".join(f"w{w + c}" for w in rng.zipf(1.4, rng.integers(12))) for c in CLASSES]  # many rare words
PAIRS = list(StratifiedKFold(4, shuffle=True, random_state=0).split(TEXTS, LABELS))
FOLDS = [test for _, test in PAIRS]


def oracle():
    return make_pipeline(CountVectorizer(analyzer=tokenize), naive_bayes.MultinomialNB())


@pytest.mark.parametrize("seed", range(30))
def test_folds_are_even_partitions(seed):
    rng = np.random.default_rng(seed)
    n = int(rng.integers(2, 60))
    k, labels = int(rng.integers(2, n + 1)), rng.choice(4, n, p=[0.6, 0.25, 0.1, 0.05])
    stratified = stratified_folds(labels, k, seed)
    for folds in (k_folds(n, k, seed), stratified):
        assert len(folds) == k
        assert sorted(np.concatenate(folds)) == list(range(n))
        assert np.ptp([len(fold) for fold in folds]) <= 1
    assert np.ptp([np.bincount(labels[fold], minlength=4) for fold in stratified], axis=0).max() <= 1


@pytest.mark.parametrize("seed", range(10))
def test_a_split_is_a_partition_with_the_classes_in_proportion(seed):
    labels = np.sort(np.random.default_rng(seed).choice(3, 200, p=[0.7, 0.2, 0.1]))
    split = train_dev_test_split(labels, dev=0.1, test=0.25, seed=seed)
    assert [len(rows) for rows in split] == [130, 20, 50]
    assert sorted(np.concatenate(split)) == list(range(200))
    for rows in split:
        assert np.bincount(labels[rows], minlength=3) == pytest.approx(np.bincount(labels) * len(rows) / 200, abs=1.5)


@pytest.mark.parametrize(
    "cut", [partial(k_folds, 91), partial(stratified_folds, LABELS), partial(train_dev_test_split, LABELS)]
)
def test_the_seed_decides(cut):
    one, same, other = (np.concatenate(cut(seed=seed)).tolist() for seed in (1, np.random.default_rng(1), 2))
    assert one == same != other


@pytest.mark.parametrize("folds", [FOLDS, [set(fold) for fold in FOLDS], PAIRS, KFold(3)])
def test_scores_and_predictions_match_scikit_learn(folds):
    cv = folds if isinstance(folds, KFold) else PAIRS
    result = cross_validate(MultinomialNB(), TEXTS, LABELS, folds=folds)
    assert result.scores == pytest.approx(cross_val_score(oracle(), TEXTS, LABELS, cv=cv))
    assert result.predictions.tolist() == cross_val_predict(oracle(), TEXTS, LABELS, cv=cv).tolist()


def test_another_metric():
    result = cross_validate(MultinomialNB(), TEXTS, LABELS, folds=FOLDS, metric=partial(f_measure, average="macro"))
    assert result.scores == pytest.approx(cross_val_score(oracle(), TEXTS, LABELS, cv=PAIRS, scoring="f1_macro"))


@pytest.mark.parametrize(
    "settings",
    [{}, dict(min_count=3), dict(binary=True, min_count=3), dict(ngram_range=(1, 2), min_count=2, stop_words=["w2"])],
)
def test_counting_once_gives_the_matrices_that_refitting_would(settings):
    given = []

    class Spy:
        def fit(self, X, y):
            given.append(X.toarray())

        def predict(self, X):
            given.append(X.toarray())
            return ["a"] * X.shape[0]

    cross_validate(Spy(), TEXTS, LABELS, features=BagOfWords(**settings), folds=FOLDS)
    refitted = []
    for train, test in PAIRS:
        bag = BagOfWords(**settings)
        refitted += [bag.fit_transform(TEXTS[i] for i in train), bag.transform(TEXTS[i] for i in test)]
    for matrix, expected in zip(given, refitted, strict=True):
        np.testing.assert_array_equal(matrix, expected.toarray())


def test_each_text_is_tokenized_once_however_many_folds_and_values():
    read = []
    bag = BagOfWords(tokenizer=lambda text: read.append(text) or text.split())
    choose_setting(MultinomialNB(), "alpha", [0.1, 1], iter(TEXTS), LABELS, features=bag)
    assert read == TEXTS


@pytest.mark.parametrize(
    "steps",
    [
        [TfidfVectorizer()],
        [BagOfWords(), TfidfTransformer()],
        [BagOfWords(), SelectWords(10)],
        [CountVectorizer(), SelectPercentile(chi2, percentile=30)],
    ],
)
def test_any_model_and_transformers(steps):
    pipeline = make_pipeline(*steps, RidgeClassifier())
    expected = cross_val_predict(pipeline, TEXTS, LABELS, cv=PAIRS).tolist()
    assert cross_validate(RidgeClassifier(), TEXTS, LABELS, steps, FOLDS).predictions.tolist() == expected
    assert cross_validate(pipeline, TEXTS, LABELS, None, FOLDS).predictions.tolist() == expected


@pytest.mark.parametrize("form", [lambda X: X.tocoo(), lambda X: X.toarray(), lambda X: pd.DataFrame(X.toarray())])
def test_a_ready_matrix(form):
    X = CountVectorizer().fit_transform(TEXTS)
    expected = cross_val_score(naive_bayes.MultinomialNB(), X, LABELS, cv=PAIRS)
    assert cross_validate(MultinomialNB(), form(X), LABELS, None, FOLDS).scores == pytest.approx(expected)


def test_rows_go_by_position_and_the_arguments_stay_unfitted():
    model, bag, index = MultinomialNB(), BagOfWords(binary=True), range(91, 0, -1)
    result = cross_validate(model, pd.Series(TEXTS, index), pd.Series(LABELS, index), bag, seed=3)
    expected = cross_validate(model, TEXTS, LABELS, bag, stratified_folds(LABELS, 10, seed=3))
    assert result.scores.tolist() == expected.scores.tolist()
    assert (vars(model), vars(bag)) == (vars(MultinomialNB()), vars(BagOfWords(binary=True)))


def test_choosing_matches_a_grid_search():
    alphas, name = [100, 0.01, 0.3, 3], "multinomialnb__alpha"
    search = GridSearchCV(oracle(), {name: alphas}, cv=PAIRS).fit(TEXTS, LABELS)
    for choice in (
        choose_setting(MultinomialNB(), "alpha", alphas, TEXTS, LABELS, folds=FOLDS),
        choose_setting(oracle(), name, alphas, TEXTS, LABELS, features=None, folds=iter(PAIRS)),
    ):
        assert choice.best == search.best_params_[name]
        assert choice.scores.mean(axis=1) == pytest.approx(search.cv_results_["mean_test_score"])


def test_a_tie_goes_to_the_first_value():
    assert choose_setting(MultinomialNB(), "alpha", [2, 1, 3], ["x", "y"] * 2, [0, 1] * 2, folds=2).best == 2


def test_fit_and_predict():
    expected = oracle().set_params(multinomialnb__alpha=0.2).fit(TEXTS[:60], LABELS[:60]).predict(TEXTS[60:])
    assert fit_and_predict(TEXTS[:60], LABELS[:60], TEXTS[60:], alpha=0.2) == expected.tolist()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (dict(folds=1), "2 or more"),
        (dict(folds=2.5), "whole number"),
        (dict(folds=5), "cannot fill 5 folds"),
        (dict(folds="2"), "folds must be a number"),
        (dict(folds=[[0, 1, 2, 3]]), "2 or more folds"),
        (dict(folds=[[0, 1], [2]]), "row 3 is held out 0 times"),
        (dict(folds=[[0, 1], [1, 2, 3]]), "row 1 is held out 2 times"),
        (dict(folds=[[0, 1], [2, -1]]), "from 0 to 3"),
        (dict(folds=[[0, 1, 2, 3], []]), "one or more row numbers"),
        (dict(folds=[0, 0, 1, 1]), "Each fold must be a list"),
        (dict(folds=[([0, 2], [0, 1]), ([0, 1], [2, 3])]), "both trained on and held out"),
        (dict(labels=[0, 1]), "4 documents but 2 labels"),
        (dict(texts=[], labels=[]), "no documents"),
        (dict(texts="text"), "single string"),
        (dict(texts={"a", "b", "c", "d"}), "not a set"),
        (dict(texts=["a", None, "b", "c"]), "position 1"),
        (dict(texts=["a", "", "", ""]), "vocabulary is empty when fold"),
        (dict(model=MultinomialNB), "Add brackets"),
        (dict(model=BagOfWords()), "predict method"),
        (dict(features=tokenize), "fit_transform method"),
        (dict(metric="accuracy"), "metric must be a function"),
        (dict(metric=lambda gold, predicted: float("nan")), "one finite number"),
        (dict(seed=None), "seed must be"),
    ],
)
def test_bad_input_is_explained(change, message):
    arguments = dict(model=MultinomialNB(), texts=["a", "b", "a", "b"], labels=[0, 1, 0, 1], folds=2)
    with pytest.raises((TypeError, ValueError), match=message):
        cross_validate(**arguments | change)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: train_dev_test_split(LABELS, 0.5, 0.6), "leave a part empty"),
        (lambda: train_dev_test_split([0, 1, 0]), "leave a part empty"),
        (lambda: train_dev_test_split(LABELS, test=20), "from 0 to 1"),
        (lambda: choose_setting(MultinomialNB(), "alpha", [], TEXTS, LABELS), "no values"),
        (lambda: choose_setting(MultinomialNB(), "alfa", [1], TEXTS, LABELS), "no parameter 'alfa'"),
    ],
)
def test_bad_shares_and_settings_are_explained(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("seed", range(12))
def test_subtracting_counts_predicts_what_refitting_would(seed):
    rng = np.random.default_rng(seed)
    texts = [" ".join(rng.choice(list("abcdefghijkl"), rng.integers(0, 7))) for _ in range(30)]
    labels = [*rng.choice(["x", "y", "y"], 29), "rare"]
    bag = BagOfWords(binary=bool(seed % 2), min_count=1 + seed % 3, ngram_range=(1, 1 + seed // 6))
    model = MultinomialNB(alpha=[0, 0.5, 1, 3][seed % 4])
    quick = cross_validate(model, texts, labels, features=bag, folds=4)
    refitted = cross_validate(make_pipeline(bag, model), texts, labels, features=None, folds=4)
    assert quick.predictions.tolist() == refitted.predictions.tolist()
