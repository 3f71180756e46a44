"""The pairing properties accept only the expected value, and mention the pairs only where they may be the cause."""

import math

import pytest

from course_lib.checking.compare import Tolerance
from course_lib.checking.properties.pairing import paired_gaps, swapped_within_pairs


def gaps_flaw(received):
    return paired_gaps({"gold": list("xxyy")}, [0.75, -0.25], received, Tolerance())


def p_flaw(received):
    return swapped_within_pairs({"swaps": [[True], [False], [True]]}, 0.5, received, Tolerance())


def test_right_answers_pass():
    assert gaps_flaw((0.75, -0.25)) is None
    assert p_flaw(0.5) is None


def test_possible_but_wrong_values_point_to_the_pairs():
    assert "two systems apart" in gaps_flaw([0.75, 0.0]).text
    assert "k = 2, but here k = 1" in p_flaw(0.75).text
    assert "pooled" in p_flaw(0.75).text


@pytest.mark.parametrize("received", [None, "ab", {}, [], [3, -1], ["a", None], 1 / 3, math.nan, math.inf, 10**400])
def test_other_values_fail_without_a_word_of_pairs(received):
    assert "pairs" not in gaps_flaw(received).text
    assert "pairs" not in p_flaw(received).text
