import itertools
import tracemalloc
from fractions import Fraction
from functools import partial
from math import comb

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import f1_score

from course_lib._fast.resampling import CellCounts, fast_resampler
from course_lib.metrics import accuracy, f_measure, precision, recall
from course_lib.significance import approximate_randomization, confidence_interval, paired_bootstrap, unpaired_bootstrap

MACRO_F1 = partial(f_measure, average="macro")


def own_accuracy(gold, predicted):
    return np.mean(gold == predicted)


def outcomes(only_a, only_b, both, neither):
    a = [1] * only_a + [0] * only_b + [1] * both + [0] * neither
    b = [0] * only_a + [1] * only_b + [1] * both + [0] * neither
    return [1] * len(a), a, b


def systems(n, k, seed=0, skills=(0.65, 0.6)):
    rng = np.random.default_rng(seed)
    gold = rng.integers(k, size=n)
    return gold, *(np.where(rng.random(n) < skill, gold, rng.integers(k, size=n)) for skill in skills)


def exact_gaps(only_a, only_b, n):
    """Each way that a resample can fall, as A's lead in items with its probability."""
    for i in range(n + 1):
        for j in range(n + 1 - i):
            ways = comb(n, i) * comb(n - i, j) * only_a**i * only_b**j * (n - only_a - only_b) ** (n - i - j)
            yield i - j, Fraction(ways, n**n)


def near(p, draws):
    return pytest.approx(float(p), abs=4 * float(p * (1 - p) / draws) ** 0.5 + 2 / draws)


@pytest.mark.parametrize(("metric", "draws"), [(accuracy, 100_000), (own_accuracy, 2_000)])
@pytest.mark.parametrize("cells", [(4, 2, 3, 1), (4, 2, 4, 0), (1, 0, 5, 1), (2, 2, 1, 1), (1, 3, 2, 0)])
def test_p_values_and_wins_follow_the_exact_distribution(cells, metric, draws):
    lead, gaps = cells[0] - cells[1], list(exact_gaps(*cells[:2], sum(cells)))
    result = paired_bootstrap(*outcomes(*cells), metric, draws)
    assert result.delta == pytest.approx(lead / sum(cells))
    assert result.p_value == near(sum(p for gap, p in gaps if gap >= 2 * lead), draws)
    assert result.win_share == near(sum(p for gap, p in gaps if gap > 0), draws)
    strict = paired_bootstrap(*outcomes(*cells), metric, draws, strict=True)
    assert strict.p_value == near(sum(p for gap, p in gaps if gap > 2 * lead), draws)
    sign_test = stats.binomtest(cells[0], cells[0] + cells[1], alternative="greater").pvalue
    assert approximate_randomization(*outcomes(*cells), metric, draws).p_value == near(sign_test, draws)


@pytest.mark.parametrize(("strict", "p"), [(False, 0.268), (True, 0.146)])
def test_the_ten_item_example(strict, p):
    result = paired_bootstrap(*outcomes(4, 2, 3, 1), resamples=500_000, strict=strict)
    assert result.p_value == pytest.approx(p, abs=0.002)


def test_the_unpaired_test_follows_two_binomials():
    pairs = itertools.product(range(11), range(6))
    exact = sum(stats.binom.pmf(i, 10, 0.8) * stats.binom.pmf(j, 5, 0.6) for i, j in pairs if i - 2 * j >= 4)
    result = unpaired_bootstrap([1] * 10, [1] * 8 + [0] * 2, [1] * 5, [1, 1, 1, 0, 0], resamples=100_000)
    assert result.p_value == near(exact, 100_000)


def test_the_interval_of_accuracy_follows_the_binomial():
    result = confidence_interval([1] * 200, [1] * 150 + [0] * 50, resamples=50_000, level=0.9)
    assert result.interval == pytest.approx(stats.binom.ppf([0.05, 0.95], 200, 0.75) / 200, abs=0.0051)


@pytest.mark.parametrize("test", [paired_bootstrap, approximate_randomization])
@pytest.mark.parametrize(
    "metric", [MACRO_F1, partial(precision, average="macro"), partial(recall, average="micro"), accuracy]
)
def test_both_paths_agree_even_when_resamples_lack_a_class(test, metric):
    gold, a, b = list("xxxyyz"), list("xxyyyz"), list("xwxyzx")  # only B ever predicts w
    fast, general = test(gold, a, b, metric, 20_000), test(gold, a, b, lambda g, p: metric(g, p), 500)
    assert fast.delta == general.delta
    assert stats.ks_2samp(fast.deltas.round(9), general.deltas.round(9)).pvalue > 0.001


def test_library_metrics_are_drawn_as_counts():
    gold, a, _ = systems(20, 2)
    for metric in (accuracy, MACRO_F1, partial(f_measure, positive=1, beta=2)):
        assert type(fast_resampler(metric, gold, [a])) is CellCounts


