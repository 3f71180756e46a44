"""An open exercise: any system at all, run on real data and scored by its accuracy."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Self

from course_lib.checking import conditions, outside_data, supplied
from course_lib.checking.calling import Answer, call_once, with_function
from course_lib.checking.crashes import crash_hint
from course_lib.checking.plain import Json, Plain, as_typed, decode_answer
from course_lib.checking.spec import Spec, StandIn
from course_lib.checking.verdict import Diagnosis, Verdict, verdict_without_results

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
# To find out whether a system was trained beforehand, it is called again with a few training texts of each class.
# If its accuracy stays close to what it was, it must have learned from somewhere else.
_FEW_TEXTS = 5
_CLOSE = 0.05
_TEXTS_TO_COMPARE = 1000


@dataclass(frozen=True)
class Challenge:
    """The terms of an open exercise. `draw` is the seed of the hidden test's texts, and None in the visible check."""

    data: str
    train: int
    test: int
    seconds: float
    ceiling: float
    draw: int | None = None


@dataclass(frozen=True)
class OpenSpec(Spec):
    """Each case is a level of accuracy to reach, and a group of its own."""

    kind = "open"
    is_named_in_file = False
    megabytes = 1800

    challenge: Challenge = field(kw_only=True)

    @property
    def extra_seconds(self) -> float:
        return self.challenge.seconds

    @classmethod
    def is_stored_as(cls, entry: Json) -> bool:
        return "challenge" in entry

    @classmethod
    def from_json(cls, entry: Json) -> Self:
        return super().from_json(entry | {"challenge": Challenge(**entry["challenge"])})

    def examine(self, ask: StandIn) -> Verdict:
        train, texts, _ = _texts(self.challenge)
        reply = ask({"name": self.name, "calls": [[train.texts, train.labels, texts]]})
        if verdict := verdict_without_results(self, reply):
            return verdict
        accuracy, summary, diagnosis = self._scored(reply["results"][0], ask)
        groups = {case.group: accuracy >= case.expected for case in self.cases}
        if all(groups.values()):
            return Verdict(self.name, "passed", groups, f"{summary} That clears every level.")
        if diagnosis is None:
            goal = next(case.expected for case in self.cases if not groups[case.group])
            summary += f" That clears {sum(groups.values())} of {len(groups)} levels; the next is {100 * goal:g}%."
        return Verdict(self.name, "failed", groups, summary, mistake="short of the top level").explained_by(diagnosis)

    @classmethod
    def reply(cls, namespace: Mapping[str, object], request: Json) -> Json:
        """The system may call any library, but it is timed and must learn from its arguments alone."""
        name, (arguments,) = request["name"], request["calls"]

        def run_system(function: Answer) -> Json:
            with outside_data.watching(function, name, arguments[0]) as findings, conditions.on_one_core() as seconds:
                result = call_once(function, arguments) | {"seconds": seconds()}
            return {"results": [result | findings]}

        return with_function(namespace, name, run_system)

    def _scored(self, result: Json, ask: StandIn) -> tuple[float, str, Diagnosis | None]:
        """The system's accuracy, which is 0 if it breaks the rules, a summary of the call, and what went wrong.

        A system that may have been trained beforehand is called once more, to find out.
        """

        def named(name: str) -> Diagnosis:
            return Diagnosis(name, next((known.hint for known in self.mistakes if known.name == name), HINTS[name]))

        challenge = self.challenge
        train, _, gold = _texts(challenge)
        if source := result.get("read_corpus"):
            return 0, f"It reads a corpus, in `{source:.80}`.", named("reads the corpus")
        if source := result.get("downloaded_lexicon"):
            return 0, f"It uses a lexicon that is not installed, in `{source:.80}`.", named("downloaded lexicon")
        if "error" in result:
            error, message = result["error"], result["message"]
            hint = crash_hint(error, message, "Call it on a few texts in a new cell, to see the whole traceback.")
            return 0, f"It raised {error}: {message}", Diagnosis(f"raises {error}", hint)
        if result["seconds"] > challenge.seconds:
            return 0, f"It took more than {challenge.seconds:g} seconds on one core.", named("too slow")
        predicted = decode_answer(result["value"])
        if not isinstance(predicted, list | tuple):
            return 0, f"It returned {as_typed(predicted, 80)}, not a list.", named("not the labels")
        if len(predicted) != len(gold):
            return 0, f"It made {len(predicted):,} predictions for {len(gold):,} texts.", named("wrong length")
        classes = train.classes
        if strays := [label for label in predicted if label not in classes]:
            return 0, f"It predicted {as_typed(strays[0], 80)}.", named("not the labels")

        right = _right(predicted, gold)
        accuracy, chance = right / len(gold), 1 / len(classes)
        shown = 1000 * right // len(gold) / 1000  # rounded down, so that it never seems to reach a level that it misses
        part = "development" if challenge.draw is None else "test"
        summary = f"Its accuracy is {shown:.1%} on {len(gold):,} {part} texts."
        if accuracy > challenge.ceiling:
            return 0, summary, named("too good to be true")
        earns = accuracy >= min(case.expected for case in self.cases)
        if earns and (source := result.get("large_data")) and self._needs_no_training(predicted, ask):
            summary = f"It uses `{source:.80}`, and does about as well when it is given hardly any training texts."
            return 0, summary, named("trained beforehand")
        if len(set(predicted)) == 1:
            return accuracy, summary, named("one class only")
        if accuracy < chance + 0.1:
            return accuracy, summary, named("labels flipped" if accuracy < chance - 0.1 else "no better than chance")
        return accuracy, summary, None

    def _needs_no_training(self, predicted: Sequence[Plain], ask: StandIn) -> bool:
        """Whether the system repeats its success when it is given next to nothing to learn from."""
        train, texts, gold = _texts(self.challenge)
        few, texts = train.sample(min(len(train), _FEW_TEXTS * len(train.classes))), texts[:_TEXTS_TO_COMPARE]
        (result,) = ask({"name": self.name, "calls": [[few.texts, few.labels, texts]]})["results"]
        again = decode_answer(result.get("value"))
        if not isinstance(again, list | tuple) or len(again) != len(texts):
            return False  # an honest system may well fail on so few texts
        return _right(again, gold) >= _right(predicted[: len(texts)], gold) - _CLOSE * len(texts)


@lru_cache(maxsize=2)
def _texts(challenge: Challenge) -> tuple[Any, list[str], list[str]]:
    """The training set, the texts to classify, and their labels. The visible check never touches the test split."""
    data = supplied.load(challenge.data)
    train = data.train.sample(challenge.train)
    if challenge.draw is not None:
        test = data.test.sample(challenge.test, challenge.draw)
        return train, test.texts, test.labels
    used, larger = set(train.texts), data.train.sample(challenge.train + challenge.test // 2)
    unseen = [(text, label) for text, label in zip(larger.texts, larger.labels) if text not in used]
    return train, [text for text, _ in unseen], [label for _, label in unseen]


def _right(predicted: Sequence[Plain], gold: list[str]) -> int:
    return sum(guess == label for guess, label in zip(predicted, gold))
