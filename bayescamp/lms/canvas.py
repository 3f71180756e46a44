"""Canvas. Its download holds no times, but file ids only grow, so they put attempts in order."""

import re
from pathlib import PurePosixPath

from bayescamp.lms.shapes import Column, Person, Upload, cell, number, split_name
from bayescamp.spreadsheets import as_number, as_text

NAME, EXCUSED = "canvas", "EX"
_IDENTIFIERS = ["ID", "SIS User ID", "SIS Login ID"]
_FILE = re.compile(r"(\D[^_]*(?:_[^_\d]+)*?|)_(\d{1,18})_(\d{1,18})_(.+)")


def is_roster(header: list[str]) -> bool:
    return {"id", "section"} <= set(header) and (header[0] in ("student", "lastname") or "sis login id" in header)


def person(cells: dict[str, str]) -> Person | None:
    """None for the rows of points and posting policies, and for the student that Student View makes."""
    name, user, sis, login = (cell(cells, title) for title in ("Student", *_IDENTIFIERS))
    first, last = split_name(name) if name else (cell(cells, "FirstName"), cell(cells, "LastName"))
    if not user and f"{first} {last}".strip().lower() in ("", "points possible"):
        return None
    if (first, last) == ("Test", "Student") and not sis:
        return None
    kept = {title: cell(cells, title) for title in (*_IDENTIFIERS, "Section")} | {"Student": name or f"{last}, {first}"}
    return Person(login or sis or user, first, last, {NAME: user, "username": login, "number": sis}, {NAME: kept})


def column(title: str, below: str) -> Column | None:
    found = re.fullmatch(r"(.+) \(\d+\)", title.strip())
    return Column(found[1], title, number(below)) if found else None


def upload(path: PurePosixPath) -> Upload | None:
    """lastfirst_[LATE_]userid_fileid_name. Re-upload finds the submission by the two numbers."""
    if not (found := _FILE.fullmatch(path.name)):
        return None
    slot = re.sub(r"-\d+(?=\.\w+$)", "", found[4])
    return Upload(NAME, found[2], found[4], f"{path.stem}.html", serial=int(found[3]), slot=slot)


def grade_rows(people: list[Person], columns: list[Column]) -> list[list[str]]:
    rows = [
        ["Student", *_IDENTIFIERS, "Section", *(one.title or one.name for one in columns)],
        ["    Points Possible", "", "", "", "", *(as_number(one.points) for one in columns)],
    ]
    for one in people:
        cells = one.cells.get(NAME) or {
            "Student": ", ".join(filter(None, (one.last_name, one.first_name))) or one.id,
            "ID": one.known_as.get(NAME) or one.known_as.get("lms", ""),
            "SIS User ID": one.known_as.get("number", "" if one.id in one.known_as.values() else one.id),
            "SIS Login ID": one.known_as.get("username", "" if one.id in one.known_as.values() else one.id),
        }
        who = [as_text(cells.get(title, "")) for title in rows[0][:5]]
        rows.append(who + [each.grades.get(one.id, "") for each in columns])
    return rows
