"""What a study's table of results would not show about its data."""

import unicodedata
import warnings
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from course_lib._folds import as_steps
from course_lib._held_out import _is_function, _is_pipeline, training_and_test
from course_lib.text import tokenize
from course_lib.validation import fit_and_predict

_WITHOUT_SPACES = ("CJK", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR")


def warn_of_doubts(
    models: Mapping[str, Any], data: Any, test: Any, folds: int | None, features: Any, seed: int
) -> None:
    """The warnings name no file or line: a notebook's would be a temporary path, and different on each run."""
    for doubt in _doubts(models, data, test, folds, features, seed):
        warnings.warn_explicit(doubt, UserWarning, "compare_models", 0)


def _doubts(
    models: Mapping[str, Any], data: Any, test: Any, folds: int | None, features: Any, seed: int
) -> Iterator[str]:
    texts, labels, parts = training_and_test(data, test, folds, seed)
    if test is None and folds is None and hasattr(data, "dev"):
        data, test = data.train, data.test
    given = len(data.texts) + (0 if test is None else len(test.texts))
    if (repeats := given - sum(map(len, parts[0]))) > 0:
        yield (
            f"Left out {repeats:,} of the {given:,} texts as repeats of others, so that no model is scored on a text "
            "that it learned from."
        )
    sizes = Counter(labels.tolist())
    if len(sizes) > 2 and (alone := sum(size == 1 for size in sizes.values())) > len(texts) / 2:
        yield (
            f"{alone:,} of the {len(texts):,} texts are each a class of their own, which no model can learn. Check "
            "that the labels are not ids, and that the texts and the labels have not changed places."
        )
    sample = texts[:: max(1, len(texts) // 200)]
    if sum(map(_lacks_spaces, sample)) > len(sample) / 2 and any(
        _counts_words(one, features) for one in models.values()
    ):
        yield (
            "Most texts are in a script without spaces, so a whole text or clause is taken for one token. Count "
            "characters instead: features=BagOfWords(tokenizer=character_ngrams), which is in course_lib.text."
        )


def _lacks_spaces(text: str) -> bool:
    """Text that a segmenter has already split has a space every few characters."""
    start = text[:200].strip()
    unspaced = sum(unicodedata.name(character, "").startswith(_WITHOUT_SPACES) for character in start)
    return unspaced > len(start) / 2 and start.count(" ") < len(start) / 8


def _counts_words(model: Any, features: Any) -> bool:
    """Whether the model's texts are split by our usual tokenizer, or by scikit-learn's."""
    if _is_function(model):
        return model is fit_and_predict
    if _is_pipeline(model):
        first = model.steps[0][1] if hasattr(model, "steps") else None
        return _counts_words(model.estimator, features) if first is None else _splits_at_spaces(first)
    return any(map(_splits_at_spaces, as_steps(features)))


def _splits_at_spaces(step: Any) -> bool:
    return getattr(step, "tokenizer", "") in (tokenize, None) and getattr(step, "analyzer", "word") == "word"
