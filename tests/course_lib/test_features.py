import pickle
import random

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer

from course_lib.features import BagOfWords
from course_lib.text import tokenize


def random_texts(seed, n, words):
    rng = random.Random(seed)
    return [" ".join(rng.choices(words, k=rng.randrange(8))) for _ in range(n)]


def assert_agrees_with_scikit_learn(train, test, tokenizer=tokenize, **settings):
    ours = BagOfWords(tokenizer, **settings)
    theirs = CountVectorizer(tokenizer=tokenizer, token_pattern=None, lowercase=False, **settings)
    for a, b in [
        (ours.fit_transform(train), theirs.fit_transform(train)),
        (ours.transform(test), theirs.transform(test)),
    ]:
        assert (a.format, a.shape, a.dtype, a.nnz) == (b.format, b.shape, b.dtype, b.nnz)
        assert (a != b).nnz == 0
    assert ours.vocabulary_ == theirs.vocabulary_
    assert list(ours.get_feature_names_out()) == list(theirs.get_feature_names_out())


@pytest.mark.parametrize("ngram_range", [(1, 1), (1, 2), (2, 2), (2, 4), (1, 9)])
@pytest.mark.parametrize("binary", [False, True])
@pytest.mark.parametrize("stop_words", [None, ["a", "zz"]])
def test_agrees_with_scikit_learn(ngram_range, binary, stop_words):
    words = ["a", "ab", "a'b", "b", "é", "9", "zz"]
    train, test = random_texts(0, 40, words), random_texts(1, 40, [*words, "new"])
    assert_agrees_with_scikit_learn(train, test, ngram_range=ngram_range, binary=binary, stop_words=stop_words)


def test_a_token_spelt_like_a_bigram_shares_its_column():
    assert_agrees_with_scikit_learn(["a b,a,b", "b,a b"], ["a,b,a b"], lambda text: text.split(","), ngram_range=(1, 2))


def test_transform_is_right_across_batches():
    assert_agrees_with_scikit_learn(["a b c"], random_texts(2, 10_001, list("abcd")), ngram_range=(1, 2))


def test_min_count_counts_occurrences_before_clipping():
    bag = BagOfWords(ngram_range=(1, 2), min_count=2, binary=True)
    assert bag.fit_transform(["a a x", "b c", "b c"]).toarray().tolist() == [[1, 0, 0, 0], [0, 1, 1, 1], [0, 1, 1, 1]]
    assert list(bag.vocabulary_) == ["a", "b", "b c", "c"]


@pytest.mark.parametrize("container", [tuple, iter, np.array, lambda texts: pd.Series(texts, index=[7, 3])])
def test_any_list_of_texts_works(container):
    bag = BagOfWords()
    assert bag.fit_transform(container(["b a b", ""])).toarray().tolist() == [[1, 2], [0, 0]]
    assert bag.transform(container(["new", "a"])).toarray().tolist() == [[0, 0], [1, 0]]


def test_transforming_nothing_gives_no_counts():
    bag = pickle.loads(pickle.dumps(BagOfWords(ngram_range=(1, 2)).fit(["a b"])))
    assert bag.transform([]).shape == (0, 3)
    assert bag.transform(["", "?"]).toarray().tolist() == [[0, 0, 0], [0, 0, 0]]


@pytest.mark.parametrize(
    ("settings", "texts", "message"),
    [
        ({}, [], "no texts"),
        ({}, ["", "!"], "vocabulary is empty"),
        ({}, "one text", "single string"),
        ({}, None, "must be a list"),
        ({}, ["a", None], "position 1"),
        ({}, pd.Series(["a", np.nan]), "position 1"),
        ({}, pd.DataFrame({"text": ["a"]}), "one column"),
        ({"min_count": 2}, ["a"], "vocabulary is empty"),
        ({"min_count": 0}, ["a"], "min_count must"),
        ({"ngram_range": (2, 1)}, ["a"], "ngram_range must"),
        ({"ngram_range": 2}, ["a"], "ngram_range must"),
        ({"stop_words": "english"}, ["a"], "STOP_WORDS"),
        ({"tokenizer": None}, ["a"], "must be a function"),
        ({"tokenizer": str.lower}, ["a"], "list of strings"),
        ({"tokenizer": lambda text: [1]}, ["a"], "list of strings"),
    ],
)
def test_bad_input_is_named(settings, texts, message):
    with pytest.raises((TypeError, ValueError), match=message):
        BagOfWords(**settings).fit(texts)


def test_transform_needs_fit():
    with pytest.raises(ValueError, match="not fitted"):
        BagOfWords().transform(["a"])
