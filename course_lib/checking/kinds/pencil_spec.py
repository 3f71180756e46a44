"""Values to work out by hand: the student's variables are read, and compared with the right values' digests.

The check file holds only digests, so opening it does not show the answers (guessing would still find them).
"""

import hashlib
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from course_lib.checking.compare import is_number
from course_lib.checking.plain import Json, Plain, as_typed, decode_answer, encode_answer
from course_lib.checking.spec import Case, Spec, StandIn
from course_lib.checking.verdict import Diagnosis, Verdict, behaviour_of, unwritten

FIGURES = 3


@dataclass(frozen=True)
class PencilSpec(Spec):
    """Each case is one variable to fill in, and a group of its own. Only a hidden test has the `working`."""

    kind = "pencil"
    is_named_in_file = False
    is_callable = False

    working: list[str] = field(default_factory=list)

    @property
    def answer_names(self) -> list[str]:
        return self.groups

    def to_json(self) -> Json:
        entry = super().to_json() | {"pencil": True}
        return {key: value for key, value in entry.items() if key != "working" or value}

    @classmethod
    def is_stored_as(cls, entry: Json) -> bool:
        return entry["pencil"]

    def examine(self, ask: StandIn) -> Verdict:
        values = {name: decode_answer(value) for name, value in ask({"variables": self.groups})["variables"].items()}
        if not values:
            return unwritten(self, "Replace each `...` with your answer, run that cell, then this one.")
        groups = {
            case.group: matches(case.group, values.get(case.group), case.expected["right"]) for case in self.cases
        }
        if all(groups.values()):
            return Verdict(self.name, "passed", groups, "Every value is right.")
        wrong = [case for case in self.cases if case.group in values and not groups[case.group]]
        if not wrong:
            blank = ", ".join(f"`{name}`" for name in self.groups if name not in values)
            summary = f"Right so far. Still to fill in: {blank}."
            return Verdict(self.name, "failed", groups, summary, mistake="left blank", key=self.working)
        # The first wrong value is the one to start with, unless nothing explains it and a later one has a sure hint.
        hints = [_hint_for(self, wrong[start:], values) for start in range(len(wrong))]
        start = next((at for at, hint in enumerate(hints) if hint and (hint.certain or not at)), 0)
        first = wrong[start].group
        summary = f"{sum(groups.values())} of {len(groups)} values are right. Start with `{first}`."
        evidence, behaviour = (
            {"You wrote": f"{first} = {as_typed(values[first])}"},
            behaviour_of([first, values[first]]),
        )
        verdict = Verdict(self.name, "failed", groups, summary, evidence, behaviour=behaviour, key=self.working)
        return verdict.explained_by(hints[start])

    @classmethod
    def reply(cls, namespace: Mapping[str, object], request: Json) -> Json:
        written = [name for name in request["variables"] if namespace.get(name, ...) is not ...]
        return {"variables": {name: encode_answer(namespace[name]) for name in written}}


def _form_digest(variable: str, form: str) -> str:
    return hashlib.sha256(f"{variable}={form}".encode(errors="replace")).hexdigest()[:12]


def _rounded(number: Plain, figures: int) -> str:
    return f"{float(number) + 0.0:.{figures - 1}e}"


def digests(variable: str, value: Plain, figures: int = FIGURES) -> list[str]:
    """The digests of what may be written for `value`: a count exactly, another number rounded either way."""
    if isinstance(value, str):
        forms = {value.strip().casefold()}
    elif isinstance(value, int):
        forms = {str(int(value))}
    else:
        forms = {_rounded(float(value) * nudge, figures) for nudge in (1 - 5e-4, 1, 1 + 5e-4)}
    return sorted(_form_digest(variable, form) for form in forms)


def matches(variable: str, received: Plain, accepted: list[str], figures: int = FIGURES) -> bool:
    if isinstance(received, str):
        forms = [received.strip().casefold()]
    elif is_number(received) and abs(received) < 1e300:
        forms = [_rounded(received, figures)] + ([str(int(received))] if received == int(received) else [])
    else:
        return False
    return any(_form_digest(variable, form) in accepted for form in forms)


_SLIPS: list[tuple[str, Callable[[float], float], str]] = [
    ("percentage", lambda x: x / 100, "That is a percentage. Give a proportion, which lies between 0 and 1."),
    ("a hundredth", lambda x: x * 100, "That is a hundredth of the right value. Is a percentage asked for?"),
    ("sign", lambda x: -x, "The size is right, but look at the sign."),
    ("upside down", lambda x: 1 / x, "The fraction is upside down."),
    ("log for probability", math.exp, "That is the logarithm of what is asked for."),
    ("probability for log", math.log, "The logarithm of that is asked for."),
]


def _hint_for(spec: Spec, wrong: list[Case], values: dict[str, Plain]) -> Diagnosis | None:
    """A hint for the first wrong blank, from the known mistake that explains it and most of the others."""
    variable, expected = wrong[0].group, wrong[0].expected
    received = values[variable]
    explained = [
        {
            case.group
            for case, result in zip(spec.cases, mistake.results)
            if result and case in wrong and matches(case.group, values[case.group], result["value"])
        }
        for mistake in spec.mistakes
    ]
    candidates = [pair for pair in zip(explained, spec.mistakes) if variable in pair[0]]
    if candidates:
        _, mistake = max(candidates, key=lambda pair: (len(pair[0]), -sum(map(bool, pair[1].results))))
        return Diagnosis(mistake.name, mistake.hint)
    if expected["kind"] == "text":
        return None if isinstance(received, str) else Diagnosis("wrong type or shape", "Give a word here, in quotes.")
    if not is_number(received):
        hint = "Give one number, such as `0.375` or `3 / 8`: no quotes, and a point, not a comma."
        return Diagnosis("wrong type or shape", hint)
    if matches(variable, received, expected["near"], FIGURES - 1):
        hint = "That is close. Round nothing on the way, and give a fraction or at least three significant figures."
        return Diagnosis("rounding", hint, certain=False)
    # A number of one figure, such as 2 for 0.5, may fit a slip by chance. 0 and 1 are the commonest guesses of all.
    certain = len(f"{float(min(abs(received), 1e300)):.{FIGURES}g}".replace(".", "").partition("e")[0].strip("0")) > 1
    for name, undo, hint in _SLIPS if received not in (0, 1) else []:
        try:
            if matches(variable, undo(float(received)), expected["right"]):
                return Diagnosis(name, hint, certain)
        except (ArithmeticError, ValueError):
            continue
    return None
