"""What every system's formats are read into, and written from."""

from dataclasses import dataclass, field
from datetime import datetime

from course_lib._tables import fold


@dataclass
class Person:
    """`known_as` holds other identifiers by kind: username, number, email, or a system's name for its own user id.

    `cells` holds, by system, the identifying cells of its export, which go back to it as they came.
    """

    id: str
    first_name: str = ""
    last_name: str = ""
    known_as: dict[str, str] = field(default_factory=dict)
    cells: dict[str, dict[str, str]] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}".strip()


@dataclass(frozen=True)
class Upload:
    """What its path in a download says about a file."""

    system: str
    who: str  # the system's identifier
    file: str  # the student's own name for it; empty for the system's receipt
    feedback: str = ""  # the name under which feedback goes back
    full_name: str = ""
    time: datetime | None = None  # on the system's clock
    serial: int = 0  # grows with each attempt; 0 where the system gives no order
    slot: str = ""  # where there are no times: a later file in the same slot is a new attempt


@dataclass
class Column:
    """A gradebook column. `title` is the system's whole heading, with its id; it is empty for a new column."""

    name: str
    title: str = ""
    points: float | None = None
    grades: dict[str, str] = field(default_factory=dict)


def cell(cells: dict[str, str], *titles: str) -> str:
    """The first of these cells that is filled, whatever the case and spacing of its title."""
    found = {squeezed(title): value.strip() for title, value in cells.items()}
    return next(filter(None, (found.get(squeezed(title)) for title in titles)), "")


def squeezed(title: str) -> str:
    return "".join(filter(str.isalnum, fold(title)))


def split_name(name: str) -> tuple[str, str]:
    """First and last name, from "Last, First" or "First Last"."""
    last, comma, first = name.rpartition(",")
    if not comma or squeezed(first) in ("jr", "sr", "ii", "iii"):
        first, _, rest = (last or name).rpartition(" ")
        last = rest + name[len(last or name) :]
    return first.strip(), last.strip()


def number(text: str) -> float | None:
    plain = text.strip().replace(",", ".")
    return float(plain) if plain.replace(".", "", 1).isdecimal() else None


def serial_of(time: datetime) -> int:
    return int(time.strftime("%Y%m%d%H%M%S"))
