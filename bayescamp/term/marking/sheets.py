"""What a marking sheet looks like, and how to read one back after a spreadsheet has had it."""

import base64
import hashlib
import io
import math
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from openpyxl import Workbook
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.worksheet.datavalidation import DataValidation

from bayescamp.authoring.lessons.outline import Part
from bayescamp.errors import CourseError
from bayescamp.spreadsheets import as_text
from bayescamp.term.listing import count
from bayescamp.term.roster.student_tables import is_total, open_table
from course_lib._tables import Grid, Row, fold

_WIDTHS = {"Code": 20, "Answer": 95, "Given by": 13, "Mark": 9, "Comment": 45}
_CODE = re.compile(r"ANS-[A-Z2-7]{10}", re.IGNORECASE)
_GIVEN_BY = re.compile(r"\d+ students?")
_NUMBER = re.compile(r"[+-]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)(e[+-]?[0-9]+)?")
_NOT_TEXT = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_MOST_CHARACTERS = 16_000  # A cell holds 32,767, and an emoji counts as two.
_MOST_LINES = 26  # A spreadsheet cannot make a row taller than this.
_HOW = (
    "Type a mark from 0 to {:g} beside each answer, and a comment for the student if you wish. A row marks everyone who"
    " gave that answer. An empty mark is no mark. Sort as you like, but keep each row whole."
)


@dataclass(frozen=True)
class Line:
    """A row as it goes out."""

    code: str
    answer: str
    students: int
    mark: float | None
    comment: str


@dataclass(frozen=True)
class FilledRow:
    """A row as it comes back. `fault` says why it cannot be used."""

    where: str
    code: str
    mark: float | None
    comment: str
    fault: str


def make_code(secret: str) -> str:
    """The code that stands in for a row's students. Its letters keep a spreadsheet from taking it for a number."""
    return "ANS-" + base64.b32encode(hashlib.sha256(secret.encode(errors="replace")).digest()).decode()[:10]


def plain(text: str) -> str:
    """The text with uniform line ends, and without the characters that an .xlsx file cannot hold."""
    return _NOT_TEXT.sub("\ufffd", re.sub(r"\r\n?", "\n", text)).strip()


def overflows(answer: str) -> bool:
    return _height(answer, _WIDTHS["Answer"]) > _MOST_LINES


def is_unedited(typed: str, shown: str) -> bool:
    """Whether a comment is the exported one, allowing for what saving as CSV does to it."""
    shown = plain(shown)[:_MOST_CHARACTERS]
    forms = shown, shown.encode("cp1252", "replace").decode("cp1252"), shown.removeprefix("'")
    return any(typed.split() == form.split() for form in forms)


def _height(text: str, width: int) -> int:
    return sum(max(1, math.ceil(len(line) * 1.1 / width)) for line in text.split("\n"))


def _cell(text: str) -> str | None:
    return as_text(plain(text)[:_MOST_CHARACTERS]) or None


def workbook(lesson: str, part: Part, points: float, lines: list[Line]) -> bytes:
    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title = "Marks"
    sheet.append(list(_WIDTHS))
    top = {
        "Question": f"{lesson}: {part.title}\n{part.question}",
        "Model answer": part.model,
        "Mark scheme": part.scheme,
        "How to mark": _HOW.format(points),
    }
    for label, text in top.items():
        if text:
            sheet.append([label, _cell(text)])
    first = sheet.max_row + 1
    for line in lines:
        notice = f"[A long answer: all of it is in {line.code}.txt]\n" if overflows(line.answer) else ""
        answer = _cell(notice + line.answer) or "[Nothing in the answer's cell]"
        given_by = count(line.students, "student")
        sheet.append([line.code, answer, given_by, line.mark, _cell(line.comment)])

    wrapped, rule = Alignment(wrap_text=True, vertical="top"), Border(bottom=Side("thin", color="BBBBBB"))
    blue, yellow = PatternFill("solid", fgColor="E3ECF7"), PatternFill("solid", fgColor="FFF9DB")
    for number, row in enumerate(sheet.iter_rows(), 1):
        for column, cell in enumerate(row):
            cell.alignment, cell.border = wrapped, rule
            if isinstance(cell.value, str):
                cell.data_type = "s"  # Otherwise an answer that reads "#N/A" would be stored as an error.
            if number < first:
                cell.fill, cell.font = blue, Font(name="Calibri", size=11, bold=number == 1 or column == 0)
            elif column >= 3:
                cell.fill, cell.number_format = yellow, "General" if column == 3 else "@"
        tallest = max(_height(str(cell.value or ""), width) for cell, width in zip(row, _WIDTHS.values()))
        sheet.row_dimensions[number].height = 15 * min(tallest, _MOST_LINES) + 8
    for letter, width in zip("ABCDE", _WIDTHS.values()):
        sheet.column_dimensions[letter].width = width
    sheet.freeze_panes, sheet.print_title_rows = "A2", "1:1"
    sheet.page_setup.orientation, sheet.page_setup.scale = "landscape", 65
    allowed = DataValidation(type="decimal", operator="between", formula1="0", formula2=str(points), allow_blank=True)
    allowed.error, allowed.showErrorMessage = f"Give a mark from 0 to {points:g}.", True
    allowed.prompt, allowed.showInputMessage = f"0 to {points:g}. {plain(part.scheme)}"[:240], True
    allowed.add(f"D{first}:D{sheet.max_row}")
    sheet.add_data_validation(allowed)
    book.save(content := io.BytesIO())
    return content.getvalue()


