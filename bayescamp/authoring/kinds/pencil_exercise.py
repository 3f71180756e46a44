"""`@pencil`: values to work out by hand. Compiling turns them, and those of the mistakes, into digests."""

from collections.abc import Callable

from bayescamp.authoring.declarations import proof
from bayescamp.authoring.declarations.exercise import Exercise, Function, Namespace, as_data
from course_lib.checking.compare import is_number
from course_lib.checking.kinds.pencil_spec import FIGURES, PencilSpec, digests, matches
from course_lib.checking.plain import Plain, decode_argument, encode_answer
from course_lib.checking.spec import Case, Mistake, Spec


def pencil(*, points: float) -> Callable[[Function], Exercise]:
    """Declare values to work out by hand. The decorated function returns them, by the name of their variable."""
    return lambda reference: PencilExercise(reference, points)


class PencilExercise(Exercise):
    is_a_form = True

    def compile(self, seed: str | None = None) -> Spec:
        cases = []
        for name, value in self._values(self.reference).items():
            near = [] if isinstance(value, str | int) else digests(name, value, FIGURES - 1)
            kind = "text" if isinstance(value, str) else "number"
            cases.append(Case(name, [], {"kind": kind, "right": digests(name, value), "near": near}))
        return PencilSpec(self.name, float(self.points), cases, [self._mistake(one, cases) for one in self.mistakes])

    def problems(self, solution: Namespace, seed: str) -> list[str]:
        specs = [self.compile()]
        return [*proof.right_answers_pass(self, solution, specs), *proof.mistakes_are_named(self, specs)]

    def answer_cell(self, function: Function) -> str:
        values = self._values(self.reference) | self._values(function)
        return "from fractions import Fraction\n\n" + "\n".join(f"{name} = {value!r}" for name, value in values.items())

    def _values(self, function: Function) -> dict[str, Plain]:
        """The values that the reference, or one of the mistakes, gives."""
        try:
            values = function()
        except Exception as error:
            raise self.raised(f"`{function.__name__}`", error) from error
        if isinstance(values, dict) and values:
            values = {name: decode_argument(encode_answer(value)) for name, value in values.items()}
            if all(isinstance(value, str) or is_number(value) for value in values.values()):
                return values
        raise self.error(f"`{function.__name__}` must return a dict from variable names to numbers or strings")

    def _mistake(self, mistake: Function, cases: list[Case]) -> Mistake:
        values, right = self._values(mistake), {case.group: case.expected["right"] for case in cases}
        if unknown := values.keys() - right.keys():
            raise self.error(f"the mistake `{mistake.__name__}` sets `{min(unknown)}`, which is not asked for")
        wrong = {name for name, value in values.items() if not matches(name, value, right[name])}
        results = [{"value": digests(name, values[name])} if name in wrong else None for name in right]
        return as_data(mistake, results)
