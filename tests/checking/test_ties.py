"""Answers that go wrong only on a tie or a narrow gap fail the lessons' visible checks."""

import math
from functools import partial
from itertools import accumulate

import numpy as np
import pytest

from bayescamp.course import Course
from course_lib.checking import check_file
from course_lib.checking.kinds import answer
from course_lib.checking.verdict import judge


def verdict_on(lesson, name, function):
    spec = check_file.read(Course.stock().handout(lesson).with_name(check_file.FILE_NAME))[1][name]
    return judge(spec, partial(answer, {name: function}))


def in_fractions(a, b):
    return list(accumulate((x - y) / len(a) for x, y in zip(a, b)))[-1]


def in_items(a, b):
    return (sum(a) - sum(b)) / len(a)


def randomization(real_gap, swapped_gap):
    def p_value(right_a, right_b, swaps):
        gaps = [swapped_gap(np.where(s, right_b, right_a), np.where(s, right_a, right_b)) for s in swaps]
        return (1 + sum(gap >= real_gap(right_a, right_b) for gap in gaps)) / (1 + len(swaps))

    return verdict_on("08_bootstrap", "randomization_p_value", p_value)


def test_randomization_must_not_lose_a_tie_to_rounding():
    assert randomization(in_items, in_items).status == "passed"
    assert randomization(in_fractions, in_fractions).mistake == "tie lost to rounding"
    for mixed in [(in_items, in_fractions), (in_fractions, in_items)]:
        assert "rounding" in randomization(*mixed).evidence["Look at"]


@pytest.mark.parametrize(
    ("reaches", "status"),
    [
        (lambda gap, bar: gap >= bar - 1e-9, "passed"),
        (lambda gap, bar: gap > bar or math.isclose(gap, bar), "failed"),
        (lambda gap, bar: round(gap, 3) >= round(bar, 3), "failed"),
    ],
)
def test_the_bootstraps_allowance_is_neither_relative_nor_coarse(reaches, status):
    def p_value(deltas, delta):
        return np.mean([reaches(gap, 2 * delta) for gap in deltas])

    assert verdict_on("08_bootstrap", "bootstrap_p_value", p_value).status == status


def test_a_narrow_win_is_a_win():
    verdict = verdict_on("08_bootstrap", "share_of_wins", lambda deltas: np.mean(np.round(deltas, 3) > 0))
    assert verdict.status == "failed"


@pytest.mark.parametrize(("allowance", "status"), [(1e-9, "passed"), (0, "failed")])
def test_the_table_must_not_lose_a_tie_to_rounding(allowance, status):
    def table(right, reference, resamples):
        rows, theirs = {}, np.array(right[reference])
        for name, marks in right.items():
            own, gap = np.array(marks), in_fractions(marks, theirs)
            low, high = np.percentile(own[resamples].mean(axis=1), [2.5, 97.5])
            p = np.mean([abs(in_fractions(own[at], theirs[at]) - gap) >= abs(gap) - allowance for at in resamples])
            rows[name] = dict(score=own.mean(), low=low, high=high, gap=gap, p=p)
        return rows

    assert verdict_on("11_which_model_is_better", "results_table", table).status == status
