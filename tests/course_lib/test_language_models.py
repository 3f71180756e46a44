import math
import sys
from fractions import Fraction
from itertools import product

import pytest

from course_lib.language_models import InterpolatedModel, SpellingModel, UniformModel, UnigramModel

TOKENS = ["a", "a", "a", "ab"]


def close(value):
    return pytest.approx(float(value), rel=1e-12, abs=0)


@pytest.mark.parametrize("alpha", [0, Fraction(1, 2), 1])
def test_add_alpha(alpha):
    model = UnigramModel(iter([*TOKENS, "outside"]), alpha, vocabulary={"a": 0, "ab": 1, "c": 2})
    for word, count in {"a": 3, "ab": 1, "c": 0}.items():
        assert model.probability(word) == close(Fraction(count + alpha, 4 + 3 * alpha))
    assert model.log_probability("outside") == -math.inf


def test_sentences():
    model = UnigramModel(TOKENS)
    assert model.sentence_probability(["a", "ab", "a"]) == close(Fraction(9, 64))
    assert (model.sentence_probability([]), model.sentence_probability(["a", "new"])) == (1, 0)
    assert model.sentence_log_probability(["ab"] * 5000) == close(-5000 * math.log(4))


@pytest.mark.parametrize("weight", [0, Fraction(1, 20), 1])
def test_interpolation_sums_to_one_over_the_assumed_vocabulary(weight):
    model = InterpolatedModel(UnigramModel(TOKENS), UniformModel(10), weight)
    assert model.probability("a") == close((1 - weight) * Fraction(3, 4) + Fraction(weight, 10))
    assert sum(map(model.probability, ["a", "ab", *"stuvwxyz"])) == close(1)


@pytest.mark.parametrize("length", [1, 2, 3, 4])
def test_spelling_shares_a_geometric_series_among_the_strings_of_each_length(length):
    model, stop = SpellingModel(TOKENS), Fraction(3, 5)
    unseen = sys.maxunicode + 1 - 2  # "?" stands for each of these characters
    words = map("".join, product("ab?", repeat=length))
    assert sum(model.probability(w) * unseen ** w.count("?") for w in words) == close(stop * (1 - stop) ** (length - 1))
    assert model.probability("") == 0


def test_spelling_gives_long_unknown_words_a_finite_score():
    model = InterpolatedModel(UnigramModel(TOKENS), SpellingModel(TOKENS))
    assert -math.inf < model.log_probability("ж" * 500) < model.log_probability("ba") < model.log_probability("ab")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: UnigramModel([]), "nothing to count"),
        (lambda: UnigramModel("a text"), "tokenize"),
        (lambda: UnigramModel(["a", None]), "position 1"),
        (lambda: UnigramModel(TOKENS, alpha=math.nan), "alpha must"),
        (lambda: UnigramModel(TOKENS).probability(["a"]), "sentence_probability"),
        (lambda: UnigramModel(TOKENS).sentence_probability("a ab"), "tokenize"),
        (lambda: UniformModel(0), "vocabulary_size must"),
        (lambda: SpellingModel([""]), "no words"),
        (lambda: InterpolatedModel(UnigramModel(TOKENS), 1000), "two language models"),
        (lambda: InterpolatedModel(UnigramModel(TOKENS), UniformModel(1)), "at least 2"),
        (lambda: InterpolatedModel(UnigramModel(TOKENS), UniformModel(9), 1.5), "from 0 to 1"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()
