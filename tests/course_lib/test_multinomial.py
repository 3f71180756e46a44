"""Texts to decisions, beside scikit-learn."""

import math
import subprocess
import sys

import numpy as np
import pytest
from sklearn import naive_bayes as theirs
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

from course_lib.datasets import load
from course_lib.features import BagOfWords
from course_lib.naive_bayes import MultinomialNB, explain, telling_words
from course_lib.text import STOP_WORDS, most_frequent, tokenize


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("I DON’T, won't", ["i", "don't", "won't"]),
        ("'tis 'so' -- a_b 4x", ["tis", "so", "a", "b", "4x"]),
        ("Cafe\u0301 CAFÉ हिन्दी Привет!", ["café", "café", "हिन्दी", "привет"]),
        (" ?! ", []),
    ],
)
def test_tokens(text, tokens):
    assert tokenize(text) == tokens
    assert tokenize(text + " é") == [*tokens, "é"]  # ASCII text takes another path
    assert [token for token in tokenize(text, keep_punctuation=True) if token[0].isalnum()] == tokens


@pytest.mark.parametrize(
    ("name", "settings", "alpha"),
    [
        ("rotten_tomatoes", {}, 1),
        ("rotten_tomatoes", {"ngram_range": (1, 2), "binary": True}, 0.3),
        ("rotten_tomatoes", {"ngram_range": (2, 3)}, 2),
        ("bbc_news", {"stop_words": sorted(STOP_WORDS)}, 0.01),
    ],
)
def test_real_data_agrees_with_scikit_learn(name, settings, alpha):
    data = load(name)
    bag, vectorizer = BagOfWords(**settings), CountVectorizer(tokenizer=tokenize, token_pattern=None, **settings)
    ours = MultinomialNB(alpha).fit(bag.fit_transform(data.train.texts), data.train.labels)
    oracle = theirs.MultinomialNB(alpha=alpha).fit(vectorizer.fit_transform(data.train.texts), data.train.labels)
    counts = bag.transform(data.test.texts)
    assert bag.vocabulary_ == vectorizer.vocabulary_
    assert (counts != vectorizer.transform(data.test.texts)).nnz == 0
    np.testing.assert_allclose(ours.predict_joint_log_proba(counts), oracle.predict_joint_log_proba(counts), rtol=1e-12)
    np.testing.assert_allclose(ours.predict_proba(counts), oracle.predict_proba(counts), atol=1e-10)
    assert ours.predict(counts).tolist() == oracle.predict(counts).tolist()


def test_a_pipeline_cross_validates_as_scikit_learns_does():
    data = load("rotten_tomatoes").sample(600)
    ours = make_pipeline(BagOfWords(), MultinomialNB())
    oracle = make_pipeline(CountVectorizer(analyzer=tokenize), theirs.MultinomialNB())
    np.testing.assert_allclose(*(cross_val_score(model, data.texts, data.labels) for model in (ours, oracle)))


def test_the_model_is_linear_and_explains_itself():
    bag = BagOfWords()
    model = MultinomialNB().fit(bag.fit_transform(["dull dull film", "fun film", "fun cast"]), ["bad", "good", "good"])
    counts = bag.transform(["fun fun dull zebra"])
    log_odds = np.diff(model.predict_joint_log_proba(counts)).item()
    assert (counts @ model.coef_[0] + model.intercept_).item() == pytest.approx(log_odds)
    why = explain(model, bag, "fun fun dull zebra")
    assert why.prior + sum(why.pulls.values()) == pytest.approx(log_odds)
    assert telling_words(model, bag, 1)["bad"] == [("dull", pytest.approx(math.log((3 / 7) / (1 / 8))))]


def test_defined_results_at_the_edges():
    unsmoothed = MultinomialNB(alpha=0).fit([[1, 0], [0, 1]], ["b", "a"])
    assert unsmoothed.predict_proba([[1, 1], [0, 0], [1, 0]]).tolist() == [[0.5, 0.5], [0.5, 0.5], [0, 1]]
    assert unsmoothed.predict([[1, 1]]).tolist() == ["a"]
    assert unsmoothed.predict_proba(np.zeros((0, 2))).shape == (0, 2)
    assert MultinomialNB().fit([[1, 0]], ["only"]).predict_proba([[0, 5]]).tolist() == [[1]]
    assert MultinomialNB(alpha=0).fit([[0], [1]], ["a", "b"]).predict_proba([[1]]).tolist() == [[0, 1]]
    assert BagOfWords(min_count=2).fit(["a a b"]).transform([""]).toarray().tolist() == [[0]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: tokenize(["a"]), "one string"),
        (lambda: most_frequent("a b", 1), "not a single string"),
        (lambda: BagOfWords().fit([]), "no texts"),
        (lambda: BagOfWords().fit(["?!"]), "vocabulary is empty"),
        (lambda: BagOfWords().fit("a b"), "not a single string"),
        (lambda: BagOfWords().fit(["a", None]), "position 1"),
        (lambda: BagOfWords(stop_words="english").fit(["a"]), "list or set"),
        (lambda: BagOfWords().transform(["a"]), "not fitted"),
        (lambda: MultinomialNB(-1).fit([[1]], ["a"]), "alpha must be"),
        (lambda: MultinomialNB(math.nan).fit([[1]], ["a"]), "alpha must be"),
        (lambda: MultinomialNB().fit([[1]], ["a", "b"]), "1 documents but 2 labels"),
        (lambda: MultinomialNB().fit([[1], [1]], "ab"), "not a single string"),
        (lambda: MultinomialNB().fit(np.zeros((0, 1)), []), "no documents"),
        (lambda: MultinomialNB().fit([[-1]], ["a"]), "negative"),
        (lambda: MultinomialNB().fit([[math.nan]], ["a"]), "NaN"),
        (lambda: MultinomialNB().fit(["a text"], ["a"]), "BagOfWords first"),
        (lambda: MultinomialNB().fit([[1]], ["a"]).predict([[1, 2]]), "2 columns"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()


def test_importing_the_library_loads_nothing_heavy():
    program = (
        "import pkgutil, sys, course_lib\n"
        "for module in pkgutil.iter_modules(course_lib.__path__):\n"
        "    module.name == 'plots' or __import__(f'course_lib.{module.name}')\n"
        "print({'pandas', 'matplotlib', 'sklearn', 'bayescamp'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"
