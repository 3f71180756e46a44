"""Word lists with labels, readers for the common formats, and features that count a text's listed words.

Each reader takes a path or a file's bytes, in UTF-8, UTF-16 or Windows-1252, gzipped or not, and returns a `Lexicon`.
"""

import math
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from numbers import Real
from typing import Any, Self

import numpy as np
from scipy import sparse

from course_lib import _lexicon_files
from course_lib._estimator import TextTransformer
from course_lib._inputs import iter_tokens
from course_lib._lexicon_files import Source
from course_lib.text import tokenize

__all__ = ["Lexicon", "LexiconFeatures", "read_liwc", "read_mpqa", "read_opinion_lexicon", "read_vader"]

Labels = str | float | Iterable[str]


class Lexicon(Mapping[str, tuple[str, ...]]):
    """A read-only dict from each entry, in lower case, to its sorted labels.

    Args:
        entries: A dict, or pairs, from a word to a label, to several labels, or to a valence, whose sign gives
            "negative", "neutral" or "positive". A word that is given twice has the labels of both entries.
        wildcards: Let an entry that ends in `*` match every word that begins with the rest of it.

    Attributes:
        labels: Every label in use, sorted.

    >>> lexicon = Lexicon({"fun": 2.3, "bor*": "negative", "born": ["life", "time"]}, wildcards=True)
    >>> lexicon
    <Lexicon: 3 entries; 1 life, 1 negative, 1 positive, 1 time>
    >>> lexicon["fun"]
    ('positive',)
    """

    def __init__(self, entries: Mapping[str, Labels] | Iterable[tuple[str, Labels]], wildcards: bool = False) -> None:
        advice = 'A lexicon is made from a dict such as {"fun": "positive"}. To read a file, use one of the readers'
        if isinstance(entries, str | bytes) or not isinstance(entries, Iterable):
            raise TypeError(f"{advice}; this is {entries!r:.40}.")
        found: dict[str, set[str]] = {}
        for entry in entries.items() if isinstance(entries, Mapping) else entries:
            if not (isinstance(entry, tuple | list) and len(entry) == 2 and isinstance(entry[0], str)):
                raise TypeError(f"{advice}; one entry is {entry!r:.40}.")
            found.setdefault(_normal(entry[0]), set()).update(_as_labels(*entry))
        if not found:
            raise ValueError("The lexicon has no entries. Give at least one word, with its label.")
        self._entries = {word: tuple(sorted(labels)) for word, labels in found.items()}
        self.wildcards = wildcards
        self.labels = tuple(sorted(set().union(*found.values())))

    def lookup(self, word: str) -> tuple[str, ...]:
        """Return the labels of the word's own entry, or else of the longest wildcard that matches it, or else none.

        >>> lexicon = Lexicon({"bor*": "negative", "borrow*": "money", "born": "life"}, wildcards=True)
        >>> [lexicon.lookup(word) for word in ["Boring", "borrowed", "born", "film"]]
        [('negative',), ('money',), ('life',), ()]
        """
        if not isinstance(word, str):
            raise TypeError(f"A word to look up must be a string, not {word!r:.40}.")
        word = _normal(word)
        if word in self._entries:
            return self._entries[word]
        if self.wildcards:
            for length in range(len(word), 0, -1):
                if (pattern := word[:length] + "*") in self._entries:
                    return self._entries[pattern]
        return ()

    def __getitem__(self, entry: str) -> tuple[str, ...]:
        return self._entries[entry]

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def __repr__(self) -> str:
        counts = Counter(label for labels in self.values() for label in labels)
        sizes = ", ".join(f"{counts[label]:,} {label}" for label in self.labels)
        entries = f"{len(self):,} {'entry' if len(self) == 1 else 'entries'}"
        return f"<Lexicon: {entries}; {sizes if len(counts) <= 5 else f'{len(counts)} labels'}>"


def read_vader(source: Source) -> Lexicon:
    r"""Read a file in VADER's format. The sign of a word's valence gives its label; a repeated word keeps its last.

    For the installed copy, with its valences and ratings, use `course_lib.datasets.load("vader")`.

    >>> dict(read_vader(b"snug\t1.5\t0.5\t[1, 2]\nsoggy\t-1.0\t0.0\t[-1, -1]"))
    {'snug': ('positive',), 'soggy': ('negative',)}
    """
    return Lexicon({word: valence for word, valence, _ in _lexicon_files.vader_entries(source)})


