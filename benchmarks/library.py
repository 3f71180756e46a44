"""course_lib beside scikit-learn and SciPy, in one run, on the same tokens. Fails if results differ or a bar is missed.

Usage: python benchmarks/library.py [folds] [bootstrap] [counting] [logistic] [solver] [growth]
"""

import multiprocessing
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy import optimize, stats
from sklearn import linear_model, naive_bayes
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import log_loss
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from threadpoolctl import threadpool_limits

from course_lib.datasets import load
from course_lib.features import BagOfWords
from course_lib.logistic_regression import LogisticRegression, _Objective
from course_lib.metrics import f_measure
from course_lib.naive_bayes import MultinomialNB
from course_lib.significance import paired_bootstrap
from course_lib.text import tokenize
from course_lib.validation import cross_validate


class Row(NamedTuple):
    work: str
    ours: float
    peer: float
    bar: float
    unit: str = "s"


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    """The best of up to three runs, stopping once ten seconds have gone by."""
    times: list[float] = []
    while len(times) < 3 and sum(times) < 10:
        start = time.process_time()
        result = work()
        times.append(time.process_time() - start)
    return min(times), result


def vectorizer(**settings: Any) -> CountVectorizer:
    return CountVectorizer(tokenizer=tokenize, token_pattern=None, lowercase=False, **settings)


def folds() -> Iterator[Row]:
    for name in ("ag_news", "imdb"):
        data = load(name)
        splits = list(StratifiedKFold(10, shuffle=True, random_state=0).split(data.texts, data.labels))
        pipeline = make_pipeline(vectorizer(), naive_bayes.MultinomialNB())
        ours, result = timed(partial(cross_validate, MultinomialNB(), data.texts, data.labels, folds=splits))
        peer, scores = timed(partial(cross_val_score, pipeline, data.texts, data.labels, cv=splits))
        np.testing.assert_allclose(result.scores, scores)
        yield Row(f"10-fold naive Bayes from raw text, `{name}`", ours, peer, 8)


def bootstrap() -> Iterator[Row]:
    data = load("ag_news")
    predictions = [cross_validate(MultinomialNB(alpha), data.texts, data.labels).predictions for alpha in (0.3, 1)]
    gold, a, b = (np.searchsorted(data.classes, np.asarray(labels)) for labels in (data.labels, *predictions))
    k = len(data.classes)

    def macro_f1(cells: np.ndarray) -> float:
        matrix = np.bincount(cells, minlength=k * k).reshape(k, k)
        return np.mean(2 * matrix.diagonal() / (matrix.sum(axis=0) + matrix.sum(axis=1)))

    def gap(cells_a: np.ndarray, cells_b: np.ndarray) -> float:
        return macro_f1(cells_a) - macro_f1(cells_b)

    settings = {"paired": True, "vectorized": False, "n_resamples": 10_000, "method": "percentile", "batch": 100}
    ours, result = timed(lambda: paired_bootstrap(gold, a, b, partial(f_measure, average="macro")))
    peer, theirs = timed(lambda: stats.bootstrap((gold * k + a, gold * k + b), gap, random_state=0, **settings))
    np.testing.assert_allclose(result.interval, theirs.confidence_interval, atol=0.2 * theirs.standard_error)
    yield Row(f"paired bootstrap of macro-F1, {len(gold):,} items", ours, peer, 25)


def _measured(work: str, copies: int) -> tuple[float, float, Any]:
    """Seconds, the megabytes that the work adds to the process's peak, and a result to compare."""
    data = load("imdb")
    texts, labels = data.texts * copies, data.labels * copies
    with open("/proc/self/clear_refs", "w") as peak:  # forget the peak that loading reached
        peak.write("5")
    before, start = _peak(), time.process_time()
    if work == "folds":
        result = len(cross_validate(MultinomialNB(), texts, labels).predictions)
    else:
        counts = (BagOfWords if work == "ours" else vectorizer)(ngram_range=(1, 2)).fit_transform(texts)
    seconds, megabytes = time.process_time() - start, _peak() - before
    if work != "folds":
        result = hash((counts.shape, int((counts @ np.arange(counts.shape[1]) @ np.arange(counts.shape[0])) % 2**61)))
    return seconds, megabytes, result


