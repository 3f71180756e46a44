"""A whole comparison of models: held-out predictions, a baseline, intervals, and p-values that allow for looking.

`compare_models` does it all. It is `predict_held_out` followed by `compare_predictions`: call those two yourself to
read the errors, or to apply a second metric without training again.
"""

import warnings
from collections.abc import Iterable, Mapping
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np

from course_lib._held_out import BASELINE, check_models, doubts, majority_label, predict_parts, training_and_test
from course_lib._inputs import Metric, check_list, check_number
from course_lib.features import BagOfWords
from course_lib.metrics import accuracy
from course_lib.significance import approximate_randomization, confidence_interval, paired_bootstrap

if TYPE_CHECKING:
    import pandas as pd

    from course_lib.datasets import Dataset

__all__ = ["compare_models", "compare_predictions", "holm", "majority_label", "predict_held_out"]


def holm(p_values: Iterable[float]) -> list[float]:
    """Correct m p-values for their number, by Holm's method, and return them in the order given.

    The smallest is multiplied by m, the next by m - 1, and so on. None may fall below an earlier one, or pass 1.

    >>> holm([0.04, 0.01, 0.03])
    [0.06, 0.03, 0.06]
    """
    p = _as_p_values(p_values)
    m, highest = len(p), 0.0
    for rank, i in enumerate(np.argsort(p)):
        highest = max(highest, (m - rank) * p[i])
        p[i] = min(highest, 1.0)
    return p


_WORD_COUNTS = BagOfWords()  # a default that is only ever copied


def compare_models(
    models: Mapping[str, Any],
    data: "Dataset",
    *,
    test: "Dataset | None" = None,
    folds: int | None = None,
    features: Any = _WORD_COUNTS,
    metric: Metric = accuracy,
    against: str | None = None,
    resamples: int = 10_000,
    seed: int = 0,
) -> "pd.DataFrame":
    """Train the models and a majority baseline, and return the table of their results on held-out texts.

    `predict_held_out` explains `models`, `data`, `test`, `folds` and `features`, and `compare_predictions` the rest.
    It warns if it leaves out repeated texts, if most texts are a class of their own, or if words cannot be told apart.

    >>> from course_lib.datasets import Dataset
    >>> from course_lib.naive_bayes import MultinomialNB
    >>> data = Dataset([f"{word} {n}" for n in range(10) for word in ("fun", "dull")], ["good", "bad"] * 10)
    >>> compare_models({"naive Bayes": MultinomialNB()}, data, folds=5)["score"].to_dict()
    {'majority baseline': 0.5, 'naive Bayes': 1.0}
    """
    check_models(models)
    _check_against(against, [BASELINE, *models])
    for doubt in doubts(models, data, test, folds, features, seed):
        # An ordinary warning would name the caller's file, which in a notebook is a different temporary path each run.
        warnings.warn_explicit(doubt, UserWarning, "compare_models", 0)
    predictions = predict_held_out(models, data, test=test, folds=folds, features=features, seed=seed)
    return compare_predictions(predictions, metric=metric, against=against, resamples=resamples, seed=seed)


def predict_held_out(
    models: Mapping[str, Any],
    data: "Dataset",
    *,
    test: "Dataset | None" = None,
    folds: int | None = None,
    features: Any = _WORD_COUNTS,
    seed: int = 0,
) -> "pd.DataFrame":
    """Return a row for each held-out text, with the columns "text", "gold", "majority baseline" and one for each model.

    No model is scored on a text that it learned from: a training text that repeats a held-out one, case and spacing
    aside, is left out of training.

    Args:
        models: The models by name. An estimator is given `features`. A scikit-learn pipeline, or a search over one, is
            given the texts themselves, and so is a function of (train_texts, train_labels, test_texts) that returns
            labels. Estimators are copied, so yours stay as they were.
        data: Texts with one label each. By default models learn from `data.train` and predict `data.test`.
        test: Learn from all of `data` instead, and predict these texts.
        folds: Cross-validate instead, on this many stratified folds of `data` without its repeats.
        features: A transformer, or a list of them to apply in turn, fitted on the training texts alone. With None,
            every model is given the texts.
        seed: Decides the folds.

    >>> from course_lib.datasets import Dataset
    >>> from course_lib.naive_bayes import MultinomialNB
    >>> train, test = Dataset(["fun", "dull", "slow"], ["good", "bad", "bad"]), Dataset(["fun, fun"], ["good"])
    >>> predict_held_out({"naive Bayes": MultinomialNB()}, train, test=test)
           text  gold majority baseline naive Bayes
    0  fun, fun  good               bad        good
    """
    import pandas as pd

    check_models(models)
    texts, labels, parts = training_and_test(data, test, folds, seed)
    rows = np.concatenate([held_out for _, held_out in parts])
    columns = {"text": [texts[row] for row in rows], "gold": labels[rows]}
    table = pd.DataFrame(columns | predict_parts(models, features, texts, labels, parts), index=rows)
    return table.sort_index().reset_index(drop=True)


