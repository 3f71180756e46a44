"""Every name that `load` knows. To add a set, write a module with its loader and statement, and list it here."""

from collections.abc import Callable
from typing import Literal, overload

from course_lib.datasets import _bbc_news, _movie_reviews, _vader
from course_lib.datasets._dataset import Dataset
from course_lib.datasets._vader import RatedLexicon

CATALOGUE: dict[str, Callable[[], Dataset | RatedLexicon]] = {
    "bbc_news": _bbc_news.load,
    "imdb": _movie_reviews.load_imdb,
    "rotten_tomatoes": _movie_reviews.load_rotten_tomatoes,
    "vader": _vader.load,
}


@overload
def load(name: Literal["vader"]) -> RatedLexicon: ...  # type: ignore[overload-overlap]
@overload
def load(name: str) -> Dataset: ...
def load(name: str) -> Dataset | RatedLexicon:
    """Return a corpus ("rotten_tomatoes", "imdb", "bbc_news") or a lexicon ("vader").

    Each call returns a new object, so nothing that you do to one can change the next.

    >>> load("rotten_tomatoes")
    <Dataset rotten_tomatoes: 8,530 texts; 4,265 negative, 4,265 positive>
    >>> load("vader")["superb"]
    3.1
    """
    if not isinstance(name, str) or name not in CATALOGUE:
        raise ValueError(f"There is no data set called {name!r}: choose from {', '.join(sorted(CATALOGUE))}.")
    return CATALOGUE[name]()
