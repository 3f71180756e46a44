"""The VADER sentiment lexicon, with the ratings behind each entry."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache

from course_lib._lexicon_files import RatedEntry, vader_entries
from course_lib.datasets._dataset import DataStatement
from course_lib.datasets._installed import Installed

FILE = Installed(
    package="vaderSentiment",
    version="3.3.2",
    path="vaderSentiment/vader_lexicon.txt",
    checksum="1ec9c6e9ee19aade328f8beb393a6afa71a5bb3acf7d3cc22d4ef568df374bf5",
)

STATEMENT = DataStatement(
    title="the VADER lexicon",
    source="7,506 English words, slang terms and emoticons, chosen with social media in mind.",
    labelled_by="Screened crowd workers. Each entry has ten ratings, from -4 (most negative) to 4 (most positive), "
    "and its valence is their mean.",
    terms="MIT licence, from its authors' own package, vaderSentiment.",
    flaws="Words were rated out of context. Neutral words, and those on which raters differed most, were left out. "
    "Raters are not identified, so the first rating of two words need not be the same person's. 14 entries are listed "
    "twice with different ratings; the later one is kept, as in VADER itself. The published valence of one entry, "
    '"lmfao", is 0.1 above the mean of its ratings. Includes profanity and slurs.',
    citation='Hutto and Gilbert (2014), "VADER: A Parsimonious Rule-based Model for Sentiment Analysis of Social '
    'Media Text", ICWSM.',
)


class RatedLexicon(Mapping[str, float]):
    """A read-only dict from word to mean valence. `ratings[word]` holds the ratings behind the mean.

    >>> vader = load()
    >>> vader["superb"], len(vader.ratings["superb"])
    (3.1, 10)
    """

    def __init__(self, entries: Iterable[RatedEntry], *, name: str, statement: DataStatement) -> None:
        self._valences: dict[str, float] = {}
        self.ratings: dict[str, tuple[int, ...]] = {}
        for word, valence, ratings in entries:
            self._valences[word], self.ratings[word] = valence, ratings
        self.name = name
        self.statement = statement

    def __getitem__(self, word: str) -> float:
        return self._valences[word]

    def __iter__(self) -> Iterator[str]:
        return iter(self._valences)

    def __len__(self) -> int:
        return len(self._valences)

    def __repr__(self) -> str:
        return f"<RatedLexicon {self.name}: {len(self):,} words>"


def load() -> RatedLexicon:
    return RatedLexicon(_read(), name="vader", statement=STATEMENT)


@cache
def _read() -> tuple[RatedEntry, ...]:
    return tuple(vader_entries(FILE.read_file()))
