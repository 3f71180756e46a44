import itertools
import json
import math
from collections import Counter, defaultdict
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from course_lib.checking.compare import Tolerance, difference
from course_lib.checking.plain import Opaque, decode_answer, decode_argument, encode_answer, encode_argument
from course_lib.text import tokenize


def received(value):
    return decode_answer(json.loads(json.dumps(encode_answer(value), allow_nan=False)))


class Agreeable:
    def __eq__(self, other):
        return True


class AgreeableFloat(float):
    __eq__ = Agreeable.__eq__


class AgreeableString(str):
    __eq__ = Agreeable.__eq__


@pytest.mark.parametrize(
    ("expected", "answer"),
    [
        (0.25, Fraction(1, 4)),
        (0.25, Decimal("0.25")),
        (0.25, np.float32(0.25)),
        (0.25, np.array(0.25)),
        (0.6, 0.1 + 0.2 + 0.3),
        (3, np.int64(3)),
        (3, 3.0),
        (True, np.True_),
        ("a", np.str_("a")),
        (-math.inf, -np.inf),
        ([1, 2], (1, 2)),
        ([1, 2], np.array([1, 2])),
        ([1, 2], pd.Series([1, 2])),
        ([0, 1], range(2)),
        ([[1, 0]], sparse.csr_array([[1, 0]])),
        ({"a", "b"}, ["b", "a"]),
        ({"a", "b"}, {"a": 1, "b": 1}.keys()),
        ({"a": 2}, Counter(a=2, b=0)),
        ({"a": 2, "b": 0}, defaultdict(int, a=2)),
        ({"a": 0.5}, pd.Series({"a": 0.5})),
        ({("a", "b"): 1, "$float": 2}, {"$float": 2, ("a", "b"): 1}),
    ],
)
def test_any_reasonable_form_is_accepted(expected, answer):
    assert difference(expected, received(answer), Tolerance()) is None


@pytest.mark.parametrize(
    ("expected", "answer"),
    [
        (9e-9, 0),
        (1 / 3, 0.3333),
        (0.5, math.nan),
        (10**9, 10**9 + 1),
        (0.5, 10**400),
        (0.5, "0.5"),
        (0.5, Agreeable()),
        (0.5, AgreeableFloat(1)),
        ("a", AgreeableString("b")),
        (["a", "b"], "ab"),
        (["a", "b"], {"a", "b"}),
        ([1, 2], np.array([[1], [2]])),
        ({"a"}, ["a", "a"]),
        ({"a": 0.5, "b": 0.0}, {"a": 0.5}),
        ({"a": 1}, {"a": 1, "b": 1}),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_different_answer_is_not(expected, answer):
    assert difference(expected, received(answer), Tolerance()) is not None


def test_endless_and_circular_answers_are_cut_off():
    circle = []
    circle.append(circle)
    assert isinstance(received(itertools.count()), Opaque)
    assert isinstance(received(circle), Opaque)


def test_arguments_keep_their_types():
    plain = [Counter(a=1), {"b"}, (1, Fraction(1, 3)), {1: -math.inf}, tokenize]
    array, rng = np.zeros((0, 3), dtype=int), np.random.default_rng(7)
    *copy, array_copy, rng_copy = decode_argument(json.loads(json.dumps(encode_argument([*plain, array, rng]))))
    assert copy == plain and list(map(type, copy)) == list(map(type, plain))
    assert (array_copy.shape, array_copy.dtype) == (array.shape, array.dtype)
    assert rng_copy.random() == rng.random()


def test_an_answer_cannot_name_a_function():
    assert decode_answer({"$helper": "course_lib.text:tokenize"}) == {"$helper": "course_lib.text:tokenize"}


def test_a_count_that_should_be_zero_is_said_to_be_so():
    assert difference({"a": 0}, {"a": 1}, Tolerance()).text == "result['a'] should be 0, not 1."
