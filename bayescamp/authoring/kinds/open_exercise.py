"""`@challenge`: an open exercise, in which any system earns points by its accuracy on real data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from random import Random

from bayescamp.authoring.declarations import proof
from bayescamp.authoring.declarations.exercise import Exercise, Function, Namespace, as_data
from course_lib.checking.kinds.open_spec import HINTS, Challenge, OpenSpec
from course_lib.checking.spec import Case, Spec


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
    return lambda signature: OpenExercise(signature, points, terms, sorted(levels))


@dataclass(eq=False)
class OpenExercise(Exercise):
    terms: Challenge
    levels: list[float]

    def _compile(self, seed: str | None) -> Spec:
        if not self.levels or not 0 < self.levels[0] <= self.levels[-1] < self.terms.ceiling:
            raise self.error(f"its levels must be accuracies between 0 and its ceiling, {self.terms.ceiling}")
        mistakes = [as_data(mistake, []) for mistake in self.mistakes]
        if unknown := [mistake.name for mistake in mistakes if mistake.name not in HINTS]:
            raise self.error(f'"{unknown[0]}" must be named after its symptom: {", ".join(HINTS)}')
        cases = [Case(f"{100 * level:g}% or more", [], level) for level in self.levels]
        terms = replace(self.terms, draw=None if seed is None else Random(f"{seed}/{self.name}").getrandbits(48))
        return OpenSpec(self.name, float(self.points), cases, mistakes, self.parameters, challenge=terms)

    def _problems(self, solution: Namespace, seed: str) -> list[str]:
        # One seed is enough: each run takes seconds, and the test texts differ little from seed to seed.
        specs = [self.compile(seed)]
        return [*proof.right_answers_pass(self, solution, specs), *proof.mistakes_are_named(self, specs)]

    def advice(self) -> list[str]:
        return proof.more_to_declare(self)
