"""One draw of a pencil question: its text, its key, its working and its mistakes, all from the same numbers."""

import textwrap
from collections.abc import Mapping
from typing import NamedTuple

from course_lib.checking.plain import Plain

NEAR_TIE = 0.05  # of the larger score


class Slip(NamedTuple):
    name: str
    hint: str
    values: dict[str, Plain]


class Problem:
    """What a pencil question's function returns. The `question` is Markdown, and may be indented as a whole."""

    def __init__(self, question: str) -> None:
        self._question = textwrap.dedent(question).strip()
        self._answers: dict[str, Plain] = {}
        self._remarks: dict[str, str] = {}
        self._working: list[str] = []
        self._slips: list[Slip] = []
        self._flaw = ""

    def ask(self, variable: str, value: Plain, remark: str = "") -> None:
        """Add a blank, with its right value and a few words on what belongs there."""
        self._answers[variable], self._remarks[variable] = value, " ".join(remark.split())

    def decide(self, variable: str, scores: Mapping[str, float], remark: str = "") -> None:
        """Add a blank for the label with the highest score. A draw in which the top two nearly tie is rejected."""
        best, second = sorted(scores.values(), reverse=True)[:2]
        self.require(best - second > NEAR_TIE * max(abs(best), abs(second)), f"`{variable}` is a near tie")
        self.ask(variable, max(scores, key=scores.__getitem__), remark)

    def step(self, text: str) -> None:
        """Add a step to the working, in plain text with `backticks` for code."""
        self._working.append(" ".join(text.split()))

    def mistake(self, name: str, hint: str, /, **values: Plain) -> None:
        """Add a mistake, with the values that it gets wrong. A draw in which one of those is right is rejected."""
        self._slips.append(Slip(name, " ".join(hint.split()), values))

    def require(self, condition: object, reason: str = "a `require` is not met") -> None:
        """Reject this draw unless the condition holds."""
        self._flaw = self._flaw or ("" if condition else reason)
