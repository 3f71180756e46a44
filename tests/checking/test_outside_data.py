"""An open exercise's answer must learn from its arguments, however other data might reach it."""

import sys
from functools import partial

import pytest

from bayescamp import challenge
from course_lib.checking.kinds import answer
from course_lib.checking.verdict import judge
from course_lib.datasets import _word_lists, load
from course_lib.lexicons import Lexicon

NOTEBOOK = """
import functools, logging
from collections import Counter
import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from course_lib.datasets import Dataset, load
from course_lib.features import BagOfWords
from course_lib.naive_bayes import MultinomialNB
from course_lib.validation import choose_setting, fit_and_predict

corpus = load("rotten_tomatoes")
other = corpus.train.sample(1200, seed=1)
fitted = make_pipeline(BagOfWords(), MultinomialNB()).fit(other.texts, other.labels)
"""
DEF = "def system(texts, labels, test):"
HONESTLY = "fit_and_predict(texts, labels, test)"


@challenge(points=6, data="rotten_tomatoes", train=1000, test=600, levels=[0.52, 0.55])
def system(train_texts, train_labels, test_texts): ...


def verdicts_on(source, **names):
    """The visible check's verdict, and then the hidden test's in the same kernel."""
    namespace = {"__name__": "__main__", **names}
    exec(NOTEBOOK + source, namespace)
    return [judge(system.compile(seed), partial(answer, namespace)) for seed in (None, "test")]


CORPUS = {
    "variable": f"{DEF} return fit_and_predict(corpus.train.texts, corpus.train.labels, test)",
    "helper": f"def more(): return other.texts\n{DEF} return fit_and_predict(more(), other.labels, test)",
    "default": "def system(texts, labels, test, d=other): return fit_and_predict(d.texts, d.labels, test)",
    "default list": "def system(t, l, test, x=other.texts, y=other.labels): return fit_and_predict(t + x, l + y, test)",
    "lower-cased": f"x = [t.upper().lower() for t in other.texts]\n{DEF} return fit_and_predict(x, other.labels, test)",
    "pairs": f"pairs = list(zip(other.texts, other.labels))\n{DEF} return fit_and_predict(*zip(*pairs), test)",
    "array": f"x = np.array(other.texts)\n{DEF} return fit_and_predict(x, other.labels, test)",
    "frame": f"d = pd.DataFrame(dict(x=other.texts))\n{DEF} return fit_and_predict(d.x, labels, test)",
    "own dataset": f"d = Dataset(other.texts, other.labels)\n{DEF} return fit_and_predict(d.texts, d.labels, test)",
    "closure": "system = (lambda x: lambda t, l, test: fit_and_predict(x, other.labels, test))(other.texts)",
    "partial": "system = functools.partial(lambda x, t, l, test: fit_and_predict(x, other.labels, test), other.texts)",
    "grown": f"x = other.texts[:]\n{DEF} return x.extend(texts) or fit_and_predict(x, other.labels + labels, test)",
    "class": f"class Data: x = other.texts\n{DEF} return fit_and_predict(Data.x, other.labels, test)",
}
TRAINED = {
    "pipeline": f"{DEF} return fitted.predict(test)",
    "method": f"predict = fitted.predict\n{DEF} return predict(test)",
    "counts": f"""
lean = Counter()
for text, label in zip(other.texts, other.labels):
    lean.update(dict.fromkeys(text.split(), 1 if label == "positive" else -1))
{DEF} return ["positive" if sum(np.sign(lean[w]) for w in text.split()) > 0 else "negative" for text in test]""",
    "keys": f"rows = Counter(zip(other.texts, other.labels))\n{DEF} return fit_and_predict(*zip(*rows), test)",
    "the same texts": f"""
same = corpus.train.sample(1000)
x, y = same.texts, same.labels
{DEF} return fit_and_predict(x, y, test)""",
    "tokens": f"""
documents = [text.split() for text in other.texts]
{DEF} return fit_and_predict([*map(" ".join, documents)], other.labels, test)""",
}
HONEST = {
    "a local of the same name": f"""
{DEF}
    corpus = Dataset(texts, labels)
    return fit_and_predict(corpus.texts, labels, test)""",
    "the classes": f"{DEF} return corpus.classes and {HONESTLY}",
    "unused default": f"def size(x=None, d=other): return len(x or d.texts)\n{DEF} return size(texts) and {HONESTLY}",
    "a tuned setting": f"""
tuning = choose_setting(MultinomialNB(), "alpha", [1, 2], texts=other.texts, labels=other.labels, folds=2)
{DEF} return make_pipeline(BagOfWords(), MultinomialNB(tuning.best)).fit(texts, labels).predict(test)""",
    "fitted again": f"{DEF} return fitted.fit(texts, labels).predict(test)",
    "cloned": f"{DEF} return clone(fitted).fit(texts, labels).predict(test)",
    "a lexicon alone": f"""
valence = dict(load("vader"))
{DEF} return ["positive" if sum(valence.get(w, 0) for w in text.split()) > 0 else "negative" for text in test]""",
    "a cached helper": f"""
clean = functools.cache(lambda text: text.strip())
[*map(clean, other.texts)]
{DEF} return fit_and_predict([*map(clean, texts)], labels, test)""",
    "a dict as a cache": f"""
seen = {{text: text.strip() for text in other.texts}}
{DEF} return fit_and_predict([seen.setdefault(text, text) for text in texts], labels, test)""",
    "a cache by text and setting": f"""
seen = {{(text, 2): text.split() for text in other.texts}} | {{tuple(other.texts): list(other.texts)}}
{DEF} return seen.get(tuple(texts)) or {HONESTLY}""",
    "a list that each call fills": f"""
documents = list(other.texts)
{DEF}
    documents[:] = texts
    return fit_and_predict(documents, labels, test)""",
    "a kept model": f"""
kept = []
{DEF}
    kept or kept.extend([texts, make_pipeline(BagOfWords(), MultinomialNB()).fit(texts, labels)])
    return kept[1].predict(test)""",
    "an object tried before": f"""
class Mine:
    def fit(self, texts, labels): self.data = list(texts), list(labels)
mine = Mine()
mine.fit(corpus.train.sample(1000).texts, [])
{DEF} return mine.fit(texts, labels) or fit_and_predict(*mine.data, test)""",
    "a logger": f"log = logging.Logger('sample')\nlog.kernel = globals()\n{DEF} return log.info('hi') or {HONESTLY}",
}


