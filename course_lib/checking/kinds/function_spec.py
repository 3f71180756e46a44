"""A function to write: it is called on each case, and its results are compared with the expected ones."""

import ast
import dis
import inspect
from collections.abc import Mapping, Sequence
from dataclasses import replace
from types import CodeType

from course_lib.checking.calling import Answer, LibraryWatch, call_once, with_function
from course_lib.checking.cards import LINES_MEAN
from course_lib.checking.diagnoses import diagnose
from course_lib.checking.locating.own_code import source_of
from course_lib.checking.plain import Json, as_typed, decode_argument
from course_lib.checking.reach import all_names, global_names
from course_lib.checking.spec import Case, HiddenCase, Mistake, Spec, StandIn
from course_lib.checking.trial import Call, Trial
from course_lib.checking.verdict import CodeLine, Verdict, behaviour_of, verdict_without_results


class FunctionSpec(Spec):
    """Each case holds the arguments of one call and its expected value."""

    kind = "function"
    is_named_in_file = False

    @classmethod
    def is_stored_as(cls, entry: Json) -> bool:
        return not (entry["pencil"] or "challenge" in entry or "kind" in entry)

    def examine(self, ask: StandIn) -> Verdict:
        # The first case is asked again at the end, which shows up a function that remembers earlier calls.
        calls = [case.arguments for case in self.cases]
        reply = ask({"name": self.name, "calls": calls + calls[:1], "helpers": self.helpers})
        return verdict_without_results(self, reply) or _verdict_on(Trial(self, reply))

    def locate(self, verdict: Verdict, ask: StandIn, seconds: float, cells: Sequence[str] = ()) -> Verdict:
        """The student's side is told only what they may see: the visible cases, and the one that the verdict shows."""
        told = [
            at for at, case in enumerate(self.cases) if not isinstance(case, HiddenCase) or at in verdict.failing[:1]
        ]
        mistakes = [Mistake("", "", [one.results[at] for at in told]) for one in self.mistakes * (not verdict.is_named)]
        spec = replace(self, cases=[self.cases[at] for at in told], mistakes=mistakes)
        failing = [told.index(at) for at in verdict.failing if at in told] or None
        terms = {"failing": failing, "is_named": verdict.is_named, "seconds": seconds, "cells": list(cells)}
        shown = verdict.evidence.get("Received") or verdict.evidence.get("Raised")
        reply = ask({"kind": self.kind, "locate": spec.to_json(), "shown": shown} | terms)
        if cells:  # The reply comes from another process, and may be made up.
            reply = _believable(reply, cells)
        if reply.get("lines") and reply["why"] != verdict.lines_mean:  # The watchdog knows best where it stopped.
            verdict = replace(verdict, lines=reply["lines"], lines_mean=reply["why"])
        if reply.get("steps") and not verdict.evidence:
            verdict = replace(verdict, evidence={"Call": _as_call(spec, spec.cases[reply["case"]])})
        return replace(verdict, repair=reply.get("repair", ""), steps=reply.get("steps", []))

    @staticmethod
    def reply(namespace: Mapping[str, object], request: Json) -> Json:
        if "locate" in request:
            from course_lib.checking.locating.locate import locate  # A right answer need not wait for this import.

            return locate(namespace, FunctionSpec.from_json(request["locate"]), request)

        def make_calls(function: Answer) -> Json:
            results = [call_once(function, call, LibraryWatch(request["helpers"])) for call in request["calls"]]
            return {"results": results} | _observations(function)

        return with_function(namespace, request["name"], make_calls)


def _believable(reply: Json, cells: Sequence[str]) -> Json:
    """Only what the student really wrote is shown as their line."""
    lines = [
        CodeLine(number=int(one["number"]), code=str(one["code"]), helper=str(one["helper"]))
        for one in reply.get("lines", [])[:2]
    ]

    def is_in(cell: str, line: CodeLine) -> bool:
        return line["helper"] in cell and "".join(cell.split("\n")[line["number"] - 1 :][:1]).strip().startswith(
            line["code"]
        )

    is_true = reply.get("why") in LINES_MEAN and all(any(is_in(cell, line) for cell in cells) for line in lines)
    return (
        {"lines": lines, "why": reply["why"], "repair": "".join(filter(str.isprintable, reply["repair"][:200]))}
        if is_true
        else {}
    )


