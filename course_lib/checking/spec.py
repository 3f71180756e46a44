"""An exercise compiled to data: its cases, the expected values, and what each known mistake gives."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, is_dataclass
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, Self

from course_lib.checking.compare import Tolerance
from course_lib.checking.plain import Json, Plain, decode_answer

if TYPE_CHECKING:
    from course_lib.checking.verdict import Verdict

EXAMPLES = "examples"  # the group of the author's own calls, which carries no points

CELL_SECONDS = 10  # for all the calls of one exercise, unless the course sets another limit

NEWER_KEYS = {"kind", "may_change", "libraries", "raises", "tables", "builds_on"}  # those that format 2 added

# A stand-in takes a request to the student's code, in this process or in another, and brings back the reply.
StandIn = Callable[[Json], Json]


class Unfinished(Exception):
    """What a stand-in raises if it has had to stop the student's code."""


@dataclass(frozen=True)
class Case:
    """One thing to get right, such as a call, a blank or a level of accuracy. Its values are tagged JSON."""

    group: str
    arguments: list[Json]
    expected: Json

    @cached_property
    def value(self) -> Plain:
        return decode_answer(self.expected)

    @property
    def raises(self) -> str:
        """The name of the exception that the case expects, if it expects one."""
        return self.expected.get("$raises", "") if type(self.expected) is dict else ""


class HiddenCase(Case):
    """A case that is not in the students' check file."""


@dataclass(frozen=True)
class Mistake:
    """A known mistake. `results` has an entry for each case: None where it is right, else its `value` or `error`."""

    name: str
    hint: str
    results: list[dict[str, Json] | None]


@dataclass(frozen=True)
class Spec(ABC):
    """All that is needed to judge one exercise. Each kind of exercise is a subclass in `kinds/`."""

    kind: ClassVar[str]  # named in each request, so that the same class replies to it
    is_named_in_file: ClassVar[bool] = True  # a kind that is not must be recognized by its own `is_stored_as`
    is_callable: ClassVar[bool] = True  # whether the answer is something to call, rather than values to read
    megabytes: ClassVar[int] = 600  # by which an answer may make the student's kernel grow before the check stops it

    name: str
    points: float
    cases: list[Case]
    mistakes: list[Mistake]
    parameters: list[str] = field(default_factory=list)
    helpers: list[str] = field(default_factory=list)
    accept: str | None = None
    tolerance: Tolerance = Tolerance()
    seconds: float = CELL_SECONDS
    # A check file has these only where they are set, since format 1 knows none of them.
    may_change: list[int] = field(default_factory=list)  # the positions of the arguments that an answer may alter
    libraries: list[str] = field(default_factory=list)  # what an answer may call, although it does the work
    raises: list[str] = field(default_factory=list)  # the exceptions that some cases expect
    tables: str = ""  # how DataFrames and Series are compared, if the exercise has any: see `tables.py`
    builds_on: list[Json] = field(default_factory=list)  # each earlier `exercise`, and the `helper` to replace it

    @abstractmethod
    def examine(self, ask: StandIn) -> "Verdict":
        """Send requests to the student's side, and judge its replies."""

    @classmethod
    @abstractmethod
    def reply(cls, namespace: Mapping[str, object], request: Json) -> Json:
        """Runs beside the student's code, and carries out one request. It never learns what is expected."""

    def locate(self, verdict: "Verdict", ask: StandIn, seconds: float, cells: Sequence[str] = ()) -> "Verdict":
        """A failing verdict with the line at fault, if this kind can find one. It never changes a score."""
        return verdict

    @property
    def groups(self) -> list[str]:
        """The groups that share the points."""
        return list(dict.fromkeys(case.group for case in self.cases if case.group != EXAMPLES))

    @property
    def answer_names(self) -> list[str]:
        """The names that an answer must define."""
        return [self.name]

    @property
    def extra_seconds(self) -> float:
        """The time that an answer may take beyond what any cell is allowed."""
        return 0

    @property
    def is_only_recorded(self) -> bool:
        """Whether this spec lacks the key, so that it passes any answer that can be read."""
        return False

    def argument_name(self, case: Case, position: int) -> str:
        return f"`{self.parameters[position]}`"

    def to_json(self) -> Json:
        """The exercise's entry in a check file. Format 1 gives every entry these five keys first."""
        first = dict.fromkeys(["name", "points", "cases", "mistakes"]) | {"pencil": False}
        entry = {key: value for key, value in (first | _as_json(self)).items() if value or key not in NEWER_KEYS}
        if self.seconds == CELL_SECONDS:
            del entry["seconds"]
        return entry | ({"kind": self.kind} if self.is_named_in_file else {})

    @classmethod
    def is_stored_as(cls, entry: Json) -> bool:
        """Whether this entry of a check file is of this kind."""
        return entry.get("kind") == cls.kind

    @classmethod
    def from_json(cls, entry: Json) -> Self:
        parts: Json = {
            "cases": [Case(**case) for case in entry["cases"]],
            "mistakes": [Mistake(**mistake) for mistake in entry["mistakes"]],
            "tolerance": Tolerance(**entry["tolerance"]),
        }
        return cls(**{one.name: entry[one.name] for one in fields(cls) if one.name in entry} | parts)


def _as_json(value: object) -> Json:
    """Like `dataclasses.asdict`, without its slow copy of every value inside a case."""
    if is_dataclass(value):
        return {one.name: _as_json(getattr(value, one.name)) for one in fields(value)}
    return [_as_json(item) for item in value] if isinstance(value, list) and is_dataclass(value and value[0]) else value
