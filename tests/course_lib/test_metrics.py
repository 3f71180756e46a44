from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as oracle

from course_lib import metrics
from course_lib._fast.resampling import matrix_scorer, scoring_of
from course_lib.datasets import load
from course_lib.features import BagOfWords
from course_lib.metrics import accuracy, f_measure, precision, recall
from course_lib.naive_bayes import MultinomialNB


def items(matrix, classes):
    """The gold and predicted labels that have this confusion matrix."""
    rows, columns = np.divmod(np.repeat(np.arange(np.size(matrix)), np.ravel(matrix)), len(classes))
    return np.array(classes)[rows], np.array(classes)[columns]


def scores(gold, predicted, beta=1, **options):
    return [metric(gold, predicted, **options) for metric in (precision, recall, partial(f_measure, beta=beta))]


def assert_matches_scikit_learn(gold, predicted, beta):
    expected = partial(oracle.precision_recall_fscore_support, gold, predicted, beta=beta, zero_division=0)
    by_class = np.transpose(expected())
    assert accuracy(gold, predicted) == pytest.approx(oracle.accuracy_score(gold, predicted))
    assert (metrics.confusion_matrix(gold, predicted).to_numpy() == oracle.confusion_matrix(gold, predicted)).all()
    assert np.array(list(metrics.per_class(gold, predicted, beta=beta).values())) == pytest.approx(by_class)
    table = metrics.report(gold, predicted, beta=beta)
    for label, row in zip(sorted({*gold, *predicted}), by_class, strict=True):
        assert scores(gold, predicted, beta, positive=label) == pytest.approx(row[:3])
        assert table.loc[label].tolist() == pytest.approx(row)
    for average in ("macro", "micro"):
        row = expected(average=average)[:3]
        assert scores(gold, predicted, beta, average=average) == pytest.approx(row)
        assert table.loc[f"{average} average"].tolist() == pytest.approx([*row, len(gold)])


@pytest.mark.parametrize("seed", range(20))
def test_random_labels_match_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    classes, n = list("abcde") if seed % 2 else [3, -1, 10, 0, 7], rng.integers(3, 30)
    gold, predicted = rng.choice(classes[:4], n).tolist(), rng.choice(classes[1:], n).tolist()
    assert_matches_scikit_learn(gold, predicted, beta=[0, 0.5, 1, 2, 10][seed % 5])


def test_real_predictions_match_scikit_learn():
    news, bag = load("bbc_news"), BagOfWords()
    train = news.train.sample(60)
    model = MultinomialNB().fit(bag.fit_transform(train.texts), train.labels)
    assert_matches_scikit_learn(news.test.labels, model.predict(bag.transform(news.test.texts)), beta=1)


@pytest.mark.parametrize("seed", range(5))
def test_the_curve_matches_scikit_learn_with_tied_scores(seed):
    rng = np.random.default_rng(seed)
    gold, values = rng.choice(["ham", "spam"], 40), rng.random(40).round(1)
    curve = metrics.precision_recall_curve(gold, values, positive="ham")
    precisions, recalls, thresholds = oracle.precision_recall_curve(gold, values, pos_label="ham")
    assert np.array(curve)[:, ::-1] == pytest.approx(np.array([thresholds, precisions[:-1], recalls[:-1]]))


def test_seven_predictions():
    gold, predicted = items([[1, 3], [1, 2]], ["yes", "no"])
    assert scores(gold, predicted, positive="yes") == pytest.approx([1 / 2, 1 / 4, 1 / 3])
    assert scores(gold, predicted, positive="no") == pytest.approx([2 / 5, 2 / 3, 1 / 2])


def test_a_hundred_in_a_million():
    gold, predicted = items([[999_900, 0], [100, 0]], [0, 1])
    assert accuracy(gold, predicted) == 0.9999
    assert scores(gold, predicted) == [0, 0, 0]


def test_jurafsky_and_martins_three_classes():
    classes = ["urgent", "normal", "spam"]
    predicted, gold = items([[8, 10, 1], [5, 60, 50], [3, 30, 200]], classes)
    assert [round(precision(gold, predicted, positive=c), 3) for c in classes] == [0.421, 0.522, 0.858]
    p, r, f = scores(gold, predicted, average="macro")
    assert (round(p, 3), round(f, 4), round(2 * p * r / (p + r), 4)) == (0.600, 0.6139, 0.6159)
    assert scores(gold, predicted, average="micro") == pytest.approx([268 / 367] * 3)


