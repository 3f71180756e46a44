"""Every name that `load` knows. To add a set, write a module with its loader and statement, and list it here."""

import sys
from collections.abc import Callable
from typing import Literal, overload

from course_lib.datasets import (
    _ag_news,
    _authors,
    _bbc_news,
    _dbpedia,
    _goemotions,
    _isarcasm,
    _movie_reviews,
    _polarity,
    _sms_spam,
    _sst,
    _udhr,
    _vader,
    _word_lists,
)
from course_lib.datasets._dataset import Dataset, FoldedDataset
from course_lib.datasets._vader import RatedLexicon
from course_lib.datasets._word_lists import PublishedLexicon

Loaded = Dataset | RatedLexicon | PublishedLexicon

INSTALLED: dict[str, Callable[[], Loaded]] = {
    "bbc_news": _bbc_news.load,
    "imdb": _movie_reviews.load_imdb,
    "rotten_tomatoes": _movie_reviews.load_rotten_tomatoes,
    "vader": _vader.load,
}
DOWNLOADED: dict[str, Callable[[], Loaded]] = {
    "ag_news": _ag_news.load,
    "ag_news_full": _ag_news.load_full,
    "authors": _authors.load,
    "dbpedia": _dbpedia.load_9,
    "dbpedia_70": _dbpedia.load_70,
    "goemotions": _goemotions.load,
    "isarcasm": _isarcasm.load,
    "movie_reviews_v2": _polarity.load_reviews,
    "mpqa": _word_lists.load_mpqa,
    "opinion_lexicon": _word_lists.load_opinion_lexicon,
    "sentence_polarity": _polarity.load_sentences,
    "sms_spam": _sms_spam.load,
    "sst2": _sst.load_sst2,
    "sst5": _sst.load_sst5,
    "sst_phrases": _sst.load_phrases,
    "udhr": _udhr.load,
}
CATALOGUE = INSTALLED | DOWNLOADED
LEXICONS = {"mpqa", "opinion_lexicon", "vader"}


@overload
def load(name: Literal["vader"]) -> RatedLexicon: ...  # type: ignore[overload-overlap]
@overload
def load(name: Literal["mpqa", "opinion_lexicon"]) -> PublishedLexicon: ...  # type: ignore[overload-overlap]
@overload
def load(name: Literal["goemotions"]) -> Dataset[tuple[str, ...]]: ...  # type: ignore[overload-overlap]
@overload
def load(name: Literal["movie_reviews_v2"]) -> FoldedDataset[str]: ...
@overload
def load(name: str) -> Dataset[str]: ...
def load(name: str) -> Loaded:
    """Return a corpus or a lexicon. Its `.statement` says where it came from and what is wrong with it.

    Installed: rotten_tomatoes, imdb, bbc_news, and the lexicon vader.

    Downloaded on first use: sst2, sst5, sst_phrases, sentence_polarity, movie_reviews_v2, ag_news, ag_news_full,
    dbpedia, dbpedia_70, sms_spam, udhr, authors, goemotions, isarcasm, and the lexicons opinion_lexicon and mpqa.

    Each call returns a new object, so nothing that you do to one can change the next.

    >>> load("rotten_tomatoes")
    <Dataset rotten_tomatoes: 8,530 texts; 4,265 negative, 4,265 positive>
    >>> load("vader")["superb"]
    3.1
    """
    if not isinstance(name, str) or name not in CATALOGUE:
        raise ValueError(f"There is no data set called {name!r}: choose from {', '.join(sorted(CATALOGUE))}.")
    # The open exercise's check listens for these. They come first, so that it hears them with or without a network.
    if name not in LEXICONS:
        sys.audit("course_lib.read_corpus", name)
    elif name in DOWNLOADED:
        sys.audit("course_lib.download_lexicon", name)
    return CATALOGUE[name]()
