"""Brightspace. Its download gives a user id that its gradebook export lacks, so students are first found by name."""

import re
from datetime import UTC
from pathlib import PurePosixPath

from bayescamp.errors import CourseError
from bayescamp.lms.shapes import Column, Person, Upload, cell, has, maximum, serial_of
from bayescamp.spreadsheets import as_text
from bayescamp.times import read_time

NAME, EXCUSED, INDEX = "brightspace", "", "index.html"
_IDENTITY = {"OrgDefinedId": "number", "Username": "username"}
_COLUMN = re.compile(r"(?i)(.+) Points ?Grade(?: ?<.*?(?:Max ?Points ?:(.*?)(?: [a-z].*)?)?>)?")
_TIME = r"([A-Za-z]{3,9}\.? \d\d?,? \d{4}|\d\d? [A-Za-z]{3,9},? \d{4}) (\d\d?)[:_]?(\d\d)(\s?[AaPp][Mm])?"
_PART = re.compile(rf"((\d+)-\d+ - (.+?) ?- {_TIME})(?: - (.+))?")


def is_roster(header: list[str]) -> bool:
    has_grades = has(header, "Username") and any("<" in title and column(title, "") for title in header)
    return has(header, "OrgDefinedId") or has(header, "End-of-Line Indicator") or has_grades


def person(cells: dict[str, str]) -> Person:
    """The export puts # before each identifier, so that a spreadsheet keeps its zeros."""
    kept = {title: cell(cells, title) for title in _IDENTITY}
    known = {kind: kept[title].removeprefix("#") for title, kind in _IDENTITY.items()} | {"email": cell(cells, "Email")}
    first, last = cell(cells, "First Name"), cell(cells, "Last Name")
    return Person(known["username"] or known["number"], first, last, known, {NAME: kept})


def column(title: str, below: str) -> Column | None:
    found = _COLUMN.fullmatch(" ".join(title.split()))
    return Column(found[1], title, maximum(found[2] or "")) if found else None


def upload(path: PurePosixPath) -> Upload | None:
    """Read "userid-folderid - [student number - ]Name - Mar 1, 2027 905 AM", followed by /name or " - name"."""
    for at, part in enumerate(path.parts):
        if found := _PART.fullmatch(part):
            prefix, user, name, day, hour, minute, half, flat = found.groups()
            try:
                time = read_time(f"{day} {hour}:{minute} {half or ''}", UTC)  # `collect` applies the zone later.
            except CourseError:
                return None
            file = "/".join(filter(None, (flat, *path.parts[at + 1 :])))
            feedback = f"{prefix}{' - ' if flat else '/'}{path.stem.removeprefix(f'{prefix} - ')}.html"
            known_as, name = both.groups() if (both := re.fullmatch(r"(\S+) - (.+)", name)) else ("", name)
            return Upload(NAME, user, file, feedback, name, time, serial_of(time), known_as=known_as) if file else None
    return None


def grade_rows(people: list[Person], columns: list[Column]) -> list[list[str]]:
    who = [one.cells.get(NAME) or _identity(one) for one in people]
    keys = [title for title in _IDENTITY if any(cells[title] for cells in who)] or ["Username"]
    rows = [[*keys, *(one.title or f"{one.name} Points Grade" for one in columns), "End-of-Line Indicator"]]
    for one, cells in zip(people, who):
        rows.append([*(as_text(cells[key]) for key in keys), *(each.grades.get(one.id, "") for each in columns), "#"])
    return rows


def _identity(one: Person) -> dict[str, str]:
    known = {title: one.known_as.get(kind, "") for title, kind in _IDENTITY.items()}
    return known if any(known.values()) else known | {"OrgDefinedId" if one.id.isdecimal() else "Username": one.id}