def compare_predictions(
    predictions: Any, *, metric: Metric = accuracy, against: str | None = None, resamples: int = 10_000, seed: int = 0
) -> "pd.DataFrame":
    """Return a row of results for each system.

    The columns are `score`, with its 95% bootstrap interval from `low` to `high`; `gap`, the score minus that of the
    reference, with its paired interval from `gap_low` to `gap_high`; `p`, from approximate randomization, doubled
    because either system might have led; and `p_holm`, which is `p` corrected for the number of comparisons. Draw
    conclusions from `p_holm`: the intervals are not corrected. The reference has a gap of 0 and p = 1, and the
    table's heading names it.

    All of this measures the luck of the held-out texts, not that of the training texts. Cross-validated predictions
    are pooled and are not quite independent, so their intervals and p-values are approximate, and can be too small.

    Args:
        predictions: A table or dict with the column "gold" and one for each system. A column "text" is ignored.
        metric: A function of gold and predicted labels, for which higher is better.
        against: The reference, if you chose it before seeing any result. Otherwise the highest scorer is used, and
            since any system might have been that one, the correction is for all pairs.
        resamples: How many to draw. No `p` can be below 2 / (resamples + 1).
        seed: Decides the resamples.

    >>> table = compare_predictions({"gold": [1, 1, 0, 0], "old": [1, 0, 1, 0], "new": [1, 1, 1, 0]}, against="old")
    >>> table.loc["new", ["score", "gap", "p_holm"]].round(2).tolist()
    [0.75, 0.25, 1.0]
    """
    import pandas as pd

    if not isinstance(predictions, Mapping | pd.DataFrame) or "gold" not in predictions:
        raise ValueError('predictions must be a table or dict with a column "gold", as predict_held_out returns.')
    gold = predictions["gold"]
    systems = {name: predictions[name] for name in predictions if name not in ("text", "gold")}
    if len(systems) < 2:
        raise ValueError('A comparison needs the predictions of two or more systems beside "gold".')
    _check_against(against, list(systems))

    estimates = {name: confidence_interval(gold, systems[name], metric, resamples, seed) for name in systems}
    ranked = sorted(systems, key=lambda name: -estimates[name].score)
    reference = ranked[0] if against is None else against
    p = {}
    for a, b in combinations(ranked, 2):  # the leader comes first
        if against in (None, a, b):
            one_sided = approximate_randomization(gold, systems[a], systems[b], metric, resamples, seed).p_value
            p[frozenset((a, b))] = min(1, 2 * one_sided)
    corrected = dict(zip(p, holm(p.values())))

    rows = []
    for name, estimate in estimates.items():
        gap = paired_bootstrap(gold, systems[name], systems[reference], metric, resamples, seed)
        pair = frozenset((name, reference))
        rows.append(
            [estimate.score, *estimate.interval, gap.delta, *gap.interval, p.get(pair, 1), corrected.get(pair, 1)]
        )
    columns = pd.Index(
        ["score", "low", "high", "gap", "gap_low", "gap_high", "p", "p_holm"], name=f"against {reference}"
    )
    return pd.DataFrame(rows, index=list(systems), columns=columns, dtype=float)


def _as_p_values(p_values: Iterable[float]) -> list[float]:
    check_list(p_values, "p_values")
    return [check_number(value, "A p-value", most=1) for value in p_values]


def _check_against(against: str | None, names: list[str]) -> None:
    if against is not None and against not in names:
        raise ValueError(f"against must be the name of a system, one of {names}, not {against!r:.40}.")
