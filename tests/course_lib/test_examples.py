"""The values that lessons 01 to 03 work out by hand, against exact fractions."""

from collections import Counter
from fractions import Fraction
from math import prod

import numpy as np
import pytest

from course_lib.examples import LABELS, TEST_CONTENT_WORDS, TEST_SENTENCE, TEST_STOP_WORDS, TEST_UNKNOWN_WORDS, TEXTS
from course_lib.features import BagOfWords
from course_lib.language_models import UnigramModel
from course_lib.naive_bayes import MultinomialNB
from course_lib.text import STOP_WORDS, tokenize

SARCASTIC, SINCERE = tokenize(" ".join(TEXTS[:2])), tokenize(" ".join(TEXTS[2:]))
CONTENT = " ".join(TEST_CONTENT_WORDS)


def classify(text, alpha=1, stop_words=None, texts=TEXTS, labels=LABELS):
    bag = BagOfWords(stop_words=stop_words)
    model = MultinomialNB(alpha).fit(bag.fit_transform(texts), labels)
    X = bag.transform([text])
    return np.exp(model.predict_joint_log_proba(X))[0], model.predict_proba(X)[0], model.predict(X)[0]


def assert_values(computed, exact, printed):
    np.testing.assert_allclose(computed, [float(value) for value in exact], rtol=1e-12)
    assert [float(f"{value:.3e}") for value in computed] == printed


def test_counts():
    assert (len(SARCASTIC), len(SINCERE), len({*SARCASTIC, *SINCERE})) == (27, 21, 34)
    words = TEST_CONTENT_WORDS + TEST_STOP_WORDS + TEST_UNKNOWN_WORDS
    assert Counter(tokenize(TEST_SENTENCE)) == Counter(words)
    assert [SARCASTIC.count(word) for word in words] == [1, 1, 1, 1, 0, 1, 2, 0, 0, 0]
    assert [SINCERE.count(word) for word in words] == [1, 1, 0, 0, 1, 0, 2, 1, 0, 0]
    assert STOP_WORDS & {*words, *SARCASTIC, *SINCERE} == set(TEST_STOP_WORDS)


def test_unsmoothed_both_classes_are_zero():
    scores, posteriors, label = classify(TEST_SENTENCE, alpha=0)
    assert (list(scores), list(posteriors), label) == ([0, 0], [0.5, 0.5], "sarcastic")


def test_content_words():
    scores, posteriors, label = classify(CONTENT)
    assert_values(scores, [Fraction(16, 2 * 61**5), Fraction(8, 2 * 55**5)], [9.472e-9, 7.948e-9])
    assert (round(posteriors[0], 4), label) == (0.5437, "sarcastic")


def test_factors_rounded_to_three_places():
    models = [UnigramModel(tokens, 1, SARCASTIC + SINCERE) for tokens in (SARCASTIC, SINCERE)]
    scores = [prod(round(model.probability(word), 3) for word in TEST_CONTENT_WORDS) / 2 for model in models]
    assert_values(
        scores, [Fraction(33**4 * 16, 2 * 1000**5), Fraction(36**3 * 18**2, 2 * 1000**5)], [9.487e-9, 7.558e-9]
    )


def test_stop_words_flip_the_decision():
    scores, _, label = classify(TEST_SENTENCE)
    assert_values(scores, [Fraction(96, 2 * 61**8), Fraction(48, 2 * 55**8)], [2.504e-13, 2.866e-13])
    assert label == "sincere"


def test_unknown_words_given_count_zero():
    models = [UnigramModel(tokens, 1, SARCASTIC + SINCERE, smooth_unknown=True) for tokens in (SARCASTIC, SINCERE)]
    likelihoods = [model.sentence_probability(tokenize(TEST_SENTENCE)) for model in models]
    assert_values(likelihoods, [Fraction(96, 61**10), Fraction(48, 55**10)], [1.346e-16, 1.895e-16])


@pytest.mark.parametrize("stop_words", [TEST_STOP_WORDS, STOP_WORDS])
def test_stop_words_dropped_from_training_too(stop_words):
    scores, _, _ = classify(TEST_SENTENCE, stop_words=stop_words)
    assert_values(scores, [Fraction(16, 2 * 55**5), Fraction(8, 2 * 49**5)], [1.590e-8, 1.416e-8])


def test_manning_raghavan_and_schutze():
    scores, _, label = classify("a a a e f", texts=["a a b", "a a c", "a d", "e f a"], labels=["A", "A", "A", "B"])
    exact = [Fraction(3, 4) * Fraction(3, 7) ** 3 / 14**2, Fraction(1, 4) * Fraction(2, 9) ** 5]
    assert_values(scores, exact, [3.012e-4, 1.355e-4])
    assert label == "A"