def test_scipy_agrees():
    gold, a, b = systems(300, 3)

    def macro_f1(gold, predicted):
        counts = [((gold == c) & (predicted == c), (gold == c) * 1 + (predicted == c)) for c in range(3)]
        return np.mean([2 * hits.sum(-1) / total.sum(-1) for hits, total in counts], axis=0)

    def gap(a, b, gold=gold, axis=-1):
        return macro_f1(gold, a) - macro_f1(gold, b)

    options = dict(n_resamples=4_000, vectorized=True, random_state=0)
    ours = paired_bootstrap(gold, a, b, MACRO_F1)
    theirs = stats.bootstrap((a, b, gold), gap, paired=True, method="percentile", **options)
    assert ours.delta == pytest.approx(f1_score(gold, a, average="macro") - f1_score(gold, b, average="macro"))
    assert ours.interval == pytest.approx(tuple(theirs.confidence_interval), abs=0.006)
    assert ours.p_value == pytest.approx(np.mean(theirs.bootstrap_distribution >= 2 * ours.delta), abs=0.03)
    swaps = stats.permutation_test((a, b), gap, permutation_type="samples", alternative="greater", **options)
    assert approximate_randomization(gold, a, b, MACRO_F1).p_value == pytest.approx(swaps.pvalue, abs=0.03)


@pytest.mark.parametrize(
    "test", [paired_bootstrap, approximate_randomization, lambda g, a, b, **k: unpaired_bootstrap(g, a, g, b, **k)]
)
def test_equally_good_systems_raise_about_one_false_alarm_in_twenty(test):
    rng, gold = np.random.default_rng(0), np.ones(500, dtype=int)
    p_values = [test(gold, *(rng.random((2, 500)) < 0.8) * 1, resamples=400, seed=rng).p_value for _ in range(600)]
    assert 0.025 <= np.mean(np.array(p_values) <= 0.05) <= 0.075


@pytest.mark.parametrize("metric", [accuracy, MACRO_F1, own_accuracy])
@pytest.mark.parametrize("n", [1, 7, 200])
def test_identical_systems_are_never_told_apart(metric, n):
    gold, a, _ = systems(n, 3)
    result = paired_bootstrap(gold, a, a, metric, 200)
    assert (result.delta, result.p_value, result.interval, result.win_share) == (0, 1, (0, 0), 0)
    assert approximate_randomization(gold, a, a, metric, 200).p_value == 1
    assert unpaired_bootstrap(gold, a, gold, a, metric, 200).p_value > 0.35


def test_randomization_never_gives_zero():
    assert approximate_randomization(*outcomes(60, 0, 0, 0), resamples=99).p_value == 0.01


@pytest.mark.parametrize("test", [paired_bootstrap, approximate_randomization])
@pytest.mark.parametrize("wrap", [lambda c: [{"x", label} for label in c], lambda c: np.eye(2)[c]])
def test_items_may_have_several_labels(test, wrap):
    def exact_match(gold, predicted):
        return np.mean([np.all(g == p) for g, p in zip(gold, predicted)])

    columns = outcomes(4, 2, 3, 1)
    assert test(*map(wrap, columns), exact_match, 100) == test(*columns, own_accuracy, 100)


def test_a_seed_fixes_the_result_whatever_holds_the_labels():
    gold, a, b = systems(100, 3)
    result = paired_bootstrap(gold, a, b, seed=3)
    assert result == paired_bootstrap(list(gold), iter(a), tuple(b), seed=np.random.default_rng(3))
    assert result != paired_bootstrap(gold, a, b, seed=4)


@pytest.mark.parametrize("test", [paired_bootstrap, approximate_randomization])
def test_seventy_classes_need_little_memory(test):
    tracemalloc.start()
    result = test(*systems(5_000, 70), MACRO_F1, 1_500)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(result.deltas) == 1_500
    assert peak < 40e6  # all at once, one system's confusion matrices would take 59 MB


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (dict(b=[1]), "gold has 2 items but b has 1"),
        (dict(gold=[], a=[], b=[]), "gold is empty"),
        (dict(a="ab"), "a must be a list"),
        (dict(a={0, 1}), "in the order"),
        (dict(b=[1, None]), "position 1"),
        (dict(b=["0", "1"]), "strings"),
        (dict(resamples=0), "resamples must be"),
        (dict(seed=None), "seed must be"),
        (dict(level=95), "such as 0.95"),
        (dict(metric="accuracy"), "must be a function"),
        (dict(metric=lambda g, p: float("nan")), "one finite number"),
        (dict(metric=lambda g, p: [1, 2]), "one finite number"),
        (dict(metric=lambda g, p: 1 / int(sum(g))), "failed on a resample"),
    ],
)
def test_bad_input_is_explained(change, message):
    with pytest.raises((TypeError, ValueError), match=message):
        paired_bootstrap(**dict(gold=[0, 1], a=[0, 1], b=[1, 1]) | change)
