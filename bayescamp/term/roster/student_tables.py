"""Reading a spreadsheet with a row for each student: a roster, a table of times, or Moodle's worksheet."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from bayescamp.errors import CourseError
from bayescamp.lms.shapes import squeezed
from bayescamp.term.roster.ids import ID_TITLES, plain_id
from course_lib._tables import Grid, Row, TableError, fold, read_grid

_TITLES_OF_IDS = set(map(squeezed, (*ID_TITLES, "student", "lms id", "org defined id", "integration id")))
_TOTAL = re.compile(r"((grand |sub-?)?totals?|average|number of students)\b[\W\d]*(students?)?[\W\d]*|\d+ students?")


@dataclass(frozen=True)
class StudentTable:
    """`header` has the columns' titles in lower case, for recognizing what kind of table this is.

    Each key of `rows` says where the row is, such as "roster.csv, line 4", so that a message can point to it. Each
    value has the row's cells, under the titles as the file spells them.
    """

    header: list[str]
    rows: dict[str, dict[str, str]]


def open_table(path: Path) -> Grid:
    """Every row of a spreadsheet or CSV file. If it cannot be read, the command stops with the reason."""
    try:
        return read_grid(path)
    except TableError as error:
        raise CourseError(str(error)) from None


def read_student_table(path: Path, is_header: Callable[[list[str]], bool], needs: str) -> StudentTable:
    """Read the rows below the header, which `is_header` recognizes and `needs` describes for a message.

    Rows of totals and repeats of the header are left out. An id that a spreadsheet has reformatted is put right.
    """
    grid = open_table(path)
    headers = [row for row in grid.top() if is_header([fold(title) for title in row.cells])]
    if not headers:
        raise CourseError(f"{path.name} needs a header row with {needs}.")
    # A caption above the table may pass for a short header, so the fullest candidate is taken.
    table = grid.under(max(headers, key=lambda row: len(row.filled)))
    titles = {at: table.header[at].strip() for at in table.header.filled}
    header_again, rows = [squeezed(title) for title in titles.values()], {}
    id_columns = {at for at, title in titles.items() if squeezed(title) in _TITLES_OF_IDS}
    for row in table.rows:
        where = grid.where(row)
        if [squeezed(row[at]) for at in titles] == header_again or is_total(row):
            continue
        if grid.kind == "delimited" and row.filled[-1] >= len(table.header.cells):
            raise CourseError(f"{where} has more cells than the header. Put quotes around a cell with a separator.")
        for at in row.faults.keys() & titles.keys():
            raise CourseError(f"{where}: {titles[at]} holds {row.faults[at]}. Type its value in.")
        cells: dict[str, str] = {}
        for at, title in titles.items():
            value = plain_id(row[at]) if at in id_columns else row[at]
            if cells.setdefault(title, value) != value:
                raise CourseError(f"{path.name} has two columns called {title[:80]!r} that differ. Rename one.")
        rows[where] = cells
    if not rows:
        raise CourseError(f"{path.name} has a header and no students. Export it again, with its rows.")
    return StudentTable([fold(title) for title in titles.values()], rows)


def is_total(row: Row) -> bool:
    """Whether a word such as Total is all that the row has besides numbers."""
    words = [fold(cell) for at, cell in enumerate(row.cells) if at not in row.faults and any(map(str.isalpha, cell))]
    return bool(words) and all(map(_TOTAL.fullmatch, words))