def read_sheet(path: Path) -> list[FilledRow]:
    """Every row that has a code, a mark or a comment. The order of the rows does not matter."""
    grid = open_table(path)
    headers = [row for row in grid.rows if _is_header(row)]
    rows = [row for row in grid.rows if not row.blank and not _is_header(row)]
    code, mark, comment = _columns(path, headers, rows)
    width = len(headers[0].cells) if headers else Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    entries = []
    for row in rows:
        typed, remark = fold(row[mark]).removeprefix("'"), "" if comment is None else plain(row[comment])
        if as_text(remark[1:]) == remark:  # The export put this apostrophe there, to keep it from being a formula.
            remark = remark[1:]
        is_title = bool(headers) and row.line < headers[0].line and not _NUMBER.fullmatch(typed)
        if _CODE.fullmatch(row[code].strip()) or ((typed or remark) and not is_title and not is_total(row)):
            value = float(typed.replace(",", ".")) if _NUMBER.fullmatch(typed) else None
            fault = _fault(grid, row, width, mark, comment)
            if typed and value is None and not fault:
                fault = f"the mark {typed[:40]!r} is not a number. Type one such as 1 or 1.5, or empty the cell"
            where = str(path) + grid.where(row).removeprefix(grid.name)
            entries.append(FilledRow(where, row[code].strip().upper(), value, remark, fault))
    return entries


def _is_header(row: Row) -> bool:
    return {"code", "mark"} <= set(map(fold, row.cells))


def _columns(path: Path, headers: list[Row], rows: list[Row]) -> tuple[int, int, int | None]:
    """Where the codes, marks and comments are: by the header, or without one by the order in which they went out."""
    found = Counter(at for row in rows for at, cell in enumerate(row.cells) if _CODE.fullmatch(cell.strip()))
    if not found:
        raise CourseError(f"{path} is not a marking sheet: it has no codes (ANS-…). Leave it out, or restore them.")
    code = found.most_common(1)[0][0]
    if headers:
        names = [fold(cell) for cell in headers[0].cells]
        places = {tuple(at for at, cell in enumerate(row.cells) if fold(cell) == "mark") for row in headers}
        if len(places) > 1:
            raise CourseError(f"{path} joins sheets whose columns are in different orders. Import each by itself.")
        if names.count("mark") > 1 or names.count("comment") > 1:
            raise CourseError(f"{path} has two columns called Mark or Comment. Rename the one that does not count.")
        if "comment" not in names and len(names) > names.index("mark") + 1:
            raise CourseError(f"{path} has no column called Comment. Restore that heading.")
        return code, names.index("mark"), names.index("comment") if "comment" in names else None
    coded = [row for row in rows if _CODE.fullmatch(row[code].strip())]
    if not all(_GIVEN_BY.fullmatch(row[code + 2].strip()) and max(row.filled) <= code + 4 for row in coded):
        raise CourseError(f"{path} has no header, and its columns have moved. Head them Code, Mark and Comment.")
    return code, code + 3, code + 4


def _fault(grid: Grid, row: Row, width: int, mark: int, comment: int | None) -> str:
    """Why the row's mark or comment cannot be trusted, such as 1,5 split over two cells of a CSV. Empty if it can."""
    for column, what in row.faults.items():
        if column in (mark, comment):
            return f"the {'mark' if column == mark else 'comment'} is {what}. Type it in again"
    if grid.kind != "delimited":
        return ""
    split_mark = (
        grid.separator == "," and mark + 1 == comment and all(row[at].strip().isdecimal() for at in (mark, comment))
    )
    if split_mark or max(row.filled) >= max(width, (comment or 0) + 1):
        return f"a cell seems to be split at a {grid.separator!r}. Put it in quotes, or save the sheet as .xlsx"
    return ""
