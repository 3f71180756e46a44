"""The verdict on one exercise: which groups pass, the smallest failing input, and a hint."""

import hashlib
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from course_lib.checking import challenge, pencil
from course_lib.checking.calling import StandIn
from course_lib.checking.compare import is_number
from course_lib.checking.diagnoses import Diagnosis, diagnose
from course_lib.checking.plain import Json, decode_answer, decode_argument, show
from course_lib.checking.spec import Challenge, Spec
from course_lib.checking.trial import Call, Trial, request_for


@dataclass(frozen=True)
class Verdict:
    """Plain text and numbers only. `evidence` is a small table: the call, the expected value, the received one."""

    name: str
    status: Literal["passed", "failed", "unwritten"]
    groups: dict[str, bool]
    summary: str
    evidence: dict[str, str] = field(default_factory=dict)
    mistake: str = ""
    hint: str = ""
    certain: bool = True
    behaviour: str = ""  # the same for wrong answers that give the same results

    def score(self, points: float) -> float:
        return min(points, points * sum(self.groups.values()) / len(self.groups))

    def explained_by(self, diagnosis: Diagnosis | None) -> "Verdict":
        if diagnosis is None:
            return self
        return replace(self, mistake=diagnosis.name, hint=diagnosis.hint, certain=diagnosis.certain)


def judge(spec: Spec, stand_in: StandIn) -> Verdict:
    """Judge the answer behind `stand_in`. Nothing but JSON passes between the two."""
    if spec.pencil:
        return _judge_pencil(spec, stand_in({"variables": spec.groups})["variables"])
    if spec.challenge:
        return _judge_challenge(spec, spec.challenge, stand_in)
    reply = stand_in(request_for(spec))
    return _without_trial(spec, reply) or _judge_trial(Trial(spec, reply))


def no_points(spec: Spec, summary: str, diagnosis: Diagnosis | None = None) -> Verdict:
    return Verdict(spec.name, "failed", dict.fromkeys(spec.groups, False), summary).explained_by(diagnosis)


def _unwritten(spec: Spec, summary: str) -> Verdict:
    return Verdict(spec.name, "unwritten", dict.fromkeys(spec.groups, False), summary)


def _without_trial(spec: Spec, reply: Json) -> Verdict | None:
    """The verdict where there are no results worth comparing."""
    name = spec.name
    if reply.get("missing"):
        return _unwritten(
            spec, f"There is no `{name}` yet. Run the cell that defines it, and keep the function's name."
        )
    if "not_a_function" in reply:
        hint = f"Somewhere `{name} = …` has replaced your function. Rename that variable and run the `def` again."
        return no_points(spec, f"`{name}` is not a function.", Diagnosis("name reused", hint))
    results = reply["results"]
    if all(result.get("error") == "NotImplementedError" for result in results):
        return _unwritten(spec, "Replace `raise NotImplementedError()` with your code, run that cell, then this one.")
    if library := next((result["borrowed"] for result in results if "borrowed" in result), None):
        offered = ", ".join(f"`{helper.partition(':')[2]}`" for helper in spec.helpers)
        hint = (
            "The exercise is to write this yourself, so the library's version earns no points. Use plain Python or"
            " NumPy"
        )
        hint += f", and from the library only {offered}." if offered else "."
        return no_points(spec, f"Your function calls `{library}`.", Diagnosis("calls the library", hint))
    return None


def _judge_trial(trial: Trial) -> Verdict:
    spec = trial.spec
    failed = {call.case.group for call in trial.failures}
    groups = {group: group not in failed for group in spec.groups}
    if not failed:
        return Verdict(spec.name, "passed", groups, f"All {len(trial.calls)} cases are right.")
    if all(groups.values()):  # only an example fails, and a failing answer never gets full points
        groups[spec.groups[0]] = False
    failures = [(call.index, call.result.get("error") or call.received) for call in trial.failures]
    summary = f"{len(trial.failures)} of {len(trial.calls)} cases fail. Here is the simplest."
    verdict = Verdict(
        spec.name, "failed", groups, summary, _evidence(spec, trial.failures[0]), behaviour=_digest(failures)
    )
    return verdict.explained_by(diagnose(trial))


