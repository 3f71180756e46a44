"""The vocabulary of `autograde_tests/`. docs/authoring.md shows it at work."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any

from bayescamp.errors import CourseError
from course_lib.checking.spec import Challenge

Function = Callable[..., Any]
Draw = Callable[[Random], dict[str, Any]]


@dataclass(eq=False)
class Exercise:
    """One graded exercise. Make it with `@exercise`, `@pencil` or `@challenge`, then add to it with its methods."""

    reference: Function
    points: float
    is_pencil: bool = False
    helpers: Sequence[Function] = ()
    accept: Function | None = None
    relative: float = 1e-7
    absolute: float | None = None
    challenge: Challenge | None = None
    levels: Sequence[float] = ()
    examples: list[dict[str, Any]] = field(default_factory=list)
    groups: dict[str, Draw] = field(default_factory=dict)
    mistakes: list[Function] = field(default_factory=list)
    right_answers: list[Function] = field(default_factory=list)

    def __post_init__(self) -> None:
        if isinstance(self.points, bool) or not isinstance(self.points, int | float) or not self.points > 0:
            raise self.error(f"its points must be a number above 0, not {self.points!r}")

    @property
    def name(self) -> str:
        return self.reference.__name__

    @property
    def parameters(self) -> list[str]:
        return list(inspect.signature(self.reference).parameters)

    def error(self, problem: str) -> CourseError:
        return CourseError(f"Exercise `{self.name}`: {problem}.")

    def example(self, *arguments: Any, **named: Any) -> None:
        """Add a call that is small enough to check by hand. A failing example is shown before any other case."""
        try:
            self.examples.append(dict(inspect.signature(self.reference).bind(*arguments, **named).arguments))
        except TypeError as error:
            raise self.error(f"an example does not fit its parameters ({error})") from None

    def cases(self, group: str) -> Callable[[Draw], Draw]:
        """Add a group of cases: a function from a `random.Random` to one call's arguments, by name."""
        if not isinstance(group, str) or group in self.groups or group == "examples":
            raise self.error(f'each group needs a name of its own, as in @{self.name}.cases("typical")')

        def add(draw: Draw) -> Draw:
            self.groups[group] = draw
            return draw

        return add

    def mistake(self, function: Function) -> Function:
        """Add a wrong answer that students write. Its name names the mistake, and its docstring is the hint."""
        if not inspect.getdoc(function):
            raise self.error(f"the mistake `{function.__name__}` needs a docstring, which is the student's hint")
        self.mistakes.append(function)
        return function

    def right(self, function: Function) -> Function:
        """Add a right answer, written differently from the notebook's, that must pass too."""
        self.right_answers.append(function)
        return function


def exercise(
    *,
    points: float,
    helpers: Sequence[Function] = (),
    accept: Function | None = None,
    relative: float = 1e-7,
    absolute: float | None = None,
) -> Callable[[Function], Exercise]:
    """Declare a function for the student to write. The decorated function has its name and gives the expected value.

    `helpers` are the functions of course_lib that an answer may call. `accept` is a property from
    `course_lib.checking.properties`, where many answers are right. Numbers must agree to within `relative` or
    `absolute`; unless given, `absolute` is 1e-12 if results can be negative (sums may cancel) and otherwise 0.
    """
    return lambda reference: Exercise(reference, points, False, helpers, accept, relative, absolute)


def pencil(*, points: float) -> Callable[[Function], Exercise]:
    """Declare values to work out by hand. The decorated function returns them, by the name of their variable."""
    return lambda reference: Exercise(reference, points, is_pencil=True)


def challenge(
    *,
    points: float,
    data: str,
    train: int,
    test: int,
    levels: Sequence[float],
    seconds: float = 60,
    ceiling: float = 0.96,
) -> Callable[[Function], Exercise]:
    """Declare an open exercise: a function from training texts, their labels and test texts to predictions.

    The decorated function gives only its name and parameters. Each of the `levels` of accuracy earns an equal share of
    the points. An accuracy above `ceiling` is taken to come from the test labels, and earns nothing.
    """
    terms = Challenge(data, train, test, seconds, ceiling)
    return lambda signature: Exercise(signature, points, challenge=terms, levels=sorted(levels))


def title_of(mistake: Function) -> str:
    return mistake.__name__.strip("_").replace("_", " ")


def hint_of(mistake: Function) -> str:
    return " ".join((inspect.getdoc(mistake) or "").split())