def _verdict_on(trial: Trial) -> Verdict:
    spec = trial.spec
    failed = {call.case.group for call in trial.failures}
    groups = {group: group not in failed for group in spec.groups}
    if not failed:
        return Verdict(spec.name, "passed", groups, f"All {len(trial.calls)} cases are right.")
    if all(groups.values()):  # only an example fails, and a failing answer never gets full points
        groups[spec.groups[0]] = False
    failures = [(call.index, call.result.get("error") or call.received) for call in trial.failures]
    summary = f"{len(trial.failures)} of {len(trial.calls)} cases fail. Here is the simplest."
    evidence, failing = _evidence(spec, trial.failures[0]), [call.index for call in trial.failures]
    verdict = Verdict(spec.name, "failed", groups, summary, evidence, behaviour=behaviour_of(failures), failing=failing)
    return verdict.explained_by(diagnose(trial))


def _as_call(spec: Spec, case: Case) -> str:
    """The call as a student would type it."""
    parts = [f"{name}={as_typed(decode_argument(value))}" for name, value in zip(spec.parameters, case.arguments)]
    text = f"{spec.name}({', '.join(parts)})"
    if len(text) > 90 and len(parts) > 1:
        return f"{spec.name}(\n" + "".join(f"    {part},\n" for part in parts) + ")"
    return text


def _evidence(spec: Spec, call: Call) -> dict[str, str]:
    """The rows of the card: the failing call, and what came of it."""
    result, flaw = call.result, call.flaw
    listed = spec.accept == "general.one_of"
    expected = " or ".join(map(as_typed, call.case.value)) if listed else as_typed(call.case.value)
    rows = {"Call": _as_call(spec, call.case), "Expected": (flaw and flaw.expected) or expected}
    if "error" in result:
        rows |= {"Raised": f"{result['error']}: {result['message']}", "At": result["line"]}
    else:
        rows |= {"Received": as_typed(call.received), "Look at": flaw.text if flaw else ""}
    rows["Printed"] = result.get("printed", "").rstrip()
    return {label: row for label, row in rows.items() if row}


def _observations(function: Answer) -> Json:
    """What the function's code shows, whatever it returned. It only ever chooses a hint, never a score."""
    if not inspect.isfunction(function):
        return {}
    code, notebook = function.__code__, function.__globals__
    data = (list, dict, set, tuple, str, int, float)
    names = all_names(code)
    variables = {name for name in names if isinstance(notebook.get(name), data)}
    return {
        "parameters": list(code.co_varnames[: code.co_argcount]),
        "globals": sorted(variables and variables & global_names(code)),
        "draws": bool({"random", "default_rng"} & names),
        "returns_in_loop": _ends_a_loop_with_return(code),
    }


def _never_repeats(loop: ast.AST) -> bool:
    """Whether this is a `for` loop that ends in a `return` which no `continue` skips."""
    is_cut_short = isinstance(loop, ast.For) and isinstance(loop.body[-1], ast.Return)
    return is_cut_short and not any(isinstance(part, ast.Continue) for part in ast.walk(loop))


def _ends_a_loop_with_return(code: CodeType) -> str:
    found = dis.opmap["FOR_ITER"] in code.co_code[::2] and source_of(code, [])
    blocks = [found[0].node] if found else []
    for block in blocks:
        blocks += [*getattr(block, "body", []), *getattr(block, "orelse", [])]
    # One that goes on to another `return` may be meant to take the first item, or else a default.
    ends_in_return = bool(blocks) and isinstance(getattr(blocks[0], "body", [None])[-1], ast.Return)
    return ("perhaps" if ends_in_return else "surely") if any(map(_never_repeats, blocks)) else ""
