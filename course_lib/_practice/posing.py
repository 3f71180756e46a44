"""Pose a problem, take its answer, and show the verdict and then the working."""

import math
import random
import re
import warnings
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import partial
from importlib import import_module
from operator import truediv

from course_lib._practice import pools
from course_lib.checking import notebook
from course_lib.checking.cards import Card, fold, list_card, verdict_card
from course_lib.checking.kinds import answer, spec_of
from course_lib.checking.locating.own_code import notebook_shell
from course_lib.checking.notebook import NotYet
from course_lib.checking.plain import Json
from course_lib.checking.verdict import judge

_MATHS = {"exp": math.exp, "log": math.log, "ln": math.log, "sqrt": math.sqrt, "e": math.e, "Fraction": truediv}
_SIGNS = str.maketrans({"−": "-", "×": "*", "÷": "/", "^": "**"})


@dataclass(frozen=True)
class Posed:
    """One problem of a pool. `blanks` has a remark for each variable that is asked for."""

    topic: str
    question: str
    blanks: dict[str, str]
    working: list[str]
    check: Json

    def marked(self, values: Mapping[str, object]) -> Card:
        """The verdict, and the working: open once it is all right, and else folded so that one can try again."""
        if unknown := values.keys() - self.blanks.keys():
            raise NotYet(f"This problem does not ask for `{min(unknown)}`. Write {self.answer_line}")
        verdict = judge(spec_of(self.check), partial(answer, {name: typed(one) for name, one in values.items()}))
        if verdict.status == "unwritten":
            verdict = replace(verdict, summary="Fill in as much as you can, or read the working.")
        card = verdict_card(replace(verdict, name=self.topic))
        steps = [f"{number}. {step}" for number, step in enumerate(self.working, 1)]
        working = fold("The working, step by step", steps, is_open=verdict.status == "passed")
        return Card(f"{card.text}\n{working.text}", card.html + working.html) if steps else card

    @property
    def answer_line(self) -> str:
        return f"practice.answer({', '.join(f'{name}=...' for name in self.blanks)})"


def typed(value: object) -> object:
    """What is typed into a box, as a number if it is arithmetic such as `3/8` or `1/(1 + e^-2)`, and else as it is."""
    if not isinstance(value, str):
        return value
    if not (text := value.strip()):
        return ...
    if len(text) > 1 and text[0] == text[-1] in "'\"":
        return text[1:-1]
    with suppress(Exception), warnings.catch_warnings(action="ignore"):
        # Whole numbers are read as floats, so that a tower of powers overflows at once instead of running for hours.
        formula = re.sub(r"(?<![\w.])(?<![\d.][eE][-+])(\d+)(?![\w.])", r"\1.0", text.translate(_SIGNS))
        result = eval(formula, {"__builtins__": {}, "math": math, **_MATHS})
        return int(result) if isinstance(result, float) and result.is_integer() else result
    return text


@dataclass
class Practice:
    """Problems to work by hand, with no points. `practice()` lists the topics, and `practice("kappa")` poses one."""

    _last: Posed | None = field(default=None, repr=False)
    _waiting: dict[str, list[Json]] = field(default_factory=dict, repr=False)

    def __repr__(self) -> str:
        return "Write practice(), with its brackets, to see the topics."

    def __call__(self, topic: str | None = None) -> None:
        try:
            problems = pools.problems_by_topic(notebook.NOTEBOOK_FOLDER)
        except ValueError as error:
            raise NotYet(str(error)) from None
        if topic is None:
            rows = [f'`practice("{name}")`' for name in problems]
            notebook.display_card(
                list_card("Run one of these for a fresh problem. It carries no points.", rows, "not run")
            )
        else:
            name = _topic_meant(str(topic), list(problems))
            _show(self._next(name, problems[name]))

    def answer(self, **values: object) -> None:
        """Mark your answer to the last problem, and show the working. With no values, only show the working."""
        if self._last is None:
            raise NotYet('There is no problem to answer yet. Run practice() for the topics, then practice("topic").')
        notebook.display_card(self._last.marked(values))

    def _next(self, topic: str, problems: list[Json]) -> Posed:
        """No problem comes again until all have come. The notebook's own random numbers are left as they are."""
        if not self._waiting.get(topic):
            self._waiting[topic] = random.Random().sample(problems, len(problems))
        self._last = Posed(topic, **self._waiting[topic].pop())
        return self._last


def _show(problem: Posed) -> None:
    """The question is ordinary output, so that it can be read and answered where widgets do not work."""
    shell, boxes = notebook_shell(), None
    with suppress(ImportError):
        if hasattr(shell, "kernel"):
            boxes = import_module("course_lib._practice.boxes").answer_boxes(problem.blanks, problem.marked)
    if boxes:
        _say(problem.question)
        import_module("IPython.display").display(boxes)
        _say(f"Run this cell again for another problem. If you see no boxes, answer with `{problem.answer_line}`")
    else:
        blanks = [f"- `{name}`{f': {remark}' if remark else ''}" for name, remark in problem.blanks.items()]
        _say("\n\n".join([problem.question, "\n".join(blanks), f"Answer with `{problem.answer_line}`"]))


def _say(markdown: str) -> None:
    if shell := notebook_shell():
        shell.display_pub.publish({"text/markdown": markdown, "text/plain": markdown})
    else:
        notebook.display_card(Card(markdown, ""))


def _topic_meant(wanted: str, topics: list[str]) -> str:
    """A topic may be named by any of its words that no other has, and in any case."""

    def words(text: str) -> set[str]:
        return {word.removesuffix("s") for word in re.findall(r"[^\W_]+", text.casefold().replace("δ", " delta"))}

    asked = words(wanted.replace("κ", "kappa")) - {"a", "the", "and"}
    found = [topic for topic in topics if words(topic) - {"a", "the", "and"} == asked]
    found = found or [topic for topic in topics if asked and asked <= words(topic)]
    if len(found) == 1:
        return found[0]
    if near := found or get_close_matches(wanted, topics):
        calls = " or ".join(f'practice("{topic}")' for topic in near)
        raise NotYet(f"There is no topic {wanted!r}. Did you mean {calls}?")
    raise NotYet(f"There is no topic {wanted!r}. The topics are: {'; '.join(topics)}.")
