"""Sets of labels in the metrics, the significance tests and the splits."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as oracle

from course_lib import metrics, significance
from course_lib.validation import stratified_folds, train_dev_test_split

NAMES = np.array(list("abcde"))


def tables(seed, count, items=30):
    return np.random.default_rng(seed).random((count, items, 5)) < [0.6, 0.3, 0.2, 0.05, 0]


def sets(table, kind=set):
    return [kind(NAMES[row].tolist()[::-1]) for row in table]


@pytest.mark.parametrize("seed, kind", list(enumerate([set, frozenset, tuple, list])))
@pytest.mark.parametrize("ours, theirs", [("macro", "macro"), ("micro", "micro"), ("items", "samples")])
def test_averages_agree_with_scikit_learn(seed, kind, ours, theirs):
    gold, predicted = tables(seed, 2)
    expected = oracle.precision_recall_fscore_support(gold, predicted, beta=2, average=theirs, zero_division=0)[:3]
    measures = metrics.precision, metrics.recall, partial(metrics.f_measure, beta=2)
    found = [m(iter(sets(gold, kind)), pd.Series(sets(predicted)), average=ours, classes=NAMES) for m in measures]
    assert found == pytest.approx(expected)


def test_accuracy_single_labels_and_the_report_agree_with_scikit_learn():
    gold, predicted = tables(0, 2, items=200)
    pair = sets(gold, tuple), sets(predicted, list)
    assert metrics.accuracy(*pair) == oracle.accuracy_score(gold, predicted)
    assert metrics.recall(*pair, positive="b") == pytest.approx(oracle.recall_score(gold[:, 1], predicted[:, 1]))
    expected = oracle.precision_recall_fscore_support(gold[:, :4], predicted[:, :4], zero_division=0)
    assert metrics.report(*pair).to_numpy()[:4] == pytest.approx(np.transpose(expected))


def test_empty_sets_match_exactly_but_find_nothing():
    empty = [set(), ()]
    assert metrics.accuracy(empty, empty) == 1
    assert [metrics.f_measure(empty, empty, average=a) for a in ("macro", "micro", "items")] == [0, 0, 0]
    assert metrics.f_measure(empty, empty, positive="a") == 0


@pytest.mark.parametrize(
    "gold, predicted, options, message",
    [
        ([{"a"}], ["a"], {}, "predicted has one label each"),
        ([{"a"}, "ab"], [{"a"}, {"a"}], {}, "at position 1"),
        ([{"a"}], [{"a"}, {"a"}], {}, "1 items but predicted has 2"),
        ([{"a"}], [{1}], {}, "mix strings and numbers"),
        ([{"a", None}], [{"a"}], {}, "none missing"),
        ([[1, 0], [0, 1]], [[0, 1], [1, 0]], {}, "rows of 0s and 1s"),
        ([{1}], [[0.2, 0.8]], {}, "scores or probabilities"),
        ([{"a"}], [{"b"}], dict(classes=["a"]), r"Add \['b'\]"),
        ([{1}], [{1}], dict(average=None), "give average="),
        ([{"a"}], [{"a"}], dict(average="items", positive="a"), "not both"),
        ([{"a"}], [{"a"}], dict(average="samples"), '"items"'),
    ],
)
def test_bad_input_is_explained(gold, predicted, options, message):
    with pytest.raises(ValueError, match=message):
        metrics.f_measure(gold, predicted, **{"average": "micro"} | options)


def test_there_is_no_confusion_matrix():
    with pytest.raises(ValueError, match="use report"):
        metrics.confusion_matrix([{"a"}], [{"a"}])


@pytest.mark.parametrize("test", [significance.paired_bootstrap, significance.approximate_randomization])
@pytest.mark.parametrize(
    "metric",
    [
        metrics.accuracy,
        partial(metrics.f_measure, average="macro"),
        partial(metrics.f_measure, average="macro", classes=list("edcba")),
        partial(metrics.precision, average="micro"),
        partial(metrics.f_measure, average="items", beta=2),
        partial(metrics.recall, positive="b"),
    ],
)
def test_resampling_gives_what_calling_the_metric_would(test, metric):
    columns = [sets(table, tuple) for table in tables(1, 3)]
    slow = test(*columns, lambda gold, predicted: metric(gold, predicted), 30)
    assert test(*columns, metric, 30).deltas == pytest.approx(slow.deltas)


def test_tuples_of_one_length_are_not_taken_for_a_table():
    estimate = significance.confidence_interval([("a", "b")] * 4, [("b", "a")] * 4, resamples=10)
    assert estimate.interval == (1, 1)


def test_folds_and_splits_take_sets():
    labels = [{"a", "b"}, ("b", "a"), ["a"], {"a"}, (), []]
    assert [(fold // 2).tolist() for fold in stratified_folds(labels, 2)] == [[0, 1, 2]] * 2
    split = train_dev_test_split(labels, dev=1 / 6, test=1 / 3)
    assert list(map(len, split)) == [3, 1, 2] and sorted(np.concatenate(split)) == list(range(6))
