"""An open exercise: any system at all, run on real data and scored by its accuracy."""

from functools import lru_cache
from typing import Any, NamedTuple

from course_lib.checking.calling import StandIn
from course_lib.checking.crashes import crash_hint
from course_lib.checking.diagnoses import Diagnosis
from course_lib.checking.plain import Json, decode_answer, show
from course_lib.checking.spec import Challenge, Spec
from course_lib.datasets import Dataset, load

HINTS = {
    "wrong length": (
        "Return one prediction for each text in `test_texts`, in their order. Did you predict for the training texts?"
    ),
    "not the labels": (
        "Return the labels themselves, spelled as in `train_labels`, not probabilities, scores or class numbers."
    ),
    "one class only": (
        "Every prediction is the same. Is the model fitted on the features, and are the test texts transformed by the"
        " same fitted object?"
    ),
    "labels flipped": (
        "You are wrong far more often than chance would be, so the two classes have changed places. Check the sign of"
        " the score, or the order of `classes_`."
    ),
    "no better than chance": (
        "The predictions have nothing to do with the texts. Were texts and labels shuffled apart, or the features"
        " fitted again on the test texts?"
    ),
    "too good to be true": (
        "No system that learns from these training texts is this accurate, so it must have seen the test labels. Learn"
        " from the arguments alone."
    ),
    "reads the corpus": (
        "Learn from the arguments alone: no other texts, whether your function loads them or gets them from a variable,"
        ' a helper or a default argument. The installed lexicon, `load("vader")`, is fine.'
    ),
    "trained beforehand": (
        "Your function relies on something that was learned from other texts before it was called. Do all the fitting"
        " and counting inside the function, afresh on each call, from `train_texts` and `train_labels`. Settings that"
        " you chose beforehand are fine."
    ),
    "downloaded lexicon": (
        "Grading has no network, so only an installed lexicon is allowed, wherever in the notebook it is loaded. Use"
        ' `load("vader")`.'
    ),
    "too slow": "Your function overran the time allowed. Try fewer features (drop the rarest), or fewer settings.",
}
# A system that comes this close to its own accuracy, given so few training texts of each class, learned elsewhere.
_FEW_TEXTS = 5
_CLOSE = 0.05
_TEXTS_TO_COMPARE = 1000


class Outcome(NamedTuple):
    """`accuracy` is 0 for a system that breaks the rules."""

    accuracy: float
    summary: str
    diagnosis: Diagnosis | None = None


@lru_cache(maxsize=2)
def _texts(challenge: Challenge) -> tuple[Dataset, Dataset]:
    """The training texts are fixed. The visible check scores on others from the training split."""
    data = load(challenge.data)
    train = data.train.sample(challenge.train)
    if challenge.draw is not None:
        return train, data.test.sample(challenge.test, challenge.draw)
    used, larger = set(train.texts), data.train.sample(challenge.train + challenge.test // 2)
    rows = [row for row, text in enumerate(larger.texts) if text not in used]
    return train, Dataset([larger.texts[row] for row in rows], [larger.labels[row] for row in rows])


def request_for(spec: Spec, challenge: Challenge) -> Json:
    train, test = _texts(challenge)
    return {"name": spec.name, "calls": [[train.texts, train.labels, test.texts]], "seconds": challenge.seconds}


def outcome(spec: Spec, challenge: Challenge, result: Json, stand_in: StandIn) -> Outcome:
    """What became of the call. A system that may have been trained beforehand is called once more, to find out."""

    def named(name: str) -> Diagnosis:
        return Diagnosis(name, next((known.hint for known in spec.mistakes if known.name == name), HINTS[name]))

    train, test = _texts(challenge)
    if source := result.get("read_corpus"):
        return Outcome(0, f"It reads a corpus, in `{source:.80}`.", named("reads the corpus"))
    if source := result.get("downloaded_lexicon"):
        return Outcome(0, f"It uses a lexicon that is not installed, in `{source:.80}`.", named("downloaded lexicon"))
    if "error" in result:
        error, message = result["error"], result["message"]
        hint = crash_hint(error, message, "Call it on a few texts in a new cell, to see the whole traceback.")
        return Outcome(0, f"It raised {error}: {message}", Diagnosis(f"raises {error}", hint))
    if result["seconds"] > challenge.seconds:
        return Outcome(0, f"It took more than {challenge.seconds:g} seconds on one core.", named("too slow"))
    predicted: Any = decode_answer(result["value"])
    if not isinstance(predicted, list | tuple):
        return Outcome(0, f"It returned {show(predicted, 80)}, not a list.", named("not the labels"))
    if len(predicted) != len(test):
        return Outcome(0, f"It made {len(predicted):,} predictions for {len(test):,} texts.", named("wrong length"))
    classes = train.classes
    if strays := [label for label in predicted if label not in classes]:
        return Outcome(0, f"It predicted {show(strays[0], 80)}.", named("not the labels"))

    right = _right(predicted, test)
    accuracy, chance = right / len(test), 1 / len(classes)
    shown = 1000 * right // len(test) / 1000  # rounded down, so that it never seems to reach a level that it misses
    summary = (
        f"Its accuracy is {shown:.1%} on {len(test):,} {'development' if challenge.draw is None else 'test'} texts."
    )
    if accuracy > challenge.ceiling:
        return Outcome(0, summary, named("too good to be true"))
    earns = accuracy >= min(case.expected for case in spec.cases)
    if earns and (source := result.get("large_data")) and _needs_no_training(spec, challenge, predicted, stand_in):
        summary = f"It uses `{source:.80}`, and does about as well when it is given hardly any training texts."
        return Outcome(0, summary, named("trained beforehand"))
    if len(set(predicted)) == 1:
        return Outcome(accuracy, summary, named("one class only"))
    if accuracy < chance + 0.1:
        return Outcome(
            accuracy, summary, named("labels flipped" if accuracy < chance - 0.1 else "no better than chance")
        )
    return Outcome(accuracy, summary)


def _right(predicted: Any, test: Dataset) -> int:
    return sum(guess == gold for guess, gold in zip(predicted, test.labels))


def _needs_no_training(spec: Spec, challenge: Challenge, predicted: Any, stand_in: StandIn) -> bool:
    """Whether the system repeats its success when it is given next to nothing to learn from."""
    train, test = _texts(challenge)
    few, texts = train.sample(min(len(train), _FEW_TEXTS * len(train.classes))), test.texts[:_TEXTS_TO_COMPARE]
    (result,) = stand_in(request_for(spec, challenge) | {"calls": [[few.texts, few.labels, texts]]})["results"]
    again = decode_answer(result.get("value"))
    if not isinstance(again, list | tuple) or len(again) != len(texts):
        return False  # an honest system may well fail on so few texts
    return _right(again, test) >= _right(predicted[: len(texts)], test) - _CLOSE * len(texts)
