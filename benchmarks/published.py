"""Accuracy of course_lib beside published results. Fails if one is further away than its bar allows.

Usage: python benchmarks/published.py [--full-ag-news]
"""

import argparse
import csv
import gzip
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from course_lib.datasets import DataError, Dataset, load
from course_lib.features import BagOfWords
from course_lib.logistic_regression import LogisticRegression
from course_lib.metrics import accuracy
from course_lib.naive_bayes import MultinomialNB
from course_lib.validation import cross_validate

WANG_AND_MANNING = {
    ("sentence_polarity", 1): 77.9,
    ("sentence_polarity", 2): 79.0,
    ("movie_reviews_v2", 1): 83.45,
    ("movie_reviews_v2", 2): 85.85,
}
SOCHER = {"sst2": 81.8, "sst5": 41.0}
ZHANG = 88.8


class Result(NamedTuple):
    name: str
    published: float
    ours: float
    bar: float | None = None  # the most points that may lie between them; None where they are not comparable

    @property
    def missed(self) -> bool:
        return self.bar is not None and abs(self.ours - self.published) > self.bar

    def __str__(self) -> str:
        verdict = "no bar" if self.bar is None else f"{'MISSED' if self.missed else 'within'} {self.bar}"
        return f"{self.name:<52}{self.published:>10.2f}{self.ours:>8.2f}{self.ours - self.published:>+8.2f}  {verdict}"


def given_tokens(text: str) -> list[str]:
    return text.lower().split()


def held_out(model: Any, bag: BagOfWords, train: Dataset[str], test: Dataset[str]) -> float:
    model.fit(bag.fit_transform(train.texts), train.labels)
    return 100 * accuracy(test.labels, model.predict(bag.transform(test.texts)))


def wang_and_manning(name: str, longest: int) -> Result:
    """Binarized counts of the given tokens, add-one smoothing, and ten folds: the corpus's own if it has them."""
    data = load(name)
    bag = BagOfWords(tokenizer=given_tokens, ngram_range=(1, longest), binary=True)
    found = cross_validate(MultinomialNB(alpha=1), data.texts, data.labels, bag, folds=getattr(data, "folds", 10))
    title = f"Wang & Manning, {name}{', with bigrams' if longest == 2 else ''}"
    return Result(title, WANG_AND_MANNING[name, longest], 100 * accuracy(data.labels, found.predictions), bar=1.0)


def socher(name: str) -> Iterator[Result]:
    """Counts of the given tokens and add-one smoothing, trained on the sentences and then on all their phrases."""
    data, phrases = load(name), load("sst_phrases")
    if name == "sst2":
        rows = [row for row, label in enumerate(phrases.labels) if label != "neutral"]
        phrases = Dataset([phrases.texts[row] for row in rows], [phrases.labels[row].split()[-1] for row in rows])
    for unit, train, bar in [("sentences", data.train, 1.5), ("phrases", phrases, None)]:
        ours = held_out(MultinomialNB(alpha=1), BagOfWords(tokenizer=given_tokens), train, data.test)
        yield Result(f"Socher et al., {name}, trained on {unit}", SOCHER[name], ours, bar)


def zhang(train: Dataset[str]) -> Result:
    ours = held_out(LogisticRegression(), BagOfWords(), train, load("ag_news"))
    return Result(f"Zhang et al., AG News, {len(train):,} training rows", ZHANG, ours)


def ag_news_sample() -> Dataset[str] | None:
    """A sample of the training file, if the data folder has one. It has no address to be downloaded from."""
    path = Path(os.environ.get("BAYESCAMP_DATA", ""), "ag-news/train-sample.csv.gz").expanduser()
    if not path.is_file():
        return None
    names = {"1": "World", "2": "Sports", "3": "Business", "4": "Sci/Tech"}
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return Dataset([row["text"] for row in rows], [names[row["label"]] for row in rows])


def results(full_ag_news: bool) -> Iterator[Result]:
    for name, longest in WANG_AND_MANNING:
        yield wang_and_manning(name, longest)
    for name in SOCHER:
        yield from socher(name)
    if news := load("ag_news_full").train if full_ag_news else ag_news_sample():
        yield zhang(news)


def main() -> int:
    parser = argparse.ArgumentParser(description="Set course_lib's accuracy beside published results.")
    parser.add_argument("--full-ag-news", action="store_true", help="download AG News's training file and train on it")
    full_ag_news = parser.parse_args().full_ag_news
    print(f"{'Accuracy, %':<52}{'Published':>10}{'Ours':>8}{'Gap':>8}")
    missed = False
    for result in results(full_ag_news):
        print(result, flush=True)
        missed |= result.missed
    return int(missed)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except DataError as error:
        sys.exit(str(error))
