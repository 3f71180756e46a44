"""The rounds of a study: which texts each model learns from, what it predicts, and what is doubtful about the data."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from course_lib._estimator import fresh
from course_lib._fast.folds import fold_features
from course_lib._inputs import as_labels, check_whole_number, iter_texts, labels_for, repeat_key
from course_lib._inputs.folds import Pairs, as_steps, given_folds
from course_lib.text import tokenize
from course_lib.validation import fit_and_predict, stratified_folds

BASELINE = "majority baseline"
# Scripts that put no spaces between words, by the first word of their characters' Unicode names.
_WITHOUT_SPACES = ("CJK", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR")


# `study` exports this. It must stay importable from here too, because courses made by earlier releases have their own
# copies of lesson 11's declarations, which import it from this module.
def majority_label(labels: Any) -> Any:
    """Return the commonest label, which the baseline predicts for every text. A tie goes to the first in sorted order.

    >>> majority_label(["spam", "ham", "spam"])
    'spam'
    """
    classes, counts = np.unique(labels, return_counts=True)
    return classes[counts.argmax()].item()


def check_models(models: Any) -> None:
    """Insist on named models that can be trained, before any time goes into training."""
    if not isinstance(models, Mapping) or not models:
        raise TypeError('models must be a dict of one or more models by name, as in {"naive Bayes": MultinomialNB()}.')
    for name, model in models.items():
        if name in ("text", "gold", BASELINE):
            raise ValueError(f"The name {name!r} is taken by a column of the predictions. Give that model another.")
        if not _is_function(model):
            fresh(model, f"The model {name!r}", "fit", "predict")


def training_and_test(data: Any, test: Any, folds: int | None, seed: int) -> tuple[list[str], np.ndarray, Pairs]:
    """Return all the texts and labels, and each round's training and held-out rows, which share no text."""
    for name, given in [("data", data), ("test", data if test is None else test)]:
        if not hasattr(given, "without_repeats"):
            raise TypeError(f"{name} must be a Dataset: use load(name), read_table(path) or Dataset(texts, labels).")
    if folds is not None:
        if test is not None:
            raise ValueError("Give test= to score on a test set or folds= to cross-validate, but not both.")
        texts, labels = _columns(data.without_repeats())
        parts = given_folds(stratified_folds(labels, check_whole_number(folds, "folds", least=2), seed), texts, labels)
    else:
        train, test = (data.train, data.test) if test is None else (data, test)
        texts, labels = _columns(train, test)
        border, held_out = len(train.texts), set(map(repeat_key, test.texts))
        unseen = [row for row in range(border) if repeat_key(texts[row]) not in held_out]
        if not unseen:
            raise ValueError("Every training text is also a test text. Give test= texts that the models have not seen.")
        parts = [(np.array(unseen), np.arange(border, len(texts)))]
        if not np.isin(labels[border:], labels[:border]).any():
            raise ValueError(
                "No test label occurs among the training labels. Spell them in the same way in both. If each text is a"
                " class of its own, the labels may be ids, or may have changed places with the texts."
            )
    if any(len(np.unique(labels[rows])) < 2 for rows, _ in parts):
        raise ValueError("The training texts have only one class. Give several different texts of two or more.")
    return texts, labels, parts


def predict_parts(
    models: Mapping[str, Any], features: Any, texts: list[str], labels: np.ndarray, parts: Pairs
) -> dict[str, np.ndarray]:
    """Return the predictions of the baseline and of each model, one round after another."""
    reads_texts = {name: _is_function(model) or _is_pipeline(model) for name, model in models.items()}
    steps = [] if all(reads_texts.values()) else as_steps(features)
    predicted: dict[str, list[Any]] = {name: [] for name in [BASELINE, *models]}
    for (train, test), matrices in zip(parts, fold_features(steps, texts, labels, parts)):
        predicted[BASELINE] += [majority_label(labels[train])] * len(test)
        for name, model in models.items():
            inputs = ([texts[row] for row in train], [texts[row] for row in test]) if reads_texts[name] else matrices
            predicted[name] += _predict(name, model, inputs[0], labels[train], inputs[1], len(test))
    return {name: np.array(column) for name, column in predicted.items()}


def _predict(name: str, model: Any, X_train: Any, labels: np.ndarray, X_test: Any, n: int) -> list[Any]:
    try:
        if _is_function(model):
            result = model(X_train, labels.tolist(), X_test)
        else:
            learner = fresh(model, "model")
            learner.fit(X_train, labels)
            result = learner.predict(X_test)
    except Exception as error:
        error.add_note(f"This came from the model {name!r}.")
        if _is_pipeline(model):
            error.add_note("A pipeline is given the texts themselves, so its first step must turn them into numbers.")
        raise
    predicted = as_labels(result, f"The predictions of {name!r}").tolist()
    if len(predicted) != n:
        raise ValueError(f"{name!r} made {len(predicted)} predictions for {n} texts. It must make one for each.")
    if unknown := sorted(set(predicted) - set(labels.tolist())):
        raise ValueError(
            f"{name!r} predicted {unknown[0]!r:.40}, which is not a label. It must predict training labels."
        )
    return predicted


def doubts(
    models: Mapping[str, Any], data: Any, test: Any, folds: int | None, features: Any, seed: int
) -> Iterator[str]:
    """Yield a warning for each fault in the data that the table of results would not show."""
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
    is_unspaced = sum(map(_lacks_spaces, sample)) > len(sample) / 2
    if is_unspaced and any(_counts_words(model, features) for model in models.values()):
        yield (
            "Most texts are in a script without spaces, so a whole text or clause is taken for one token. Count "
            "characters instead: features=BagOfWords(tokenizer=character_ngrams), which is in course_lib.text."
        )


def _lacks_spaces(text: str) -> bool:
    """Whether the text is in a script without spaces, and no segmenter has put spaces between its words."""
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


def _columns(*sets: Any) -> tuple[list[str], np.ndarray]:
    for data in sets:
        labels_for(len(data.texts), data.labels)  # Each set is checked by itself, since two faults could cancel out.
    texts = [text for data in sets for text in iter_texts(data.texts)]
    return texts, as_labels([label for data in sets for label in data.labels])


def _is_function(model: Any) -> bool:
    return callable(model) and not isinstance(model, type) and not hasattr(model, "fit")


def _is_pipeline(model: Any) -> bool:
    """Whether this is a pipeline, or a search such as GridSearchCV that keeps one in its `estimator`."""
    return hasattr(model, "steps") or (hasattr(model, "estimator") and _is_pipeline(model.estimator))
