"""Name what is wrong with a failing answer: a mistake declared for the exercise, or a slip that cuts across them."""

import math
from collections.abc import Callable

from course_lib.checking.compare import SHAPE, TYPE, number_pairs
from course_lib.checking.conditions import NO_POOL
from course_lib.checking.crashes import crash_hint
from course_lib.checking.plain import is_generator
from course_lib.checking.spec import Mistake
from course_lib.checking.trial import Call, Trial, flaw_of, same_result
from course_lib.checking.verdict import Diagnosis


def diagnose(trial: Trial) -> Diagnosis | None:
    """The first diagnosis that fits, from the surest evidence to the weakest."""
    finders = (
        _cannot_run,
        _no_return_value,
        _parameters_changed,
        _changed_input,
        _remembers,
        _known_mistake,
        _does_not_raise,
        _draws_its_own,
        _same_rules_broken,
        _returns_in_loop,
        _wrong_type,
        _numeric_slip,
        _ignores_input,
        _like_a_known_mistake,
        _crash,
        _not_a_number,
        _reads_the_notebook,
    )
    return next(filter(None, (find(trial) for find in finders)), None)


def _cannot_run(trial: Trial) -> Diagnosis | None:
    """These errors say nothing about the function's logic, so no guess from the look of its code may come first."""
    result = trial.failures[0].result
    return _crash(trial) if result.get("error") == "ModuleNotFoundError" or result.get("message") == NO_POOL else None


def _no_return_value(trial: Trial) -> Diagnosis | None:
    if all(call.result.get("value", ...) is None for call in trial.calls):
        return Diagnosis(
            "no return value",
            "Your function returns `None`. Does it end with `return`? `print` shows a value but does not hand it back, "
            "and methods such as `sort`, `append` and `update` return `None` too. If you return a variable, was it "
            "ever given another value?",
        )
    return None


def _parameters_changed(trial: Trial) -> Diagnosis | None:
    wanted, found = trial.spec.parameters, trial.reply.get("parameters")
    if found is None or found == wanted:
        return None
    uncallable = all(call.result.get("error") == "TypeError" for call in trial.calls) and len(found) != len(wanted)
    if uncallable or sorted(found) == sorted(wanted):
        line = f"def {trial.spec.name}({', '.join(wanted)}):"
        return Diagnosis(
            "parameters changed", f"The check passes its arguments in order. Keep the first line as `{line}`"
        )
    return None


def _changed_input(trial: Trial) -> Diagnosis | None:
    if any(call.flaw for call in trial.calls):
        return None
    name = trial.spec.argument_name(trial.failures[0].case, trial.failures[0].result["changed"][0])
    return Diagnosis(
        "changes its input",
        f"The result is right, but your function alters {name}, which the caller still needs. `+=`, `sort`, `remove` "
        "and assigning to an item all change the original: build a new value instead.",
    )


def _remembers(trial: Trial) -> Diagnosis | None:
    if trial.spec.accept or same_result(trial.spec, trial.calls[0].result, trial.repeat):
        return None
    return _draws_its_own(trial) or Diagnosis(
        "differs from call to call",
        "Called twice with the same input, your function gave two answers. Something is carried over between calls: "
        "create your counts and lists inside the function, not above it or as a default argument. (If it draws random "
        "numbers, they must come from its arguments.)",
    )


def _draws_its_own(trial: Trial) -> Diagnosis | None:
    """Drawing may be the task itself where the exercise passes a generator in or accepts many answers."""
    arguments = (argument for case in trial.spec.cases for argument in case.arguments)
    if not trial.reply.get("draws") or trial.spec.accept or any(map(is_generator, arguments)):
        return None
    return Diagnosis(
        "draws its own random numbers",
        "Your function draws random numbers. Here the drawing has been done for you: whatever is random comes in "
        "through the arguments, so that the same call always has the same answer. Use those, and draw nothing.",
        certain=not same_result(trial.spec, trial.calls[0].result, trial.repeat),  # else they may be beside the point
    )


def _does_not_raise(trial: Trial) -> Diagnosis | None:
    if not all(call.case.raises for call in trial.failures):
        return None
    error = trial.failures[0].case.raises
    hint = f'Such an input must be refused. Test for it before you do anything else, and `raise {error}("…")`.'
    return Diagnosis(f"no {error}", hint)


def _explains(trial: Trial, mistake: Mistake, call: Call) -> bool:
    result = mistake.results[call.index]
    return result is not None and same_result(trial.spec, result, call.result)


def _known_mistake(trial: Trial) -> Diagnosis | None:
    """The answer behaves as the mistake does on every case, right and wrong."""
    right = [call.flaw is None for call in trial.calls]
    for mistake in trial.spec.mistakes:
        is_right_alike = [result is None for result in mistake.results] == right
        if is_right_alike and all(_explains(trial, mistake, call) for call in trial.calls if call.flaw):
            return Diagnosis(mistake.name, mistake.hint)
    return None


def _same_rules_broken(trial: Trial) -> Diagnosis | None:
    """Where many answers are right, many are wrong in the same way: compare the rules that they break."""
    spec, broken = trial.spec, {call.flaw.rule for call in trial.failures if call.flaw}
    if not spec.accept or broken & {"", TYPE, SHAPE}:
        return None
    for mistake in spec.mistakes:
        flaws = [flaw_of(spec, case, result) for case, result in zip(spec.cases, mistake.results) if result]
        if {flaw.rule for flaw in flaws if flaw} == broken:
            return Diagnosis(mistake.name, mistake.hint)
    return None