def _digest(results: Any) -> str:
    """Blind to what does not matter in an answer: the order of keys, the last digits, the kind of number."""

    def canonical(value: Any) -> Any:
        if isinstance(value, dict):
            return sorted((show(key), canonical(item)) for key, item in value.items())
        if isinstance(value, list | tuple):
            return [canonical(item) for item in value]
        return f"{float(value):.6g}" if is_number(value) and abs(value) < 1e300 else show(value)

    return hashlib.sha256(ascii(canonical(results)).encode()).hexdigest()[:12]


def _evidence(spec: Spec, call: Call) -> dict[str, str]:
    result, flaw = call.result, call.flaw
    parts = [f"{name}={show(decode_argument(value))}" for name, value in zip(spec.parameters, call.case.arguments)]
    text = f"{spec.name}({', '.join(parts)})"
    if len(text) > 90 and len(parts) > 1:
        text = f"{spec.name}(\n" + "".join(f"    {part},\n" for part in parts) + ")"
    listed = spec.accept == "general.one_of"
    expected = " or ".join(map(show, call.case.value)) if listed else show(call.case.value)
    rows = {"Call": text, "Expected": (flaw and flaw.expected) or expected}
    if "error" in result:
        rows |= {"Raised": f"{result['error']}: {result['message']}", "At": result["line"]}
    else:
        rows |= {"Received": show(call.received), "Look at": flaw.text if flaw else ""}
    rows["Printed"] = result.get("printed", "").rstrip()
    return {label: row for label, row in rows.items() if row}


def _judge_challenge(spec: Spec, terms: Challenge, stand_in: StandIn) -> Verdict:
    reply = stand_in(challenge.request_for(spec, terms))
    if verdict := _without_trial(spec, reply):
        return verdict
    accuracy, summary, diagnosis = challenge.outcome(spec, terms, reply["results"][0], stand_in)
    groups = {case.group: accuracy >= case.expected for case in spec.cases}
    if all(groups.values()):
        return Verdict(spec.name, "passed", groups, f"{summary} That clears every level.")
    if diagnosis is None:
        goal = next(case.expected for case in spec.cases if not groups[case.group])
        summary += f" That clears {sum(groups.values())} of {len(groups)} levels; the next is {100 * goal:g}%."
    return Verdict(spec.name, "failed", groups, summary, mistake="short of the top level").explained_by(diagnosis)


def _judge_pencil(spec: Spec, variables: dict[str, Json]) -> Verdict:
    values = {name: decode_answer(value) for name, value in variables.items()}
    if not values:
        return _unwritten(spec, "Replace each `...` with your answer, run that cell, then this one.")
    groups = {
        case.group: pencil.matches(case.group, values.get(case.group), case.expected["right"]) for case in spec.cases
    }
    if all(groups.values()):
        return Verdict(spec.name, "passed", groups, "Every value is right.")
    wrong = [case for case in spec.cases if case.group in values and not groups[case.group]]
    if not wrong:
        blank = ", ".join(f"`{name}`" for name in spec.groups if name not in values)
        return Verdict(spec.name, "failed", groups, f"Right so far. Still to fill in: {blank}.", mistake="left blank")
    first = wrong[0].group
    summary = f"{sum(groups.values())} of {len(groups)} values are right. Start with `{first}`."
    verdict = Verdict(
        spec.name,
        "failed",
        groups,
        summary,
        {"You wrote": f"{first} = {show(values[first])}"},
        behaviour=_digest([first, values[first]]),
    )
    return verdict.explained_by(pencil.diagnose(spec, wrong, values))
