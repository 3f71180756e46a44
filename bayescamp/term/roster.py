"""Reading a roster, and bringing the class up to date with it."""

import re
import unicodedata
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from bayescamp.errors import CourseError
from bayescamp.lms import SYSTEMS, moodle
from bayescamp.lms.shapes import Person, cell, split_name, squeezed
from bayescamp.term.input_tables import read_table

_NUMBER = ("student number", "student no", "id number", "sis user id", "matriculation number", "candidate number")
_USERNAME = ("username", "login", "login id", "sis login id", "netid", "user id")
_EMAIL = ("email", "email address", "mail")
ID_TITLES = ("student id", "id", *_USERNAME, *_NUMBER, *_EMAIL)
_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)  # by Windows


@dataclass(frozen=True)
class Roster:
    """`form` is what `system` needs back: its columns, or Moodle's worksheet."""

    people: list[Person]
    system: str
    form: list[Any]


def id_fault(student: str) -> str:
    """Why this cannot be a student's id, which names a folder on every system. Empty if it can."""
    if not student:
        return "there is no id"
    if re.fullmatch(r"\d[.,]\d+E\+?\d+", student, re.IGNORECASE):
        return f"a spreadsheet has rounded the id to {student}"
    if not re.fullmatch(r"\w[\w.@+'-]{0,99}", student) or student.endswith(".") or _RESERVED.fullmatch(student):
        return f"{student!r} cannot name a folder (use letters, digits and . _ - @)"
    return ""


def read_roster(path: Path) -> Roster:
    def is_header(header: list[str]) -> bool:
        has_id = set(map(squeezed, header)) & set(map(squeezed, (*ID_TITLES, "student")))
        return bool(has_id) or any(system.is_roster(header) for system in SYSTEMS.values())

    table = read_table(path, is_header, "a column called id, student id, username or email")
    system = next((system for system in SYSTEMS.values() if system.is_roster(table.header)), None)
    rows = list(table.rows.values())
    key = next((title for title in (*ID_TITLES, "student") if any(cell(row, title) for row in rows)), "id")
    people, faults = [], []
    seen: dict[str, str] = {}
    for where, cells in table.rows.items():
        if (person := system.person(cells) if system else _person(cells, key)) is None:
            continue
        person.id = unicodedata.normalize("NFC", person.id)
        person.known_as["lms"] = cell(cells, "lms id")
        person.known_as = {kind: value for kind, value in person.known_as.items() if value}
        if fault := id_fault(person.id):
            faults.append(f"{where}: {fault}")
        elif seen.setdefault(person.id.casefold(), where) != where:
            faults.append(f"{where}: {person.id} is also on {seen[person.id.casefold()].rpartition(', ')[2]}")
        people.append(person)
    if faults or not people:
        raise CourseError(f"{'; '.join(faults) or f'{path.name} lists no students'}. Mend the roster and try again.")
    if system is None or system is moodle:
        return Roster(people, system.NAME if system else "", rows if system else [])
    points = next((row for row in rows if squeezed(next(iter(row.values()))) == "pointspossible"), {})
    columns = (system.column(title, points.get(title, "")) for title in rows[0])
    return Roster(people, system.NAME, [asdict(column) for column in columns if column])


def _person(cells: dict[str, str], key: str) -> Person:
    first = cell(cells, "first name", "given name", "forename", "first")
    last = cell(cells, "last name", "surname", "family name", "last")
    if not first and not last:
        first, last = split_name(cell(cells, "name", "full name", "student name", *["student"] * (key != "student")))
    known = {"username": cell(cells, *_USERNAME), "number": cell(cells, *_NUMBER), "email": cell(cells, *_EMAIL)}
    return Person(cell(cells, key), first, last, known)


def same_student(person: Person, known: dict[str, Person]) -> list[str]:
    """The student with this id, or else the only one with another of this person's identifiers. Names do not count."""
    if same := [student for student in known if student.casefold() == person.id.casefold()]:
        return same
    found = {
        one.id
        for one in known.values()
        for kind, value in person.known_as.items()
        if value and value.casefold() == one.known_as.get(kind, "" if kind in (*SYSTEMS, "lms") else one.id).casefold()
    }
    return list(found) if len(found) == 1 else []


def enrol(db: Any, roster: Roster) -> tuple[list[str], list[str]]:
    """Returns who is new, and who is no longer listed. Nobody is deleted, and nobody's id changes."""
    from bayescamp.records import people

    known, added = people.everyone(db), []
    listed_by_id = {person.id.casefold() for person in roster.people}
    listed: set[str] = set()
    for person in roster.people:
        free = {
            student: one
            for student, one in known.items()
            if student not in listed
            and (student.casefold() == person.id.casefold() or student.casefold() not in listed_by_id)
        }
        if same := same_student(person, free):
            old = known[same[0]]
            named = person if person.name else old
            person = Person(
                old.id, named.first_name, named.last_name, old.known_as | person.known_as, old.cells | person.cells
            )
        else:
            added.append(person.id)
        listed.add(person.id)
        people.save(db, person)
    people.keep_form(db, "roster", sorted(listed))
    if roster.system:
        people.keep_form(db, roster.system, roster.form)
    db.commit()
    return added, sorted(known.keys() - listed)