def _like_a_known_mistake(trial: Trial) -> Diagnosis | None:
    """A mistake that gives the same wrong value on the case shown, and on most of the other failures."""
    shown = trial.failures[0]
    candidates = [mistake for mistake in trial.spec.mistakes if _explains(trial, mistake, shown)]
    for mistake in candidates if "value" in shown.result else []:
        if sum(_explains(trial, mistake, call) for call in trial.failures) > len(trial.failures) / 2:
            return Diagnosis(mistake.name, mistake.hint, certain=False)
    return None


def _wrong_type(trial: Trial) -> Diagnosis | None:
    flaw = trial.failures[0].flaw
    if not flaw or flaw.rule != TYPE:
        return None
    if trial.failures[0].received is None:
        return Diagnosis(
            "no return value",
            "For this input your function returns `None`: it never reaches a `return`, or returns a variable that "
            "still holds `None`.",
        )
    return Diagnosis(
        "wrong type or shape",
        "The form of your result is off, whatever its values. Compare the expected and the received value, brackets "
        "and quotes included, and reread what the exercise says the function returns.",
    )


def _log_of(x: float) -> float:
    return math.log(x) if x else -math.inf


_SLIPS: list[tuple[str, Callable[[float], float], str]] = [
    (
        "sign",
        lambda x: -x,
        (
            "Your numbers have the right size and the wrong sign. Look for a minus, or a difference taken the wrong way"
            " round."
        ),
    ),
    (
        "log for probability",
        _log_of,
        "You returned the logarithm of what is asked for. Here the plain value is wanted.",
    ),
    ("probability for log", math.exp, "You returned the plain value where its logarithm is asked for."),
    (
        "log base 2",
        lambda x: x / math.log(2),
        "Your logarithms are to base 2. This course uses natural logarithms: `math.log` or `np.log`.",
    ),
    (
        "log base 10",
        lambda x: x / math.log(10),
        "Your logarithms are to base 10. This course uses natural logarithms: `math.log` or `np.log`.",
    ),
    ("percentage", lambda x: 100 * x, "You returned a percentage. Return a proportion, so 0.25 and not 25."),
    ("upside down", lambda x: 1 / x, "Your result is one over the right one: a fraction is upside down."),
]


def _numeric_slip(trial: Trial) -> Diagnosis | None:
    """Every number returned is the right one put through the same simple function."""
    parts = [number_pairs(call.case.value, call.received) for call in trial.calls if "value" in call.result]
    if not parts or None in parts or "value" not in trial.failures[0].result:
        return None
    pairs = [pair for part in parts for pair in part or []]
    # One wrong number fits some slip or other by chance, and two may. Three different ones do not.
    witnesses = {e for e, r in pairs if math.isfinite(e) and not trial.spec.tolerance.accepts(e, r)}
    if len(witnesses) < 2:
        return None
    certain = len(witnesses) > 2

    def fits(slip: Callable[[float], float], tolerance: float = 1e-6) -> bool:
        try:
            return all(math.isclose(slip(e), r, rel_tol=tolerance, abs_tol=1e-300) for e, r in pairs)
        except (ArithmeticError, ValueError):
            return False

    for name, slip, hint in _SLIPS:
        if fits(slip):
            return Diagnosis(name, hint, certain)
    for digits in range(1, 13):
        if fits(lambda x, digits=digits: round(x, digits), 1e-12):  # type: ignore[misc]
            return Diagnosis(
                "rounding", "You rounded the result. Return every digit: rounding is only for display.", certain
            )
    factor = next((r / e for e, r in pairs if e and math.isfinite(e)), 0)
    if factor and fits(lambda x: factor * x):
        return Diagnosis(
            "constant factor",
            f"Every number that you return is {factor:.4g} times the right one. Check the constants in your formula.",
            certain,
        )
    return None


def _returns_in_loop(trial: Trial) -> Diagnosis | None:
    if trial.reply.get("returns_in_loop"):
        return Diagnosis(
            "return inside the loop",
            "A `return` is indented inside a `for` loop, so the function stops after the first item. Move it left.",
            certain=trial.reply["returns_in_loop"] == "surely",
        )
    return None


def _ignores_input(trial: Trial) -> Diagnosis | None:
    first = trial.calls[0].result
    if "value" not in first or not all(same_result(trial.spec, first, call.result) for call in trial.calls):
        return None
    return _reads_the_notebook(trial) or Diagnosis(
        "ignores its input",
        "Your function returns the same thing whatever it is given. Follow one call through it by hand.",
    )


def _reads_the_notebook(trial: Trial) -> Diagnosis | None:
    names = [name for name in trial.reply.get("globals", []) if not name.isupper()]
    if not names or not trial.spec.parameters:
        return None
    return Diagnosis(
        "reads a notebook variable",
        f"Your function reads `{names[0]}`, a variable from elsewhere in the notebook. The check calls it with other "
        f"data, so work from its own parameters: {', '.join(f'`{name}`' for name in trial.spec.parameters)}.",
        certain=False,
    )


def _crash(trial: Trial) -> Diagnosis | None:
    error = trial.failures[0].result.get("error")
    if error is None:
        return None
    if error in ("KeyError", "IndexError") and (notebook := _reads_the_notebook(trial)):
        return notebook
    otherwise = "Copy the call above into a new cell and run it, to see the whole traceback."
    return Diagnosis(f"raises {error}", crash_hint(error, trial.failures[0].result["message"], otherwise))


def _not_a_number(trial: Trial) -> Diagnosis | None:
    shown = trial.failures[0]
    if any(math.isnan(received) for _, received in number_pairs(shown.case.value, shown.received) or []):
        return Diagnosis(
            "not a number",
            '`nan` means "not a number". It comes from 0/0, ∞ − ∞, 0 × ∞ or the logarithm of a negative number. '
            "Which of those happens for this input?",
        )
    return None
