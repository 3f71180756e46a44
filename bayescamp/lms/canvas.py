"""Canvas. Its download holds no times, but file ids only grow, so they put attempts in order."""

import re
from pathlib import PurePosixPath

from bayescamp.lms.shapes import Column, Person, Upload, cell, has, maximum, split_name, squeezed
from bayescamp.spreadsheets import as_number, as_text

NAME, EXCUSED = "canvas", "EX"
_IDENTIFIERS = ["ID", "SIS User ID", "SIS Login ID"]
ANONYMOUS = (
    "Canvas hides whose work this is, because the assignment is graded anonymously. Turn that off in its settings, "
    "and download again"
)
TEST_STUDENT = ("studenttest", "teststudent")  # how a download labels the student that Student View makes
_FILE = re.compile(r"((?:(?!\d+_)[^_]*_)+?)(LATE_)?(\d{1,18})_(?:(\d{1,18})_(.+)|((?:text|link)\.html))")
_ANONYMOUS_FILE = re.compile(r"(?:LATE_)?anon_(\w{5})_(?:\d+_.+|(?:text|link)\.html)")


def is_roster(header: list[str]) -> bool:
    has_assignments = has(header, "Student") and any(column(title, "") for title in header)
    if has(header, "ID", "Section"):
        return header[0] in ("student", "lastname") or has(header, "SIS Login ID") or has_assignments
    return has(header, "ID", "SIS Login ID") and has_assignments


def user_id(text: str) -> str:
    """Canvas's ids are whole numbers, which a spreadsheet may have saved as 4101.0."""
    return re.sub(r"(?<=\d)[.,]0{1,2}$", "", text)


def person(cells: dict[str, str]) -> Person | None:
    """None for the rows of points and posting policies, and for the student that Student View makes."""
    name, user, sis, login = (cell(cells, title) for title in ("Student", *_IDENTIFIERS))
    user = user_id(user)
    first, last = split_name(name) if name else (cell(cells, "FirstName"), cell(cells, "LastName"))
    if not user and squeezed(first + last) in ("", "pointspossible"):
        return None
    if squeezed(first + last) in TEST_STUDENT and not sis:
        return None
    kept = {title: cell(cells, title) for title in (*_IDENTIFIERS, "Section")} | {"Student": name or f"{last}, {first}"}
    return Person(login or sis or user, first, last, {NAME: user, "username": login, "number": sis}, {NAME: kept})


def column(title: str, below: str) -> Column | None:
    found = re.fullmatch(r"(.+?) ?\( ?\d+ ?\)", " ".join(title.split()))
    return Column(found[1], title, maximum(below)) if found else None


def upload(path: PurePosixPath) -> Upload | None:
    """Read a name of the form lastfirst_[LATE_]userid_fileid_name. Canvas finds a re-upload by the two numbers.

    A text or a link that was handed in has no file id.
    """
    if found := _ANONYMOUS_FILE.fullmatch(path.name):
        return Upload(NAME, found[1], path.name, anonymous=True)
    if not (found := _FILE.fullmatch(path.name)):
        return None
    label, _, user, serial, file, entry = found.groups("")
    slot = re.sub(r"-\d+(?=\.\w+$)", "", file)
    return Upload(NAME, user, file or entry, path.name, serial=int(serial or 0), slot=slot, label=label.rstrip("_"))


def is_late(name: str) -> bool:
    """Whether Canvas gave this name to a file that came after the student's deadline there."""
    return bool((found := _FILE.fullmatch(name)) and found[2])


def grade_rows(people: list[Person], columns: list[Column]) -> list[list[str]]:
    rows = [
        ["Student", *_IDENTIFIERS, "Section", *(one.title or one.name for one in columns)],
        ["    Points Possible", "", "", "", "", *(as_number(float(one.points or 0)) for one in columns)],
    ]
    for one in people:
        cells = one.cells.get(NAME) or {
            "Student": ", ".join(filter(None, (one.last_name, one.first_name))) or one.id,
            "ID": one.known_as.get(NAME) or one.known_as.get("lms", ""),
            "SIS User ID": one.known_as.get("number", "" if one.id in one.known_as.values() else one.id),
            "SIS Login ID": one.known_as.get("username", "" if one.id in one.known_as.values() else one.id),
        }
        cells = cells | {"ID": user_id(cells["ID"])}
        who = [as_text(cells.get(title, "")) for title in rows[0][:5]]
        rows.append(who + [each.grades.get(one.id, "") for each in columns])
    return rows
