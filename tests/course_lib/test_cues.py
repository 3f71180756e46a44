"""Phrase, pattern and non-linguistic features."""

import pickle
import random
import re

import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.pipeline import make_pipeline, make_union

from course_lib.cues import CueFeatures, capital_share, unbalanced_tags
from course_lib.datasets import load
from course_lib.features import BagOfWords
from course_lib.naive_bayes import MultinomialNB
from course_lib.validation import cross_validate


def test_phrases_are_counted_as_scikit_learn_counts_ngrams():
    rng = random.Random(0)
    texts = [" ".join(rng.choices(["act", "Now", "now,", "exact"], k=rng.randint(0, 12))) for _ in range(100)]
    phrases = ["act", "act now", "now now", "now act now"]
    expected = CountVectorizer(vocabulary=phrases, ngram_range=(1, 3)).transform(texts).toarray()
    assert expected.any(axis=0).all()
    assert_array_equal(CueFeatures({phrase: phrase.upper() for phrase in phrases}).fit_transform(iter(texts)), expected)


def test_patterns_and_functions_see_the_text_as_written():
    features = CueFeatures({"shouts": re.compile(r"([A-Z])[A-Z]+"), "asks": lambda text: "?" in text}).fit([])
    assert features.transform(["WIN big NOW", "win?", ""]).tolist() == [[2, 0], [0, 1], [0, 0]]
    assert features.transform([]).shape == (0, 2)
    assert features.get_feature_names_out().tolist() == ["shouts", "asks"]


def test_beside_a_bag_of_words_in_both_kinds_of_cross_validation():
    data = load("rotten_tomatoes").sample(300)
    union = make_union(BagOfWords(), CueFeatures({"too": "too much", "dots": re.compile(r"\. \."), "length": len}))
    folds = PredefinedSplit([row % 3 for row in range(300)])
    pipeline = make_pipeline(union, MultinomialNB())
    ours = cross_validate(MultinomialNB(), data.texts, data.labels, features=union, folds=folds)
    assert_allclose(ours.scores, cross_val_score(pipeline, data.texts, data.labels, cv=folds))
    pipeline.fit(data.texts, data.labels)
    assert_array_equal(pickle.loads(pickle.dumps(pipeline)).predict(data.texts), pipeline.predict(data.texts))


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("", 0),
        ("1 < 2 and 3 > 2, <me@example.org>", 0),
        ('<P><a\nhref="x/y">go</A></p>', 0),
        ("<br><br /><img src=x><thing/>", 0),
        ("<!-- <b> --><i><!-- <u>", 1),
        ("<b>win</i>", 2),
        ("<b><b><b></b>", 2),
        ("</b><b>", 0),
    ],
)
def test_unbalanced_tags(html, expected):
    assert unbalanced_tags(html) == expected


@pytest.mark.parametrize(("text", "expected"), [("", 0), ("123!", 0), ("ÉTÉ!", 1), ("Да, ok", 0.25)])
def test_capital_share(text, expected):
    assert capital_share(text) == expected


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: CueFeatures({}).fit([]), "at least one"),
        (lambda: CueFeatures(["act now"]).fit([]), "must be a dict"),
        (lambda: CueFeatures({"x": 3}).fit([]), "a phrase, a compiled pattern or a function"),
        (lambda: CueFeatures({"x": "!!"}).fit([]), "re.compile"),
        (lambda: CueFeatures({"x": r"\d+"}).fit([]), "re.compile"),
        (lambda: CueFeatures({"x": str.split}).fit_transform(["a"]), "finite number"),
        (lambda: CueFeatures({"x": float}).fit_transform(["1", "nan"]), "position 1"),
        (lambda: CueFeatures({"x": len}).fit_transform("one text"), "not a single string"),
        (lambda: CueFeatures({"x": len}).transform(["a"]), "not fitted"),
        (lambda: capital_share(["A"]), "one string"),
        (lambda: unbalanced_tags(None), "one string"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()
