"""Moodle. A participant id is not the user's, and differs by assignment: only its worksheet explains it."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from bayescamp.errors import CourseError
from bayescamp.lms.shapes import Person, Upload, cell, has, maximum, split_name, squeezed
from bayescamp.spreadsheets import as_text

NAME, EXCUSED = "moodle", ""
ANONYMOUS = (
    'Moodle hides who each participant is, because the assignment has anonymous submissions. Choose "Reveal student '
    'identities" there, and download the grading worksheet again'
)
_PART = re.compile(r"((.*?)_(\d+)_assignsubmission_(?:file|onlinetext))(?:(_)(.*))?")


def is_worksheet(header: list[str]) -> bool:
    return has(header, "Identifier", "Grade") or has(header, "Identifier", "Last modified (submission)")


def is_roster(header: list[str]) -> bool:
    """An assignment's worksheet, or the export of the course's gradebook."""
    has_totals = any(title.startswith("course total (") for title in header) and has(header, "Email address")
    return is_worksheet(header) or has(header, "Last downloaded from this course") or has_totals


def person(cells: dict[str, str]) -> Person:
    """Moodle requires no ID number, so each student goes by the first identifier that they have."""
    titles = {"username": "Username", "number": "ID number", "email": "Email address"}
    known = {kind: cell(cells, title) for kind, title in titles.items()}
    if participant(cells) and not any(known.values()) and "fullname" not in map(squeezed, cells):
        raise CourseError(f"{ANONYMOUS}.")
    names = cell(cells, "First name"), cell(cells, "Last name", "Surname")
    first, last = names if any(names) else split_name(cell(cells, "Full name"))
    return Person(next(filter(None, known.values()), ""), first, last, known)


def upload(path: PurePosixPath) -> Upload | None:
    """Read "Full Name_participantid_assignsubmission_file", followed by /name or _name."""
    for at, part in enumerate(path.parts):
        if (found := _PART.fullmatch(part)) and (file := "/".join(filter(None, (found[5], *path.parts[at + 1 :])))):
            prefix = f"{found[1]}_" if found[5] else f"{part}/"
            feedback = f"{prefix}{PurePosixPath(file).stem}.html"
            return Upload(NAME, found[3], file, feedback, found[2], anonymous=found[2].strip() == "Participant")
    return None


def participant(row: dict[str, str]) -> str:
    return re.sub(r"\D", "", cell(row, "Identifier"))


def submitted_at(row: dict[str, str]) -> str:
    return cell(row, "Last modified (submission)").strip("-")


@dataclass
class Worksheet:
    """An assignment's grading worksheet."""

    rows: list[dict[str, str]]

    def explains(self, uploads: list[Upload]) -> bool:
        """Whether it is the worksheet of the assignment that these files were handed in to."""
        names = {participant(row): squeezed(cell(row, "Full name")) for row in self.rows}
        listed = [(names[one.who], squeezed(one.full_name)) for one in uploads if one.who in names]
        return bool(listed) and all(ours in ("", theirs) or theirs == "participant" for ours, theirs in listed)

    @property
    def points(self) -> float | str | None:
        """The assignment's maximum. Moodle never groups digits, so a point or comma always begins decimals."""
        if "scale" in map(squeezed, self.rows[0]):
            raise CourseError("Moodle grades this assignment on a scale, and would skip points. Set it to Point there.")
        text = cell(self.rows[0], "Maximum grade")
        return float(text.replace(",", ".")) if re.fullmatch(r"\d+[.,]\d+", text) else maximum(text)

    @property
    def locked(self) -> set[str]:
        """The participants whose rows Moodle will skip."""
        return {participant(row) for row in self.rows if cell(row, "Grade can be changed").lower() == "no"}

    def filled_in(self, grades: dict[str, str]) -> list[list[str]]:
        """`grades` goes by participant. Moodle compares "Last modified (grade)" with its own, so that is kept."""
        titles = list(self.rows[0])
        if not {"grade", "lastmodifiedgrade"} <= set(map(squeezed, titles)):
            raise CourseError("The worksheet lacks Grade or Last modified (grade). Download it from Moodle again.")

        def written(row: dict[str, str], title: str) -> str:
            if squeezed(title) == "grade":
                return grades.get(participant(row), "")
            is_moodles_own = row[title] == "-" or squeezed(title) == "feedbackcomments"
            return row[title] if is_moodles_own else as_text(row[title])

        return [titles, *([written(row, title) for title in titles] for row in self.rows)]
