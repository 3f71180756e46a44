import random
import re
import string
import unicodedata

import pytest

from course_lib.text import STOP_WORDS, most_frequent, tokenize


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("", []),
        (" \t\n?!", []),
        ("I saw A cat", ["i", "saw", "a", "cat"]),
        ("Don't, don’t, shouldn't've", ["don't", "don't", "shouldn't've"]),
        ("'Tis the dogs' ‘ball’ a''b", ["tis", "the", "dogs", "ball", "a", "b"]),
        ("2nd-rate snake_case 10/10", ["2nd", "rate", "snake", "case", "10", "10"]),
        ("Привет, ΚΌΣΜΕ", ["привет", "κόσμε"]),
        ("यह फ़िल्म अच्छी है।", ["यह", unicodedata.normalize("NFC", "फ़िल्म"), "अच्छी", "है"]),
        ("cafe\u0301 caf\u00e9", ["caf\u00e9", "caf\u00e9"]),
        ("\ufeffhy\u00adphen\u00a0ok \u2764\ufe0f", ["hyphen", "ok"]),
    ],
)
def test_tokens(text, tokens):
    assert tokenize(text) == tokens


def test_each_mark_is_a_token():
    assert tokenize("‘Isn’t it...’ $5", keep_punctuation=True) == ["‘", "isn't", "it", ".", ".", ".", "'", "$", "5"]


def test_both_paths_agree_with_a_regular_expression():
    rng = random.Random(0)
    word = r"[a-z0-9]+(?:'[a-z0-9]+)*"
    for _ in range(2000):
        text = "".join(rng.choices(string.printable + "'" * 20, k=20))
        assert tokenize(text) == re.findall(word, text.lower())
        assert tokenize(text + " é") == [*tokenize(text), "é"]
        assert tokenize(text, keep_punctuation=True) == re.findall(word + r"|\S", text.lower())


@pytest.mark.parametrize("text", [None, float("nan"), b"bytes", ["a list"]])
def test_tokenize_needs_a_string(text):
    with pytest.raises(TypeError, match="one string"):
        tokenize(text)


def test_stop_words_are_tokens_and_spare_negators():
    assert all(tokenize(word) == [word] for word in STOP_WORDS)
    assert not {word for word in STOP_WORDS if word in {"no", "not", "never", "nor"} or word.endswith("n't")}


def test_most_frequent_breaks_ties_in_sorted_order():
    assert most_frequent(["c b", "a z Z"], 3) == ["z", "a", "b"]
    assert most_frequent(iter([["c", "b"], ["c"]]), 9) == ["c", "b"]
    assert most_frequent([], 3) == most_frequent(["a"], 0) == []


@pytest.mark.parametrize(
    ("documents", "n", "message"), [("a b", 1, "single string"), (["a", None], 1, "document 1"), (["a"], -1, "n must")]
)
def test_most_frequent_refuses_bad_input(documents, n, message):
    with pytest.raises((TypeError, ValueError), match=message):
        most_frequent(documents, n)