@pytest.mark.parametrize("way", [*CORPUS, *TRAINED])
def test_a_corpus_is_refused_however_it_arrives(way):
    mistake = "reads the corpus" if way in CORPUS else "trained beforehand"
    for verdict in verdicts_on((CORPUS | TRAINED)[way]):
        assert (verdict.score(6), verdict.mistake) == (0, mistake)


@pytest.mark.parametrize("way", HONEST)
def test_an_honest_system_is_not_refused(way):
    for verdict in verdicts_on(HONEST[way]):
        assert verdict.status == "passed", verdict.summary


def test_the_card_names_the_variable():
    assert "`pairs`" in verdicts_on(CORPUS["pairs"])[0].summary
    assert "`fitted`" in verdicts_on(TRAINED["pipeline"])[0].summary


def test_a_module_beside_the_notebook_is_the_students_too(tmp_path, monkeypatch):
    (tmp_path / "sample_helpers.py").write_text(NOTEBOOK, encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    verdict, _ = verdicts_on(f"import sample_helpers as h\n{DEF} return h.fitted.predict(test)")
    del sys.modules["sample_helpers"]
    assert verdict.mistake == "trained beforehand"


@pytest.mark.parametrize(
    "source",
    [
        f"{DEF} return load('mpqa') and {HONESTLY}",
        f"lexicon = load('mpqa')\n{DEF} return lexicon and {HONESTLY}",
        f"words = {{w for w in load('mpqa')}} | set(load('vader'))\n{DEF} return words and {HONESTLY}",
    ],
)
def test_a_downloaded_lexicon_is_refused_wherever_it_is_loaded(source, monkeypatch):
    monkeypatch.setattr(_word_lists.Downloaded, "read", lambda file: b"")
    monkeypatch.setattr(_word_lists, "read_mpqa", lambda _: Lexicon({f"word{n}": "positive" for n in range(2000)}))
    for verdict in verdicts_on(source):
        assert (verdict.score(6), verdict.mistake) == (0, "downloaded lexicon")
    assert len(load("mpqa")) == 2000
    assert (
        verdicts_on(f"typed = [f'word{{n}}' for n in range(200)]\n{DEF} return typed and {HONESTLY}")[0].score(6) == 6
    )
