"""Features that you design yourself: phrases, regular expressions and any measurement of a text."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from numbers import Real
from typing import Any, Self

import numpy as np

from course_lib._estimator import TextTransformer
from course_lib._inputs import check_text, iter_texts
from course_lib.text import tokenize

__all__ = ["CueFeatures", "capital_share", "unbalanced_tags"]

Measure = Callable[[str], float]
Cue = str | re.Pattern[str] | Measure

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_TAG = re.compile(r"<(/?)([a-z][a-z0-9-]*)([\s/][^<>]*)?>")
_NEVER_CLOSED = frozenset(
    {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}
)


@dataclass(eq=False, repr=False)
class CueFeatures(TextTransformer):
    r"""Give each cue a column. Join the columns to a `BagOfWords` with `scipy.sparse.hstack` or a `FeatureUnion`.

    Args:
        cues: A dict from each column's name to its cue, which is one of three things. A string is a phrase, counted
            wherever its tokens occur in a row, whatever their case and punctuation. A pattern from `re.compile`
            counts its matches in the text as written. A function takes the text and returns a number.

    >>> cues = {"hurry": "act now", "money": re.compile(r"[£$]\d+"), "length": len}
    >>> CueFeatures(cues).fit_transform(["Act NOW: £5 or $6", "exact now"]).tolist()
    [[1.0, 2.0, 17.0], [0.0, 0.0, 9.0]]
    """

    cues: Mapping[str, Cue]

    def fit(self, texts: Iterable[str], y: Any = None) -> Self:
        """Check the cues. Nothing is learned from the texts or labels: the cues alone fix the columns."""
        if not isinstance(self.cues, Mapping) or not self.cues:
            raise ValueError('cues must be a dict with at least one name and its cue, such as {"hurry": "act now"}.')
        for name, cue in self.cues.items():
            if not (isinstance(cue, str | re.Pattern) or callable(cue)):
                raise TypeError(
                    f"The cue {name!r} must be a phrase, a compiled pattern or a function, not {cue!r:.40}."
                )
            if isinstance(cue, str) and (not tokenize(cue) or re.search(r"[\\\[|^*+]", cue)):
                raise ValueError(
                    f"The cue {name!r} is a string, so it must be a phrase of words, not {cue!r:.40}. "
                    "To match symbols or a regular expression, wrap it in re.compile."
                )
        self.cues_ = dict(self.cues)
        return self

    def fit_transform(self, texts: Iterable[str], y: Any = None) -> np.ndarray:
        """Fit, and return the values."""
        return self.fit(texts).transform(texts)

    def transform(self, texts: Iterable[str]) -> np.ndarray:
        """Return an array with a row per text and a column per cue."""
        self._check_fitted()
        tokens_of = lru_cache(maxsize=1)(tokenize)  # all the phrases share one tokenizing of each text
        measures = {name: _as_measure(cue, tokens_of) for name, cue in self.cues_.items()}
        values: list[float] = []
        for position, text in enumerate(iter_texts(texts)):
            for name, measure in measures.items():
                value = measure(text)
                if not isinstance(value, Real | np.bool_) or not math.isfinite(value):
                    raise ValueError(
                        f"The cue {name!r} gave {value!r:.40} for the text at position {position}. "
                        "Make it return a finite number for every text, an empty one included."
                    )
                values.append(float(value))
        return np.array(values, dtype=float).reshape(-1, len(measures))

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Return the name of each column.

        >>> CueFeatures({"length": len}).fit([]).get_feature_names_out().tolist()
        ['length']
        """
        self._check_fitted()
        return np.array([str(name) for name in self.cues_], dtype=object)


def capital_share(text: str) -> float:
    """Return the share of a text's letters that are capitals, or 0 if it has no letters.

    >>> capital_share("WIN a £5 mug!")
    0.42857142857142855
    """
    letters = list(filter(str.isalpha, check_text(text, "capital_share")))
    return sum(map(str.isupper, letters)) / len(letters) if letters else 0.0


def unbalanced_tags(text: str) -> int:
    """Count the HTML tags that lack a partner: for each name, the gap between its openings and its closings.

    Order and case do not matter. Comments are skipped, and so are tags that need no partner: `<br>`, `<img>`, `<x/>`.

    >>> unbalanced_tags("<p><b><b>Win</b><br></i></p>")
    2
    """
    left_open: Counter[str] = Counter()
    for slash, name, rest in _TAG.findall(_COMMENT.sub("", check_text(text, "unbalanced_tags").lower())):
        if name not in _NEVER_CLOSED and not rest.endswith("/"):
            left_open[name] += -1 if slash else 1
    return sum(map(abs, left_open.values()))


def _as_measure(cue: Cue, tokens_of: Callable[[str], list[str]]) -> Measure:
    if isinstance(cue, str):
        phrase = tokenize(cue)
        return lambda text: _count_phrase(tokens_of(text), phrase)
    if isinstance(cue, re.Pattern):
        return lambda text: len(cue.findall(text))
    return cue


def _count_phrase(tokens: list[str], phrase: list[str]) -> int:
    return sum(tokens[i : i + len(phrase)] == phrase for i, token in enumerate(tokens) if token == phrase[0])
