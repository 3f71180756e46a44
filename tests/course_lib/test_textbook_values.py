"""Worked examples whose values are known, beside exact fractions."""

import math
from fractions import Fraction

import pytest

from course_lib import examples
from course_lib.features import BagOfWords
from course_lib.language_models import UnigramModel
from course_lib.naive_bayes import MultinomialNB
from course_lib.text import STOP_WORDS, tokenize

SARCASTIC, SINCERE = (tokenize(" ".join(texts)) for texts in (examples.TEXTS[:2], examples.TEXTS[2:]))


def joint(texts, labels, text, **settings):
    bag = BagOfWords(**settings)
    model = MultinomialNB().fit(bag.fit_transform(texts), labels)
    return [math.exp(score) for score in model.predict_joint_log_proba(bag.transform([text]))[0]]


def exact(tokens, words):
    return math.prod(Fraction(tokens.count(word) + 1, len(tokens) + 34) for word in words) / 2


def test_the_running_example_has_its_counts():
    assert (len(SARCASTIC), len(SINCERE), len({*SARCASTIC, *SINCERE})) == (27, 21, 34)
    assert set(tokenize(examples.TEST_SENTENCE)) & STOP_WORDS == set(examples.TEST_STOP_WORDS)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (examples.TEST_CONTENT_WORDS, ["9.472e-09", "7.948e-09"]),
        (examples.TEST_CONTENT_WORDS + examples.TEST_STOP_WORDS, ["2.504e-13", "2.866e-13"]),
    ],
)
def test_add_one_scores(words, expected):
    scores = joint(examples.TEXTS, examples.LABELS, " ".join(words + examples.TEST_UNKNOWN_WORDS))
    assert [f"{score:.3e}" for score in scores] == expected
    assert scores == pytest.approx([exact(SARCASTIC, words), exact(SINCERE, words)], rel=1e-12, abs=0)


def test_the_posterior():
    sarcastic, sincere = joint(examples.TEXTS, examples.LABELS, " ".join(examples.TEST_CONTENT_WORDS))
    assert round(sarcastic / (sarcastic + sincere), 4) == 0.5437


def test_stop_words_dropped_from_training_too():
    scores = joint(examples.TEXTS, examples.LABELS, examples.TEST_SENTENCE, stop_words=examples.TEST_STOP_WORDS)
    assert [f"{score:.3e}" for score in scores] == ["1.590e-08", "1.416e-08"]


def test_unknown_words_given_a_count_of_zero():
    models = [UnigramModel(tokens, 1, SARCASTIC + SINCERE, smooth_unknown=True) for tokens in (SARCASTIC, SINCERE)]
    likelihoods = [model.sentence_probability(tokenize(examples.TEST_SENTENCE)) for model in models]
    assert [f"{likelihood:.3e}" for likelihood in likelihoods] == ["1.346e-16", "1.895e-16"]


def test_manning_raghavan_and_schuetze():
    scores = joint(["a a b", "a a c", "a d", "e f a"], list("AAAB"), "a a a e f")
    assert [f"{score:.3e}" for score in scores] == ["3.012e-04", "1.355e-04"]
