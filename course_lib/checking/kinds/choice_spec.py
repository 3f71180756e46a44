"""Options to pick from. If the choice carries points, the students' check file knows only how many options it has."""

import re
import string
from collections.abc import Mapping
from dataclasses import dataclass, field

from course_lib.checking.plain import Json, Plain, as_typed, decode_answer, encode_answer
from course_lib.checking.spec import Spec, StandIn
from course_lib.checking.verdict import Diagnosis, Verdict, no_points, unwritten

GROUP = "your choice"
LETTERS = string.ascii_lowercase


@dataclass(frozen=True)
class ChoiceSpec(Spec):
    """Its one case expects, for each option, None if it is right and else why it is wrong. Or it expects nothing."""

    kind = "choice"
    is_callable = False

    options: list[str] = field(default_factory=list)
    several: bool = False

    @property
    def is_only_recorded(self) -> bool:
        return self.cases[0].expected is None

    def examine(self, ask: StandIn) -> Verdict:
        reply, options = ask({"name": self.name}), dict(zip(LETTERS, self.options))
        form = 'the letters of your choices in quotes, such as `"a, c"`' if self.several else "one letter, in quotes"
        if "value" not in reply:
            return unwritten(self, f"Replace the `...` with {form}. Run that cell, then this one.")
        value = decode_answer(reply["value"])
        picked = _letters(value)
        if not picked or not set(picked) <= options.keys() or (picked[1:] and not self.several):
            unread = Diagnosis("not an option", f"The options are (a) to ({max(options)}). Give {form}.")
            return no_points(self, f"`{as_typed(value, 80)}` cannot be recorded as a choice.", unread)
        summary = f"You chose {listed(picked)}."
        if self.is_only_recorded:
            summary += " This check does not say whether that is right: your feedback will."
            return Verdict(self.name, "passed", {GROUP: True}, summary, words="is recorded")

        reasons = dict(zip(LETTERS, self.cases[0].expected))
        right = [letter for letter in options if reasons[letter] is None]
        if picked == right:
            return Verdict(self.name, "passed", {GROUP: True}, summary)
        explained = [f"({letter}) is wrong. {reasons[letter]}" for letter in picked if reasons[letter]]
        if self.points:  # The hint is shown in any feedback, and the key only once the work is returned.
            hint = " ".join(f"({letter}) says “{options[letter]}”" for letter in picked)
            key = [*(f"({letter}) is right: {options[letter]}" for letter in right), *explained]
        else:
            hint, key = " ".join(explained) or "What you chose is right, but another option is right too.", []
        return Verdict(self.name, "failed", {GROUP: False}, summary, {}, f"chose {listed(picked)}", hint, key=key)

    @classmethod
    def reply(cls, namespace: Mapping[str, object], request: Json) -> Json:
        value = namespace.get(request["name"], ...)
        return {} if value is ... else {"value": encode_answer(value)}


def listed(letters: list[str]) -> str:
    return " and ".join(f"({letter})" for letter in letters)


def _letters(value: Plain) -> list[str]:
    """The letters in `"b"`, `"(B)"`, `"a and c"`, `"ac"` or `["a", "c"]`. In anything else there are none."""
    parts = list(value) if isinstance(value, list | tuple | set) else [value]
    if not all(isinstance(part, str) for part in parts):
        return []
    text = re.sub(r"\b(and|options?)\b|[\s()\[\]{}.,;:&+/'\"“”‘’]", "", " ".join(parts).casefold())
    return sorted(set(text))