@pytest.mark.parametrize(("no", "yes"), [("negative", "positive"), (0, 1), (False, True), (0.0, 1.0)])
@pytest.mark.parametrize("form", [list, iter, np.array, lambda labels: pd.Series(labels, index=[2, 0, 1])])
def test_an_obvious_positive_class_need_not_be_named(no, yes, form):
    assert recall(form([yes, yes, no]), form([yes, no, no])) == 0.5
    assert recall(form([no] * 3), form([no] * 3)) == 0


def test_given_classes_set_the_order_and_count_in_the_macro_average():
    gold, predicted, classes = list("aab"), list("abb"), list("cba")
    table = metrics.confusion_matrix(gold, predicted, classes=classes)
    assert (table.index.name, table.columns.name) == ("gold", "predicted")
    assert table.to_numpy().tolist() == [[0, 0, 0], [0, 1, 0], [0, 1, 1]]
    assert precision(gold, predicted, positive="c", classes=classes) == 0
    assert recall(gold, predicted, average="macro", classes=classes) == 0.5


@pytest.mark.parametrize(
    "metric",
    [
        accuracy,
        partial(accuracy),
        partial(precision, positive="b"),
        partial(recall, positive="c", classes=list("dcba")),
        partial(recall, average="macro"),
        partial(precision, average="micro"),
        partial(f_measure, average="macro", classes=list("cdab")),
        partial(partial(f_measure, beta=3, average="macro"), beta=0.5),
    ],
)
def test_stacks_of_counts_score_as_their_items_do(metric):
    stack = np.random.default_rng(0).multinomial(3, np.full(9, 1 / 9), (4, 10)).reshape(4, 10, 3, 3)
    stack[..., 1, 1] += 1
    assert (stack.sum(axis=-1) + stack.sum(axis=-2) == 0).any(), "some matrices should lack a class"
    expected = np.array([[metric(*items(matrix, list("abc"))) for matrix in row] for row in stack])
    on_counts = matrix_scorer(scoring_of(metric), list("abc"))
    assert on_counts(stack) == pytest.approx(expected)
    assert on_counts(stack[0, 0]) == pytest.approx(expected[0, 0])


def test_the_outer_partial_wins_and_is_left_unchanged():
    inner = partial(recall, positive=0)
    inner.note = "an attribute stops Python from flattening the two"
    outer = partial(inner, positive=1)
    assert matrix_scorer(scoring_of(outer), [0, 1])(np.array([[1, 0], [3, 1]])) == 0.25
    assert (inner.keywords, outer.keywords) == ({"positive": 0}, {"positive": 1})


@pytest.mark.parametrize(
    "metric", [oracle.accuracy_score, lambda g, p: accuracy(g, p), partial(accuracy, [1]), partial(recall, beta=2)]
)
def test_other_callables_have_no_form_on_counts(metric):
    assert scoring_of(metric) is None


@pytest.mark.parametrize(
    ("metric", "gold", "predicted", "message"),
    [
        (accuracy, [1, 0], [1], "gold has 2 labels but predicted has 1"),
        (accuracy, [], [], "empty"),
        (accuracy, "ab", "ab", "not a single string"),
        (accuracy, ["1"], [1], "strings in both"),
        (accuracy, [1, 0], [0.9, 0.2], "probabilities, not labels"),
        (accuracy, [1, None], [1, 0], "none missing"),
        (precision, ["a"], ["b"], "positive='b'"),
        (partial(precision, positive="B"), ["a"], ["b"], "not among the labels"),
        (partial(precision, positive=1), ["a"], ["a"], "not among the labels"),
        (partial(precision, positive=["a"]), ["a"], ["b"], "single label"),
        (partial(recall, positive=1, average="macro"), [0], [1], "not both"),
        (partial(recall, average="weighted"), [0], [1], '"macro" or "micro"'),
        (partial(f_measure, beta=-1), [0], [1], "beta must be"),
        (partial(metrics.report, classes=[0]), [0], [1], r"Add \[1\]"),
        (partial(metrics.report, classes=[0, 1, 1]), [0], [1], "each class once"),
        (metrics.precision_recall_curve, [0, 1], [0.5], "2 labels and there are 1 scores"),
        (metrics.precision_recall_curve, [0, 1], [0.5, np.nan], "NaN"),
        (metrics.precision_recall_curve, [0, 1], ["a", "b"], "one number for each item"),
        (metrics.precision_recall_curve, [0, 1], np.eye(2), "one column"),
    ],
)
def test_bad_input_is_explained(metric, gold, predicted, message):
    with pytest.raises((TypeError, ValueError), match=message):
        metric(gold, predicted)