def read_mpqa(source: Source) -> Lexicon:
    """Read a file in the format of the MPQA subjectivity lexicon. Labels are positive, negative, neutral and both.

    Strength, part of speech and stemming are not kept: a word matches as written, with the labels of all its lines.

    >>> dict(read_mpqa(b"type=weaksubj len=1 word1=soggy pos1=adj stemmed1=n priorpolarity=negative"))
    {'soggy': ('negative',)}
    """
    return Lexicon(_lexicon_files.mpqa_entries(source))


def read_opinion_lexicon(*, positive: Source, negative: Source) -> Lexicon:
    r"""Read the two word lists of the Opinion Lexicon. A word that is in both has both labels.

    >>> dict(read_opinion_lexicon(positive=b"; a comment\nsnug", negative=b"soggy"))
    {'snug': ('positive',), 'soggy': ('negative',)}
    """
    lists = {"positive": positive, "negative": negative}
    return Lexicon((word, label) for label, source in lists.items() for word in _lexicon_files.listed_words(source))


def read_liwc(source: Source) -> Lexicon:
    r"""Read a dictionary in LIWC's `.dic` format, with its wildcards. The labels are the names of its categories.

    Where a category depends on neighbouring words, as in `<of>3/7`, only the default after the slash is kept.

    >>> read_liwc(b"%\n1\tweather\n2\tgloom\n%\ndrizzl*\t1\t2").lookup("drizzling")
    ('gloom', 'weather')
    """
    return Lexicon(_lexicon_files.liwc_entries(source), wildcards=True)


@dataclass(eq=False, repr=False)
class LexiconFeatures(TextTransformer):
    """Count the tokens of each text that a lexicon lists. Join the counts to a `BagOfWords` with a `FeatureUnion`.

    Tokens are looked up one at a time, so an entry that the tokenizer splits (a phrase, an emoticon, a hyphenated
    word) never matches. Nor does a token marked `NOT_`.

    Args:
        lexicon: A `Lexicon`, or a dict to make one from, such as `load("vader")`.
        per_label: Give each label a column, in sorted order. If False, one column counts every listed token.
        tokenizer: A function from a text to its tokens.

    >>> lexicon = {"fun": "positive", "dull": "negative"}
    >>> LexiconFeatures(lexicon).fit_transform(["Fun, fun, then dull"]).toarray().tolist()
    [[1, 2]]
    >>> LexiconFeatures(lexicon, per_label=False).fit_transform(["Fun, fun, then dull"]).toarray().tolist()
    [[3]]
    """

    lexicon: Mapping[str, Labels]
    per_label: bool = True
    tokenizer: Callable[[str], Iterable[str]] = tokenize

    def fit(self, texts: Iterable[str], y: Any = None) -> Self:
        """Get ready to count. Nothing is learned from the texts or labels: the lexicon alone fixes the columns."""
        self.lexicon_ = self.lexicon if isinstance(self.lexicon, Lexicon) else Lexicon(self.lexicon)
        return self

    def fit_transform(self, texts: Iterable[str], y: Any = None) -> sparse.csr_matrix:
        """Fit, and return the counts."""
        return self.fit(texts).transform(texts)

    def transform(self, texts: Iterable[str]) -> sparse.csr_matrix:
        """Return the counts, with a row per text."""
        width = len(self.get_feature_names_out())
        columns_of = cache(self._columns)  # each distinct token is looked up once
        rows = []
        for tokens in iter_tokens(texts, self.tokenizer):
            row = [0] * width
            for token in tokens:
                for column in columns_of(token):
                    row[column] += 1
            rows.append(row)
        return sparse.csr_matrix(np.array(rows, dtype=np.int64).reshape(-1, width))

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Return the name of each column.

        >>> LexiconFeatures({"fun": 2.3, "dull": -1.7}).fit([]).get_feature_names_out().tolist()
        ['LEXICON_negative', 'LEXICON_positive']
        """
        self._check_fitted()
        names = [f"LEXICON_{label}" for label in self.lexicon_.labels] if self.per_label else ["LEXICON"]
        return np.array(names, dtype=object)

    def _columns(self, token: str) -> list[int]:
        labels = self.lexicon_.lookup(token)
        if not labels or token.startswith("NOT_"):
            return []
        return [self.lexicon_.labels.index(label) for label in labels] if self.per_label else [0]


def _normal(word: str) -> str:
    """Spell a word as `tokenize` does."""
    return unicodedata.normalize("NFC", word.lower()).replace("’", "'")


def _as_labels(word: str, value: Any) -> list[str]:
    if isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value):
        return ["positive" if float(value) > 0 else "negative" if value < 0 else "neutral"]
    labels = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    if not labels or not all(isinstance(label, str) for label in labels):
        raise ValueError(f"The entry {word!r} needs a label, a list of labels or a finite valence, not {value!r:.40}.")
    return labels
