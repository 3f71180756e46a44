"""Pang and Lee's two polarity sets: snippets, and whole reviews."""

import io
import re
import zipfile
from functools import cache

from course_lib.datasets._dataset import Dataset, DataStatement, FoldedDataset
from course_lib.datasets._downloaded import Downloaded, nltk, nltk_member
from course_lib.datasets._movie_reviews import ROTTEN_TOMATOES

LABELS = {"neg": "negative", "pos": "positive"}
SNIPPETS = {
    LABELS[ending]: nltk_member(f"sentence-polarity/rt-polarity.{ending}", "sentence_polarity", checksum)
    for ending, checksum in {
        "neg": "614274f81185a850e5a88d533d4679f916d6f62e9af6f0b4ec71fb94bf466ea5",
        "pos": "c2dc6b2f55bcf725725372916287cc3f8f9b19402edaa9167de5287cb3ade421",
    }.items()
}
REVIEWS = Downloaded(
    "movie-reviews/movie_reviews.zip",
    nltk("movie_reviews.zip"),
    "a41211ae685019137410268134db6a1a14428c89b671eb83056151a878539008",
)

SENTENCE_POLARITY = DataStatement(
    title="the sentence polarity set",
    source="10,662 snippets of about one sentence, from film critics' reviews quoted on Rotten Tomatoes. Half are "
    "positive. There is no published split.",
    labelled_by=ROTTEN_TOMATOES.labelled_by,
    terms="CC BY 4.0, according to NLTK, whose copy this is.",
    flaws="A snippet may be neutral, or disagree with its review's mark. The text is already lower-cased and "
    "tokenized. A few snippets are in Spanish. The rows are sorted by label. It holds all of rotten_tomatoes and most "
    "of the Stanford Sentiment Treebank's test sentences, so never train on one and test on another.",
    citation=ROTTEN_TOMATOES.citation,
)
MOVIE_REVIEWS = DataStatement(
    title="movie reviews, polarity set 2.0",
    source="2,000 long English film reviews, half of them positive. `.folds` holds its authors' ten folds.",
    labelled_by="The reviewers, through their own ratings, which were extracted automatically.",
    terms="NLTK, whose copy this is, lists it as CC BY 4.0. Its README only cites the authors' permission.",
    flaws="Middling reviews were left out, and some ratings remain in the text. The text is already lower-cased and "
    "tokenized, with a sentence on each line.",
    citation='Pang and Lee (2004), "A Sentimental Education: Sentiment Analysis Using Subjectivity Summarization '
    'Based on Minimum Cuts", ACL.',
)


def load_sentences() -> Dataset[str]:
    texts, labels = zip(*((line, label) for label, file in SNIPPETS.items() for line in file.read_lines()))
    return Dataset(texts, labels, name="sentence_polarity", statement=SENTENCE_POLARITY)


def load_reviews() -> FoldedDataset[str]:
    return FoldedDataset(_folds(), name="movie_reviews_v2", statement=MOVIE_REVIEWS)


@cache
def _folds() -> dict[str, list[tuple[str, str]]]:
    folds: dict[str, list[tuple[str, str]]] = {}
    with zipfile.ZipFile(io.BytesIO(REVIEWS.read())) as archive:
        for name in sorted(archive.namelist()):
            if match := re.search(r"/(neg|pos)/cv(\d)", name):  # the first digit of a file's number is its fold
                folds.setdefault(match[2], []).append((archive.read(name).decode().strip(), LABELS[match[1]]))
    return folds
