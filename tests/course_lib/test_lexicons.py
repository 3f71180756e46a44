"""Every lexicon line here is invented."""

import gzip
import pickle
import random
import unicodedata

import pytest
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline, make_union

from course_lib.datasets import _vader, load
from course_lib.features import BagOfWords
from course_lib.lexicons import Lexicon, LexiconFeatures, read_liwc, read_mpqa, read_opinion_lexicon, read_vader
from course_lib.naive_bayes import MultinomialNB
from course_lib.text import tokenize_with_negation

SMALL = {"snug": ("positive",), "blasé": ("negative",)}


def read_negative_list(source):
    return read_opinion_lexicon(positive=b"snug", negative=source)


FILES = {
    read_vader: "snug\t1.5\t0.5\t[1, 2]\nblasé\t-1.0\t0.0\t[-1, -1]\n",
    read_mpqa: "type=weaksubj len=1 word1=snug pos1=adj stemmed1=n priorpolarity=positive\n"
    "type=weaksubj len=1 word1=blasé pos1=adj stemmed1=n priorpolarity=negative\n",
    read_negative_list: ";;;\n; A comment, with words.\n\nblasé\n",
    read_liwc: "%\n1\tpositive\n2\tnegative\n%\nsnug\t1\nblasé\t2\n",
}
SAVED = {
    **{
        encoding: lambda text, encoding=encoding: text.encode(encoding)
        for encoding in ["utf-8", "utf-8-sig", "latin-1", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
    },
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "blank lines and spaces": lambda text: ("\n" + text.replace("\n", " \t\n\n ")).encode(),
    "spaces for tabs": lambda text: text.replace("\t", "   ").encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "decomposed": lambda text: unicodedata.normalize("NFD", text).encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("read", FILES)
def test_a_file_reads_the_same_however_it_was_saved(read, saved, tmp_path):
    path = tmp_path / "lexicon.txt"
    path.write_bytes(SAVED[saved](FILES[read]))
    assert dict(read(path)) == dict(read(str(path))) == SMALL


@pytest.mark.parametrize(("read", "other"), [(a, b) for a in FILES for b in FILES if a is not b])
def test_a_file_of_another_format_is_refused_at_its_first_line(read, other, tmp_path):
    (tmp_path / "other.txt").write_text("\n" + FILES[other], encoding="utf-8")
    with pytest.raises(ValueError, match=r"other\.txt, line 2: expected"):
        read(tmp_path / "other.txt")


@pytest.mark.parametrize(
    ("read", "content", "message"),
    [
        (read_vader, b"snug\t1\nsoggy\t-1,5\t0.5\t[-1, -2]", "line 2: .*valence"),
        (read_vader, b"snug\tnan", "line 1: .*valence"),
        (read_mpqa, b"word1=snug priorpolarity=posit", "line 1: .*neutral or both"),
        (read_mpqa, b"word1=a priorpolarity=both word1=b priorpolarity=both", "line 1: .*one entry"),
        (read_liwc, b"%\n1 joy\n%\nsnug 1 7", "line 4: .*7 is not"),
        (read_liwc, b"%\n1 joy\n%\nsnug", "line 4: .*numbers of its categories"),
        (read_liwc, b"%\n1 joy\nsnug 1", "line 3: .*closes the list"),
        (read_liwc, b"%\n1 joy\n1 gloom\n%\nsnug 1", "line 3: .*new category"),
        (read_liwc, b"%\n1 joy\n%", "line 3: .*ends here"),
        (read_negative_list, b"; only a comment", "no entries"),
        (read_vader, b"", "no entries"),
        (read_vader, b"snug\0\t1.5\nsoggy\t-1.0\nfun\t2.0", "not plain text"),
        (read_mpqa, b"PK\x03\x04\x00\x00", "not plain text"),
        (read_mpqa, gzip.compress(b"word1=snug", mtime=0)[:-6], "damaged"),
    ],
)
def test_a_faulty_file_names_its_fault(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


def test_irregular_mpqa_lines():
    lexicon = read_mpqa(
        b"type=weaksubj len=1 len=1 word1=soggy stemmed1=n m priorpolarity=negative\n"
        b"word1=clammy polarity=positive priorpolarity=weakneg\n"
        b"word1=snug priorpolarity=positive mpqapolarity=strongneg\n"
        b"word1=snug pos1=noun priorpolarity=neutral\n"
        b"word1=wistful priorpolarity=both\n"
    )
    assert dict(lexicon) == dict(
        soggy=("negative",), clammy=("negative",), snug=("neutral", "positive"), wistful=("both",)
    )


def test_a_star_is_a_wildcard_only_in_liwc():
    lexicon = read_opinion_lexicon(positive=b"snug\nodd", negative=b"dra*\nodd")
    assert [lexicon.lookup(word) for word in ["drama", "dra*", "odd"]] == [(), ("negative",), ("negative", "positive")]


def test_liwc_wildcards_phrases_and_conditions():
    lexicon = read_liwc(
        b"%\n01\tgloom (Gloomy Words)\n\t2\tmoney\n3\tlife\n%\n"
        b"bor*\t1\nborrow*\t2\t03\nborn\t3\nsort of\t1\nsort\t<of>1/2\t3\nrather\t(2 3)1\n"
    )
    found = {word: lexicon.lookup(word) for word in ["bor", "borrower", "born", "borne", "labor", "sort", "rather"]}
    both = ("life", "money")
    assert found == dict(
        bor=("gloom",), borrower=both, born=("life",), borne=("gloom",), labor=(), sort=both, rather=()
    )
    assert lexicon["sort of"] == ("gloom",)


def test_vader_keeps_the_later_entry_and_agrees_with_load():
    assert dict(read_vader(b"odd\t1\nodd\t-1\nso so\t0")) == {"odd": ("negative",), "so so": ("neutral",)}
    assert read_vader(_vader.FILE.read_file()) == Lexicon(load("vader"))


def test_counts_agree_with_scikit_learn():
    rng = random.Random(0)
    texts = [" ".join(rng.choices(["Snug", "soggy", "odd", "film"], k=rng.randint(0, 8))) for _ in range(50)]
    lexicon = {"snug": 1.5, "soggy": "negative", "odd": ["positive", "negative"]}
    counts = CountVectorizer(vocabulary=list(lexicon)).transform(texts).toarray()
    assert (LexiconFeatures(lexicon).fit_transform(iter(texts)).toarray() == counts @ [[0, 1], [1, 0], [1, 1]]).all()
    assert (LexiconFeatures(lexicon, per_label=False).fit_transform(texts).toarray()[:, 0] == counts.sum(axis=1)).all()
    assert LexiconFeatures(lexicon).fit_transform([]).shape == (0, 2)


def test_a_negated_token_matches_nothing():
    lexicon = Lexicon({"snug": "positive", "no*": "negator"}, wildcards=True)
    features = LexiconFeatures(lexicon, tokenizer=tokenize_with_negation)
    assert features.fit_transform(["snug, not snug"]).toarray().tolist() == [[1, 1]]


def test_in_a_scikit_learn_search_it_carries_over_to_unseen_words():
    lexicon = Lexicon({"good*": 1, "bad*": -1}, wildcards=True)
    texts, labels = [f"{word}{i}" for i in range(6) for word in ("good", "bad")], ["positive", "negative"] * 6
    pipeline = make_pipeline(make_union(BagOfWords(), LexiconFeatures(lexicon)), MultinomialNB())
    grid = {"featureunion__lexiconfeatures__per_label": [False, True]}
    search = GridSearchCV(clone(pipeline), grid, cv=3).fit(texts, labels)
    assert search.cv_results_["mean_test_score"].tolist() == [0.5, 1.0]
    best = pickle.loads(pickle.dumps(search.best_estimator_))
    assert best.predict(["goodness"]).tolist() == ["positive"]
    assert best[0].get_feature_names_out()[-1] == "lexiconfeatures__LEXICON_positive"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Lexicon({}), "no entries"),
        (lambda: Lexicon(["snug", "ok"]), "one entry is 'snug'"),
        (lambda: Lexicon({"snug": float("nan")}), "'snug' needs a label"),
        (lambda: LexiconFeatures("words.txt").fit([]), "use one of the readers"),
        (lambda: LexiconFeatures(SMALL).transform(["snug"]), "not fitted"),
        (lambda: LexiconFeatures(SMALL).fit_transform("snug"), "not a single string"),
        (lambda: LexiconFeatures(SMALL, tokenizer=str.lower).fit_transform(["snug"]), "must return a list"),
        (lambda: read_mpqa(None), "Give the path"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()
