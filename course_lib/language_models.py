"""Unigram language models: each gives a word a probability, and a sentence the product of its words'.

Multinomial naive Bayes is one such model for each class. None of them models a sentence's length, so the
probabilities of all the sentences of any one length sum to 1.
"""

import math
import sys
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from course_lib._inputs import check_number, check_whole_number, iter_texts

__all__ = ["InterpolatedModel", "SpellingModel", "UniformModel", "UnigramModel"]


def unigram(count: int, tokens: int, vocabulary_size: int, alpha: float) -> float:
    """P(word), for a word seen `count` times among `tokens` tokens, with `alpha` added to every word's count.

    >>> unigram(count=2, tokens=3, vocabulary_size=3, alpha=1)
    0.5
    """
    return (count + alpha) / (tokens + alpha * vocabulary_size)


def interpolated(p_known: float, p_unknown: float, unknown_weight: float) -> float:
    """P(word), as a mixture of a model of the known words and one that allows any word.

    >>> interpolated(p_known=0, p_unknown=0.01, unknown_weight=0.5)
    0.005
    """
    return (1 - unknown_weight) * p_known + unknown_weight * p_unknown


# The classes below compute the same in logarithms, so that a long word or sentence does not underflow to 0.

_ALL_CHARACTERS = sys.maxunicode + 1


class _LanguageModel(ABC):
    """Probabilities of words and sentences. A model supplies only the log probability of one word."""

    @abstractmethod
    def _log_probability(self, word: str) -> float:
        """Return log P(word)."""

    def log_probability(self, word: str) -> float:
        """Return log P(word), which is -inf if the word is impossible."""
        if not isinstance(word, str):
            raise TypeError(f"A word must be a string, not {word!r:.40}. For a list, use sentence_probability.")
        return self._log_probability(word)

    def probability(self, word: str) -> float:
        """Return P(word)."""
        return math.exp(self.log_probability(word))

    def sentence_log_probability(self, tokens: Iterable[str]) -> float:
        """Return the sum of the tokens' log probabilities."""
        return math.fsum(map(self._log_probability, _tokens(tokens)))

    def sentence_probability(self, tokens: Iterable[str]) -> float:
        """Return the product of the tokens' probabilities. It underflows to 0 for a long text: use the log."""
        return math.exp(self.sentence_log_probability(tokens))


class UnigramModel(_LanguageModel):
    """P(word) = (count + alpha) / (tokens + alpha × vocabulary size), and 0 for a word outside the vocabulary.

    Args:
        tokens: The training text, as one list of tokens.
        alpha: What is added to each count: 0 is maximum likelihood and 1 is add-one.
        vocabulary: The possible words, by default those in `tokens`. Tokens outside it are not counted.
        smooth_unknown: Treat a word outside the vocabulary as one with a count of 0. This is a common shortcut, but
            the probabilities then sum to more than 1. `InterpolatedModel` is the proper way.

    >>> model = UnigramModel(["ha", "ha", "no"], alpha=1, vocabulary=["ha", "no", "yes"])
    >>> [round(model.probability(word), 3) for word in ["ha", "yes", "maybe"]]
    [0.5, 0.167, 0.0]
    """

    def __init__(
        self,
        tokens: Iterable[str],
        alpha: float = 0.0,
        vocabulary: Iterable[str] | None = None,
        *,
        smooth_unknown: bool = False,
    ) -> None:
        counts = Counter(_tokens(tokens))
        self.alpha = check_number(alpha, "alpha")
        self.vocabulary = frozenset(counts if vocabulary is None else _tokens(_keys(vocabulary), "vocabulary"))
        self.counts = Counter({word: n for word, n in counts.items() if word in self.vocabulary})
        self.smooth_unknown = smooth_unknown
        self._total = self.counts.total() + self.alpha * len(self.vocabulary)
        if not self._total:
            raise ValueError("There is nothing to count. Give some tokens, or a vocabulary and an alpha above 0.")

    def _log_probability(self, word: str) -> float:
        if word not in self.vocabulary and not self.smooth_unknown:
            return -math.inf
        return _log(self.counts[word] + self.alpha) - math.log(self._total)


class UniformModel(_LanguageModel):
    """Every word has probability 1 / `vocabulary_size`: a guess at how many words there are, seen or not.

    >>> round(UniformModel(1000).probability("anything"), 6)
    0.001
    """

    def __init__(self, vocabulary_size: int) -> None:
        self.vocabulary_size = check_whole_number(vocabulary_size, "vocabulary_size", least=1)

    def _log_probability(self, word: str) -> float:
        return -math.log(self.vocabulary_size)


class SpellingModel(_LanguageModel):
    """Write a word one character at a time, and after each one stop with probability `stop`.

    Every non-empty string gets a probability, and together they sum to 1, with no vocabulary size to guess. The
    model learns from each distinct word once, since new words look more like rare words than like "the". One extra
    count is shared among all of Unicode, so that no character is impossible.

    >>> model = SpellingModel(["banana", "bandana", "cabana"])
    >>> model.probability("nab") > model.probability("zip") > 0
    True
    """

    def __init__(self, tokens: Iterable[str]) -> None:
        words = set(_tokens(_keys(tokens))) - {""}
        if not words:
            raise ValueError("There are no words to learn spelling from. Give at least one token.")
        self.counts = Counter("".join(words))
        self._total = self.counts.total()
        self.stop = (len(words) + 1) / (self._total + 2)  # add-one on the choice between stopping and going on

    def _log_probability(self, word: str) -> float:
        if not word:
            return -math.inf
        length = (len(word) - 1) * math.log(1 - self.stop) + math.log(self.stop)
        return length + sum(math.log((self.counts[c] + 1 / _ALL_CHARACTERS) / (self._total + 1)) for c in word)


class InterpolatedModel(_LanguageModel):
    """P(word) = (1 - unknown_weight) × P_known(word) + unknown_weight × P_unknown(word).

    >>> model = InterpolatedModel(UnigramModel(["ha", "no"]), UniformModel(100), unknown_weight=0.1)
    >>> round(model.probability("ha"), 6), round(model.probability("maybe"), 6)
    (0.451, 0.001)
    """

    def __init__(self, known: _LanguageModel, unknown: _LanguageModel, unknown_weight: float = 0.05) -> None:
        if not isinstance(known, _LanguageModel) or not isinstance(unknown, _LanguageModel):
            raise TypeError("Give two language models, such as UnigramModel(tokens) and UniformModel(1_000_000).")
        if isinstance(known, UnigramModel) and isinstance(unknown, UniformModel):
            seen, size = len(known.vocabulary), unknown.vocabulary_size
            if size < seen:
                raise ValueError(f"vocabulary_size is {size}, but {seen} words are known. Make it at least {seen}.")
        self.known = known
        self.unknown = unknown
        self.unknown_weight = check_number(unknown_weight, "unknown_weight", most=1)

    def _log_probability(self, word: str) -> float:
        known = _log(1 - self.unknown_weight) + self.known.log_probability(word)
        unknown = _log(self.unknown_weight) + self.unknown.log_probability(word)
        return float(np.logaddexp(known, unknown))


def _tokens(tokens: Iterable[str], name: str = "tokens") -> Iterator[str]:
    if isinstance(tokens, str):
        raise TypeError(f"{name} must be a list of words, not a single string. Split it with tokenize first.")
    return iter_texts(tokens, name)


def _keys(words: Iterable[str]) -> Iterable[str]:
    """Let a dict, such as a bag's `vocabulary_`, stand for its keys."""
    return words.keys() if isinstance(words, dict) else words


def _log(x: float) -> float:
    return math.log(x) if x else -math.inf
