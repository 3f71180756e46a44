import itertools
import math
from fractions import Fraction

import pytest

from course_lib.language_models import InterpolatedModel, SpellingModel, UniformModel, UnigramModel

TOKENS = ["ab", "ab", "b", "aab"]


@pytest.mark.parametrize("alpha", [0, Fraction(1, 2), 1])
def test_add_alpha_beside_fractions(alpha):
    vocabulary = ["ab", "b", "aab", "unseen"]
    model = UnigramModel(TOKENS, alpha, vocabulary)
    exact = [Fraction(TOKENS.count(word) + alpha) / (4 + 4 * alpha) for word in vocabulary]
    assert [model.probability(word) for word in vocabulary] == pytest.approx(exact)
    assert model.sentence_probability(["ab", "b", "ab"]) == pytest.approx(exact[0] ** 2 * exact[1])
    assert (model.probability("unknown"), model.sentence_probability([])) == (0, 1)


def test_interpolation_is_a_distribution():
    model = InterpolatedModel(UnigramModel(TOKENS), UniformModel(10), 0.2)
    assert model.probability("ab") == pytest.approx(0.8 * 0.5 + 0.2 / 10)
    assert sum(map(model.probability, [*set(TOKENS), *"1234567"])) == pytest.approx(1)


@pytest.mark.parametrize("length", [1, 2, 5])
def test_spellings_of_one_length_share_that_lengths_probability(length):
    model = SpellingModel(TOKENS)  # 3 distinct words of 6 characters: it stops with (3 + 1) / (6 + 2)
    total = math.fsum(model.probability("".join(word)) for word in itertools.product("ab", repeat=length))
    assert total == pytest.approx(0.5**length * (6 / 7) ** length, rel=1e-5)  # 1/7 is kept for other characters


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: UnigramModel([]), "nothing to count"),
        (lambda: UnigramModel("a b"), "not a single string"),
        (lambda: UnigramModel(TOKENS, alpha=-1), "alpha must be"),
        (lambda: UnigramModel(TOKENS).sentence_probability("a b"), "not a single string"),
        (lambda: SpellingModel([]), "no words"),
        (lambda: InterpolatedModel(UnigramModel(TOKENS), UniformModel(2)), "at least 3"),
        (lambda: InterpolatedModel(UnigramModel(TOKENS), UniformModel(9), 1.5), "from 0 to 1"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()
