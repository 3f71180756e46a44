import numpy as np
import pytest

from course_lib.checking.compare import Tolerance
from course_lib.checking.properties.resampling import drawn_with_replacement


def rule(received, n=5, times=300):
    flaw = drawn_with_replacement(dict(n=n, times=times), None, received, Tolerance())
    return flaw and flaw.rule


@pytest.mark.parametrize(("n", "times"), [(1, 1), (1, 50), (2, 2), (3, 4), (5, 300), (8, 300)])
def test_fair_draws_pass(n, times):
    rng = np.random.default_rng(0)
    assert all(rule(rng.integers(n, size=(times, n)).tolist(), n, times) is None for _ in range(100))


@pytest.mark.parametrize(
    ("draw", "broken"),
    [
        (lambda rng: [rng.permutation(5) for _ in range(300)], "too few repeats"),
        (lambda rng: [[rng.integers(5)] * 5 for _ in range(300)], "too many repeats"),
        (lambda rng: [rng.integers(5, size=5)] * 300, "all alike"),
        (lambda rng: rng.integers(4, size=(300, 5)), "uneven"),
        (lambda rng: rng.integers(6, size=(300, 5)), "range"),
        (lambda rng: rng.integers(5, size=(300, 4)), "size"),
        (lambda rng: rng.integers(5, size=(5, 300)), "number of resamples"),
    ],
)
def test_each_wrong_draw_breaks_its_rule_on_every_seed(draw, broken):
    assert {rule(np.array(draw(np.random.default_rng(seed))).tolist()) for seed in range(20)} == {broken}


@pytest.mark.parametrize("received", [None, 3, "ab", {}, [], [0, 1], [[0, None]], [[0, [1]]], [[0.0, 1.0]], [{0, 1}]])
def test_any_other_value_is_a_flaw(received):
    assert rule(received, n=2, times=1)