def _peak() -> float:
    with open("/proc/self/status") as status:
        return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) / 1000


def alone(work: str, copies: int = 1) -> tuple[float, float, Any]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_measured, work, copies).result()


def counting() -> Iterator[Row]:
    (ours, our_memory, counts), (peer, peer_memory, theirs) = alone("ours"), alone("peer")
    assert counts == theirs
    yield Row("counting words and bigrams, `imdb`", ours, peer, 1.3)
    yield Row("the same, added memory", our_memory, peer_memory, 1, "MB")


def logistic() -> Iterator[Row]:
    for name in ("rotten_tomatoes", "imdb", "bbc_news"):
        train = load(name).train
        counts, labels = BagOfWords().fit_transform(train.texts).astype(float), np.array(train.labels)
        ours, model = timed(partial(LogisticRegression().fit, counts, labels))
        peer, theirs = timed(partial(linear_model.LogisticRegression(max_iter=5000).fit, counts, labels))
        our_loss, their_loss = (
            log_loss(labels, fitted.predict_proba(counts)) + (fitted.coef_**2).sum() / (2 * len(labels))
            for fitted in (model, theirs)
        )
        assert our_loss <= their_loss * (1 + 1e-6), (our_loss, their_loss)
        yield Row(f"logistic regression to the same loss or lower, `{name}`", ours, peer, 1)


def solver() -> Iterator[Row]:
    """Our L-BFGS is worth keeping only while it is 1.5 times as fast as SciPy's, on our loss and to our tolerance."""
    for name in ("rotten_tomatoes", "imdb", "bbc_news"):
        train = load(name).train
        counts = BagOfWords().fit_transform(train.texts).astype(float)
        classes, labels = np.unique(train.labels, return_inverse=True)
        ours, model = timed(partial(LogisticRegression().fit, counts, labels))
        objective = _Objective(counts, labels, len(classes), l2=1 / len(labels))
        peer, theirs = timed(partial(_minimized_by_scipy, objective, model.tol))
        assert np.abs(theirs.jac).max() <= model.tol, theirs.message
        np.testing.assert_allclose(model.loss_history_[-1], theirs.fun, rtol=1e-4)
        yield Row(f"our L-BFGS beside SciPy's L-BFGS-B, same loss and tolerance, `{name}`", ours, peer, 1.5)


def _minimized_by_scipy(objective: _Objective, tol: float) -> optimize.OptimizeResult:
    def flat(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        loss, gradient = objective(parameters.reshape(objective.shape))
        return loss, gradient.ravel()

    start = np.zeros(objective.shape).ravel()
    return optimize.minimize(flat, start, jac=True, method="L-BFGS-B", options={"gtol": tol, "ftol": 0})


def growth() -> Iterator[Row]:
    """Ten copies of IMDb, beside ten times the cost of one. A tenth is allowed for the noise of one run."""
    for work, title in (("folds", "10-fold naive Bayes"), ("ours", "counting words and bigrams")):
        (small, small_memory, _), (large, large_memory, _) = alone(work), alone(work, 10)
        yield Row(f"{title}, 10 × `imdb`, beside 10 × the cost of one", large, 10 * small, 0.9)
        yield Row("the same, added memory", large_memory, 10 * small_memory, 0.9, "MB")


def main() -> int:
    parts = {part.__name__: part for part in (folds, bootstrap, counting, logistic, solver, growth)}
    threadpool_limits(1)  # times are CPU seconds, which idle BLAS threads would add to
    missed = False
    print("| Work | Ours | Beside | Ratio | Bar |\n|---|--:|--:|--:|--:|")
    for name in sys.argv[1:] or parts:
        for work, ours, peer, bar, unit in parts[name]():
            digits = ".0f" if unit == "MB" else ".3g"
            print(
                f"| {work} | {ours:{digits}} {unit} | {peer:{digits}} {unit} | {peer / ours:.1f}× | {bar:g}× |",
                flush=True,
            )
            missed |= peer / ours < bar
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
