"""Every fair split or set of folds passes, and each broken rule is named."""

import itertools
import random

import pytest
from sklearn.model_selection import StratifiedKFold

from course_lib.checking.compare import Tolerance
from course_lib.checking.plain import Opaque
from course_lib.checking.properties.folds import even_classes, even_folds, fair_split

TEXTS, LABELS = [f"d{i}" for i in range(30)], ["no"] * 15 + ["yes"] * 15
PAIRS = list(zip(TEXTS, LABELS))
SPLIT = dict(texts=TEXTS, labels=LABELS, n_dev=8, n_test=9)
FOLDS = dict(rows=[4, 9, 2, 7], k=2)
CLASSES = dict(labels=["a", "b", "a", "c"], k=2)


def rule(accept, arguments, received):
    flaw = accept(arguments, [], received, Tolerance())
    return flaw and flaw.rule


def cut(pairs):
    return [pairs[:13], pairs[13:21], pairs[21:]]


def test_every_order_of_a_small_corpus_is_a_fair_split():
    arguments = dict(texts=TEXTS[:5], labels=LABELS[:5], n_dev=1, n_test=2)
    for pairs in itertools.permutations(PAIRS[:5]):
        assert rule(fair_split, arguments, (pairs[:2], pairs[2:3], pairs[3:])) is None


@pytest.mark.parametrize("seed", range(20))
def test_random_splits(seed):
    rng = random.Random(seed)
    pairs = rng.sample(PAIRS, 30)
    assert rule(fair_split, SPLIT, cut(pairs)) is None
    assert rule(fair_split, SPLIT, cut(list(zip(rng.sample(TEXTS, 30), LABELS)))) == "label changed"
    assert rule(fair_split, SPLIT, cut(pairs + pairs[:1])) == "repeated"
    assert rule(fair_split, SPLIT, cut(pairs[1:])) == "left out"
    assert rule(fair_split, SPLIT, [rng.sample(part, len(part)) for part in cut(PAIRS)]) == "not shuffled"


@pytest.mark.parametrize("seed", range(20))
def test_scikit_learns_stratified_folds_pass(seed):
    labels = random.Random(seed).choices("abc", k=41)
    folds = [test.tolist() for _, test in StratifiedKFold(4, shuffle=True, random_state=seed).split(labels, labels)]
    assert rule(even_classes, dict(labels=labels, k=4), folds) is None
    assert rule(even_folds, dict(rows=list(range(41)), k=4), folds) is None


@pytest.mark.parametrize(
    ("accept", "arguments", "received", "broken"),
    [
        (even_folds, FOLDS, [[4, 9], [2]], "left out"),
        (even_folds, FOLDS, [[4, 9], [9, 2, 7]], "repeated"),
        (even_folds, FOLDS, [[4], [9, 2, 7]], "uneven sizes"),
        (even_folds, FOLDS, [[0, 1], [2, 3]], "not a row"),
        (even_classes, CLASSES, [[0, 2], [1, 3]], "uneven classes"),
        (even_classes, CLASSES, [[0, 1, 3], [2]], "uneven sizes"),
    ],
)
def test_broken_rules_are_named(accept, arguments, received, broken):
    assert rule(accept, arguments, received) == broken


@pytest.mark.parametrize("junk", [None, 3, float("nan"), "ab", {}, {1}, [], [[], {}], ("d1", []), Opaque("x")])
def test_any_plain_value_is_survived(junk):
    for accept, arguments, n in [(fair_split, SPLIT, 3), (even_folds, FOLDS, 2), (even_classes, CLASSES, 2)]:
        for received in (junk, [junk] * n, [[junk]] * n):
            assert rule(accept, arguments, received) is not None
