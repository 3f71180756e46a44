"""From texts to a matrix of counts, with a row per document and a column per word."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, count, filterfalse, islice, repeat
from typing import Any, Self

import numpy as np
from scipy import sparse

from course_lib._estimator import TextTransformer
from course_lib._fast.ngrams import choose_columns, count_matrix, find_ngrams
from course_lib._inputs import check_whole_number, iter_texts, iter_tokens
from course_lib.text import tokenize

__all__ = ["BagOfWords"]


def ngrams(tokens: list[str], n: int) -> list[str]:
    """Return every run of `n` tokens.

    >>> ngrams(["not", "much", "fun"], 2)
    ['not much', 'much fun']
    """
    return [" ".join(tokens[start : start + n]) for start in range(len(tokens) - n + 1)]


def count_words(documents: list[list[str]], vocabulary: list[str]) -> list[list[int]]:
    """Return how often each document has each word. `BagOfWords` makes the same table, but stores no zeros.

    >>> count_words([["good", "good", "fun"], ["no", "fun"]], vocabulary=["fun", "good"])
    [[1, 2], [1, 0]]
    """
    return [[counts[word] for word in vocabulary] for counts in map(Counter, documents)]


_BATCH = 5_000  # documents that `transform` counts at a time, which bounds its memory for unknown n-grams


@dataclass(eq=False, repr=False)
class BagOfWords(TextTransformer):
    """Count the words of each text. `fit` learns the vocabulary, and `transform` drops any word outside it.

    Args:
        tokenizer: A function from a text to its tokens.
        ngram_range: The shortest and longest runs of tokens to count: (1, 2) is words and pairs of words.
        binary: Count a word at most once in each document.
        stop_words: Tokens to drop, before n-grams are formed.
        min_count: Keep only what occurs this many times in all the training texts together.

    Attributes:
        vocabulary_: The column of each word. Columns are in sorted order.

    >>> bag = BagOfWords()
    >>> bag.fit_transform(["Good, good fun", "no fun"]).toarray().tolist()
    [[1, 2, 0], [1, 0, 1]]
    >>> bag.vocabulary_
    {'fun': 0, 'good': 1, 'no': 2}
    """

    tokenizer: Callable[[str], Iterable[str]] = tokenize
    ngram_range: tuple[int, int] = (1, 1)
    binary: bool = False
    stop_words: Collection[str] | None = None
    min_count: int = 1

    def fit(self, texts: Iterable[str], y: Any = None) -> Self:
        """Learn the vocabulary. `y` is ignored: a pipeline passes the labels to every step."""
        self.fit_transform(texts)
        return self

    def fit_transform(self, texts: Iterable[str], y: Any = None) -> sparse.csr_matrix:
        """Learn the vocabulary and return the counts, reading the texts once."""
        min_count = check_whole_number(self.min_count, "min_count", least=1)
        found, n_documents = find_ngrams(self._tokens(texts), *self._lengths())
        if not n_documents:
            raise ValueError("There are no texts to learn a vocabulary from. Give at least one.")
        names, columns = choose_columns(found, min_count)
        if not len(names):
            raise ValueError(
                "The vocabulary is empty: the texts have no words, or stop_words, ngram_range or min_count leave none."
            )
        counts = count_matrix(found, columns, (n_documents, len(names)))
        del found  # make room for the vocabulary
        self.vocabulary_ = dict(zip(names, count()))
        return self._clip(counts)

    def transform(self, texts: Iterable[str]) -> sparse.csr_matrix:
        """Return the counts of the vocabulary's words in each text."""
        self._check_fitted()
        documents = self._tokens(texts)
        width = len(self.vocabulary_)
        parts = [sparse.csr_matrix((0, width), dtype=np.int64)]
        for first in documents:
            found, n_documents = find_ngrams(chain([first], islice(documents, _BATCH - 1)), *self._lengths())
            columns = [np.fromiter(map(self.vocabulary_.get, some.names, repeat(-1)), np.int32) for some in found]
            parts.append(count_matrix(found, columns, (n_documents, width)))
        return self._clip(sparse.vstack(parts, format="csr"))

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Return the word of each column.

        >>> BagOfWords(ngram_range=(1, 2)).fit(["not good"]).get_feature_names_out().tolist()
        ['good', 'not', 'not good']
        """
        self._check_fitted()
        return np.array(list(self.vocabulary_), dtype=object)

    def _tokens(self, texts: Iterable[str]) -> Iterator[Iterable[str]]:
        if isinstance(self.stop_words, str | Iterator):
            raise TypeError("stop_words must be a list or set of words, such as course_lib.text.STOP_WORDS.")
        stop_words = set() if self.stop_words is None else set(iter_texts(self.stop_words, "stop_words"))
        for tokens in iter_tokens(texts, self.tokenizer):
            yield filterfalse(stop_words.__contains__, tokens) if stop_words else tokens

    def _lengths(self) -> tuple[int, int]:
        match self.ngram_range:
            case (int() | np.integer() as shortest, int() | np.integer() as longest) if 1 <= shortest <= longest:
                return int(shortest), int(longest)
        raise ValueError(f"ngram_range must be (shortest, longest), such as (1, 2), not {self.ngram_range!r}.")

    def _clip(self, counts: sparse.csr_matrix) -> sparse.csr_matrix:
        if self.binary:
            counts.data.fill(1)
        return counts
