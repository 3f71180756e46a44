"""The plain formulas that open the modules, beside the fast or careful code behind them, on seeded random inputs."""

import itertools
import math
from collections import Counter
from functools import partial

import numpy as np
import pytest
from scipy import special, stats

from course_lib import logistic_regression as logistic
from course_lib._fast.resampling import CellCounts, LabelSets, fast_resampler
from course_lib.features import BagOfWords, count_words, ngrams
from course_lib.language_models import InterpolatedModel, UniformModel, UnigramModel, interpolated, unigram
from course_lib.metrics import accuracy, f_measure, f_measure_of, precision, precision_of, recall, recall_of
from course_lib.naive_bayes import MultinomialNB
from course_lib.significance import bootstrap_scores, swapped_scores
from course_lib.validation import cross_validate, fit_and_predict, fold_scores, k_folds

METRICS = [
    accuracy,
    partial(precision, positive=1, classes=[0, 1, 2]),
    partial(recall, average="micro"),
    partial(f_measure, average="macro", beta=2),
]


@pytest.fixture(params=range(5))
def rng(request):
    return np.random.default_rng(request.param)


def some_documents(rng, n):
    return [rng.choice(list("abcdefghij"), rng.integers(8)).tolist() for _ in range(n)]


@pytest.mark.parametrize("lengths", [(1, 1), (1, 2), (2, 3)])
def test_a_bag_holds_the_plain_counts_of_the_plain_ngrams(rng, lengths):
    def runs(documents):
        return [[run for n in range(lengths[0], lengths[1] + 1) for run in ngrams(tokens, n)] for tokens in documents]

    train, test = some_documents(rng, 20), some_documents(rng, 10)
    vocabulary = sorted(set(itertools.chain(*runs(train))))
    bag = BagOfWords(ngram_range=lengths)
    assert bag.fit_transform(map(" ".join, train)).toarray().tolist() == count_words(runs(train), vocabulary)
    assert bag.transform(map(" ".join, test)).toarray().tolist() == count_words(runs(test), vocabulary)


class NotSubtracted(MultinomialNB):
    """A subclass takes the path that every other model takes."""


@pytest.mark.parametrize("model", [MultinomialNB, NotSubtracted])
def test_cross_validation_scores_as_the_plain_loop_does(rng, model):
    texts, labels = np.array([" ".join(tokens) for tokens in some_documents(rng, 40)]), rng.integers(3, size=40)
    folds, alpha = k_folds(40, 4, rng), rng.uniform(0.1, 2)
    plain = fold_scores(partial(fit_and_predict, alpha=alpha), texts, labels, folds, accuracy)
    assert cross_validate(model(alpha), texts, labels, folds=folds).scores.tolist() == plain


def test_lbfgs_ends_where_plain_steps_do(rng):
    X, y = rng.poisson(0.8, (30, 4)), rng.permutation([0, 1] * 15)
    weights, bias = np.zeros(4), 0.0
    for _ in range(2000):
        slopes, bias_slope = logistic.gradient(X, y, logistic.sigmoid(X @ weights + bias), weights, l2=0.1)
        weights, bias = logistic.step(weights, slopes, 0.5), logistic.step(bias, bias_slope, 0.5)
    model = logistic.LogisticRegression(l2=0.1, tol=1e-9).fit(X, y)
    assert [*model.coef_[0], *model.intercept_] == pytest.approx([*weights, bias], abs=1e-6)
    p = special.expit(X @ weights + bias)
    assert model.loss_history_[-1] == pytest.approx(logistic.loss(np.log(np.where(y, p, 1 - p)), weights, l2=0.1))


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("scale", [1, 5000])
def test_the_sigmoid_and_the_softmax_agree_with_their_logarithms(rng, classes, scale):
    X = rng.normal(size=(20, 3))
    model = logistic.LogisticRegression().fit(X, np.arange(20) % classes)
    assert model.predict_proba(scale * X) == pytest.approx(np.exp(model.predict_log_proba(scale * X)))


def test_the_f_measure_in_counts_is_the_textbooks(rng):
    counts, beta = rng.integers(1, 50, (3, 20)), rng.uniform(0, 4)
    p, r = precision_of(*counts), recall_of(*counts)
    assert f_measure_of(*counts, beta) == pytest.approx((1 + beta**2) * p * r / (beta**2 * p + r))


def test_language_models_give_the_plain_probabilities(rng):
    tokens, alpha, weight = rng.choice(list("abcde"), 12).tolist(), rng.uniform(0, 2), rng.uniform()
    model = InterpolatedModel(UnigramModel(tokens, alpha, list("abcdef")), UniformModel(100), weight)
    plain = [interpolated(unigram(tokens.count(word), 12, 6, alpha), 1 / 100, weight) for word in "abcdef"]
    assert [model.probability(word) for word in "abcdef"] == pytest.approx(plain)
    assert model.sentence_probability(list("abcdef")) == pytest.approx(math.prod(plain))


DRAWS = pytest.mark.parametrize(("method", "plain"), [("resampled", bootstrap_scores), ("swapped", swapped_scores)])


@DRAWS
@pytest.mark.parametrize("metric", [*METRICS, partial(f_measure, average="items")])
def test_sets_of_labels_get_the_plain_draws(rng, metric, method, plain):
    gold, *systems = (np.array([set(np.flatnonzero(row)) for row in table]) for table in rng.random((3, 12, 3)) < 0.5)
    fast, same = fast_resampler(metric, gold, systems), np.random.default_rng(7)
    assert type(fast) is LabelSets
    expected = np.array([plain(metric, gold, systems, same) for _ in range(10)])
    assert pytest.approx(expected) == getattr(fast, method)(10, np.random.default_rng(7)).T


@DRAWS
@pytest.mark.parametrize("metric", METRICS)
def test_counts_of_cells_are_drawn_from_the_plain_distribution(metric, method, plain):
    rng = np.random.default_rng(0)
    gold, *systems = np.array([[0, 1, 1, 2, 2], [0, 1, 1, 1, 2], [1, 1, 0, 2, 0]])
    fast = fast_resampler(metric, gold, systems)
    assert type(fast) is CellCounts
    draws = getattr(fast, method)(1000, rng).T, [plain(metric, gold, systems, rng) for _ in range(1000)]
    ours, theirs = (Counter(map(tuple, np.round(scores, 9))) for scores in draws)
    table = [[ours[scores], theirs[scores]] for scores in ours | theirs]
    assert stats.chi2_contingency(table).pvalue > 0.001
