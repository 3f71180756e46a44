"""Character n-grams, against scikit-learn's."""

import random
from functools import partial

import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.pipeline import make_pipeline

from course_lib.datasets import load
from course_lib.features import BagOfWords
from course_lib.naive_bayes import MultinomialNB
from course_lib.text import character_ngrams
from course_lib.validation import cross_validate


@pytest.mark.parametrize(("shortest", "longest"), [(1, 1), (1, 3), (2, 5), (4, 4)])
def test_agrees_with_scikit_learn_on_padded_texts(shortest, longest):
    rng = random.Random(0)
    texts = ["x" + "".join(rng.choices("aBéЖ日,  ", k=rng.randint(0, 12))) for _ in range(60)]
    ours = BagOfWords(tokenizer=partial(character_ngrams, shortest=shortest, longest=longest))
    theirs = CountVectorizer(analyzer="char", ngram_range=(shortest, longest))
    assert_array_equal(ours.fit_transform(texts).toarray(), theirs.fit_transform(f" {t} " for t in texts).toarray())
    assert_array_equal(ours.get_feature_names_out(), theirs.get_feature_names_out())


def test_real_data_in_both_kinds_of_cross_validation():
    data, bag = load("rotten_tomatoes").sample(150), BagOfWords(tokenizer=character_ngrams)
    folds = PredefinedSplit([row % 3 for row in range(150)])
    ours = cross_validate(MultinomialNB(), data.texts, data.labels, features=bag, folds=folds)
    assert_allclose(
        ours.scores, cross_val_score(make_pipeline(bag, MultinomialNB()), data.texts, data.labels, cv=folds)
    )


def test_spacing_and_encoding_make_no_difference():
    assert character_ngrams("\tCafe\u0301\n\nnoir") == character_ngrams("café noir")
    assert character_ngrams(" \n") == character_ngrams("a", 4, 10**9) == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [((["a"],), "one string"), (("a", 0), "shortest"), (("a", 3, 2), "longest"), (("a", 1.5), "whole number")],
)
def test_bad_input(arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        character_ngrams(*arguments)
