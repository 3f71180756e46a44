"""A faulty function to mend. Points come from the groups that it failed, while the others still pass."""

import ast
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from course_lib.checking.kinds.function_spec import FunctionSpec
from course_lib.checking.locating.own_code import source_of
from course_lib.checking.plain import Json
from course_lib.checking.spec import StandIn
from course_lib.checking.trial import Trial, same_result
from course_lib.checking.verdict import Diagnosis, Verdict

_BROKE_IT = Diagnosis(
    "broke what worked",
    "The function as it was given got some of these cases right. A repair must keep them so.",
)


@dataclass(frozen=True)
class RepairSpec(FunctionSpec):
    """`starter` is the code that students get, and the first of the mistakes. It passes the `working` groups."""

    kind = "repair"
    is_named_in_file = True

    starter: str = ""
    working: list[str] = field(default_factory=list)

    @property
    def groups(self) -> list[str]:
        return [group for group in super().groups if group not in self.working]

    def request(self) -> Json:
        return super().request() | {"starter": self.starter}

    def verdict_on(self, trial: Trial) -> Verdict:
        verdict, nothing = super().verdict_on(trial), dict.fromkeys(self.groups, False)
        pairs = (pair for starter in self.mistakes[:1] for pair in zip(trial.calls, starter.results))
        is_alike = all(same_result(self, given, call.result) if given else not call.flaw for call, given in pairs)
        if verdict.status != "passed" and is_alike and not trial.reply.get("is_edited"):
            return replace(verdict, status="unwritten", groups=nothing, words="is not mended yet", mistake="", hint="")
        if broken := [call.case.group for call in trial.failures if call.case.group in self.working]:
            summary = (
                f'The cases "{broken[0]}" were right at first and now fail, which costs every point. {verdict.summary}'
            )
            verdict = replace(verdict, groups=nothing, summary=summary)
            return verdict if verdict.hint else verdict.explained_by(_BROKE_IT)
        return verdict

    def locate(self, verdict: Verdict, ask: StandIn, seconds: float, cells: Sequence[str] = ()) -> Verdict:
        """Finding the line is the exercise, so the code as it was given gets only its steps."""
        if verdict.status != "unwritten":
            return super().locate(verdict, ask, seconds, cells)
        return verdict if cells else replace(verdict, steps=super().locate(verdict, ask, seconds / 5).steps)

    @classmethod
    def reply(cls, namespace: Mapping[str, object], request: Json) -> Json:
        reply = super().reply(namespace, request)
        code = getattr(namespace.get(request.get("name")), "__code__", None)
        if found := code and source_of(code, []):
            reply["is_edited"] = ast.dump(found[0].node) not in map(ast.dump, ast.parse(request["starter"]).body)
        return reply
