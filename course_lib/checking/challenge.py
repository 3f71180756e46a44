"""An open exercise: any system at all, run once on real data and scored by its accuracy."""

from functools import lru_cache
from typing import Any, NamedTuple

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
        "Your function loads a corpus, which may hold the test labels. Learn from the arguments alone; lexicons are"
        " fine."
    ),
    "too slow": "Your function overran the time allowed. Try fewer features (drop the rarest), or fewer settings.",
}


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


def outcome(spec: Spec, challenge: Challenge, result: Json) -> Outcome:
    """What became of the one call."""

    def named(name: str) -> Diagnosis:
        return Diagnosis(name, next((known.hint for known in spec.mistakes if known.name == name), HINTS[name]))

    train, test = _texts(challenge)
    if result.get("read_corpus"):
        return Outcome(0, "It reads a corpus.", named("reads the corpus"))
    if "error" in result:
        error, message = result["error"], result["message"]
        hint = crash_hint(error, message, "Call it on a few texts in a new cell, to see the whole traceback.")
        return Outcome(0, f"It raised {error}: {message}", Diagnosis(f"raises {error}", hint))
    if result["seconds"] > challenge.seconds:
        return Outcome(0, f"It took more than {challenge.seconds:g} seconds.", named("too slow"))
    predicted: Any = decode_answer(result["value"])
    if not isinstance(predicted, list | tuple):
        return Outcome(0, f"It returned {show(predicted, 80)}, not a list.", named("not the labels"))
    if len(predicted) != len(test):
        return Outcome(0, f"It made {len(predicted):,} predictions for {len(test):,} texts.", named("wrong length"))
    classes = train.classes
    if strays := [label for label in predicted if label not in classes]:
        return Outcome(0, f"It predicted {show(strays[0], 80)}.", named("not the labels"))

    accuracy, chance = sum(guess == gold for guess, gold in zip(predicted, test.labels)) / len(test), 1 / len(classes)
    summary = (
        f"Its accuracy is {accuracy:.1%} on {len(test):,} {'development' if challenge.draw is None else 'test'} texts."
    )
    if accuracy > challenge.ceiling:
        return Outcome(0, summary, named("too good to be true"))
    if len(set(predicted)) == 1:
        return Outcome(accuracy, summary, named("one class only"))
    if accuracy < chance + 0.1:
        return Outcome(
            accuracy, summary, named("labels flipped" if accuracy < chance - 0.1 else "no better than chance")
        )
    return Outcome(accuracy, summary)
