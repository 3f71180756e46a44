"""Blackboard. Students go by username, and a column by the id at the end of its title."""

import re
from datetime import datetime
from pathlib import PurePosixPath

from bayescamp.lms.shapes import Column, Person, Upload, cell, has, maximum, serial_of
from bayescamp.spreadsheets import as_number, as_text

NAME, EXCUSED = "blackboard", ""
_IDENTITY = ["Last Name", "First Name", "Username", "Student ID"]
_COLUMN = re.compile(r"(?i)(.+?) ?(?:\[ ?Total ?Pts ?: ?(?:up to )?(.*?)(?: [^\d\]]*)?\])? ?\| ?\d+")
_FILE = re.compile(r"(.+?_.+?)_attempt_(\d{4}(?:-\d\d){5})(?:_(.+)|\.txt)")


def is_roster(header: list[str]) -> bool:
    has_points = any(re.search(r"\[ ?total ?pts", title) for title in header)
    return has(header, "Username") and (has_points or header[:4] == [title.lower() for title in _IDENTITY])


def person(cells: dict[str, str]) -> Person:
    kept = {title: cell(cells, title) for title in _IDENTITY}
    last, first, username, student = kept.values()
    return Person(username, first, last, {"username": username, "number": student}, {NAME: kept})


def column(title: str, below: str) -> Column | None:
    found = _COLUMN.fullmatch(" ".join(title.split()))
    return Column(found[1], title, maximum(found[2] or "")) if found else None


def upload(path: PurePosixPath) -> Upload | None:
    """Read a name of the form Title_username_attempt_YYYY-MM-DD-HH-MM-SS_name. A receipt has .txt in place of _name.

    The name does not show where the title ends, so `who` is all of Title_username.
    """
    if not (found := _FILE.fullmatch(path.name)):
        return None
    try:
        time = datetime.strptime(found[2], "%Y-%m-%d-%H-%M-%S")
    except ValueError:
        return None
    return Upload(NAME, found[1], found[3] or "", f"{path.stem}.html", time=time, serial=serial_of(time))


def username_in(receipt: bytes, who: str) -> str:
    """A receipt begins "Name: First Last (username)". Empty unless that is the end of `who`, Title_username."""
    first_line = receipt.decode(errors="replace").strip().partition("\n")[0]
    found = re.search(r"\(([^()]+)\)\s*$", first_line)
    return found[1] if found and who.casefold().endswith(f"_{found[1].casefold()}") else ""


def title_of(uploads: list[Upload], lesson: str) -> str:
    """The assignment's title, which is what all the files' names begin with.

    Titles and usernames can both hold underscores, so one student's name does not tell. The title is then the lesson's
    name, or else as short as it can be: the end of an unlisted username must not pass for another student's.
    """
    if len({one.who for one in uploads}) == 1:
        return lesson if uploads[0].who.startswith(f"{lesson}_") else uploads[0].who.partition("_")[0]
    words = [one.who.split("_")[:-1] for one in uploads]
    shared = next((at for at, same in enumerate(zip(*words)) if len(set(same)) > 1), min(map(len, words)))
    return "_".join(words[0][:shared])


def grade_rows(people: list[Person], columns: list[Column]) -> list[list[str]]:
    titles = [one.title or f"{one.name} [Total Pts: {as_number(float(one.points or 0))} Score]" for one in columns]
    rows = [_IDENTITY + titles]
    for one in people:
        ours = [one.last_name, one.first_name, one.known_as.get("username", one.id), one.known_as.get("number", "")]
        who = [one.cells[NAME][title] for title in _IDENTITY] if NAME in one.cells else ours
        rows.append([*map(as_text, who), *(each.grades.get(one.id, "") for each in columns)])
    return rows
