import random
import re

import pytest

from course_lib.features import BagOfWords
from course_lib.text import mark_negation, tokenize, tokenize_with_negation


@pytest.mark.parametrize(
    ("tokens", "marked"),
    [
        ("didn't like this film , but i stayed", "didn't NOT_like NOT_this NOT_film , but i stayed"),
        ("no plot . never dull ! not bad", "no NOT_plot . never NOT_dull ! not NOT_bad"),
        ("i know a note on nothing nevertheless ok", "i know a note on nothing nevertheless ok"),
        ("It does n't work ... Sad", "It does n't NOT_work ... Sad"),
        ("NEVER Again -- Don’t go", "NEVER NOT_Again -- Don’t NOT_go"),
        ("not now not ever", "not NOT_now not NOT_ever"),
        ("not 10 well-made cafés it's said", "not NOT_10 NOT_well-made NOT_cafés NOT_it's NOT_said"),
        ("no , good", "no , good"),
        ("", ""),
    ],
)
def test_marks_from_a_negator_to_punctuation(tokens, marked):
    assert mark_negation(iter(tokens.split())) == marked.split()


def test_agrees_with_marking_clause_by_clause():
    rng = random.Random(0)
    negators = ["not", "no", "never", "isn't", "n't"]
    for _ in range(300):
        text = " ".join(rng.choices([*negators, "know", "note", "fun", "it's", "हिंदी", ",", "!", "'"], k=12))
        expected = []
        for words in map(str.split, re.split(r"[,!]|(?<!\w)'", text)):
            for i, word in enumerate(words):
                expected.append("NOT_" + word if word not in negators and set(words[:i]) & set(negators) else word)
        assert tokenize_with_negation(text) == expected
        assert [token.removeprefix("NOT_") for token in expected] == tokenize(text)


def test_as_the_tokenizer_of_a_bag():
    bag = BagOfWords(tokenizer=tokenize_with_negation).fit(["Not fun. Fun!", "It is n't dull"])
    assert list(bag.vocabulary_) == ["NOT_dull", "NOT_fun", "fun", "is", "it", "n't", "not"]


def test_bad_input():
    with pytest.raises(TypeError, match="use tokenize_with_negation"):
        BagOfWords(tokenizer=mark_negation).fit(["not fun"])
    with pytest.raises(TypeError, match="position 1 is None"):
        mark_negation(["not", None])
