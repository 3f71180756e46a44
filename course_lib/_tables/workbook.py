"""One sheet of an .xlsx workbook, with each value written as a person would type it."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from course_lib._tables import limits
from course_lib._tables.grid import Grid, Row, TableError, fold, quote


def read_workbook(name: str, data: bytes, sheet: str | None) -> Grid:
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions that it skips
            return Grid(name, _read(name, data, sheet), "xlsx")
    except (TableError, ImportError):
        raise
    except Exception as error:  # zipfile, zlib, the XML parser and openpyxl each fail in their own way
        raise TableError(f"{name} is damaged or cut short. Download it again, or open it and save it again.") from error


def _read(name: str, data: bytes, sheet: str | None) -> list[Row]:
    from openpyxl import load_workbook

    has_formulas = _inspect(name, data)
    with closing(load_workbook(io.BytesIO(data), read_only=True, data_only=True)) as book:
        values = _choose(name, book.worksheets, sheet)
        if not has_formulas:
            return [_row(line, cells, ()) for line, cells in enumerate(_cells(name, values), 1)]
        with closing(load_workbook(io.BytesIO(data), read_only=True)) as source:
            pairs = zip(_cells(name, values), _cells(name, source[values.title]))
            return [_row(line, cells, formulas) for line, (cells, formulas) in enumerate(pairs, 1)]


def _inspect(name: str, data: bytes) -> bool:
    """Refuse an archive that is too large or is no workbook, and say whether it has formulas."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        limits.check_bytes(name, sum(part.file_size for part in archive.infolist()), "unzips to")
        parts = archive.namelist()
        if "xl/workbook.xml" not in parts:
            raise TableError(
                f"{name} is a zip archive or another kind of document (.ods, .numbers, .docx), not an .xlsx workbook. "
                "Unpack it, or save the table as CSV UTF-8 or .xlsx."
            )
        for part in parts:
            if part.startswith("xl/worksheets/"):
                with archive.open(part) as file:
                    if re.search(rb"<(\w+:)?f[ >]", file.read(limits.MAX_BYTES)):
                        return True
    return False


def _choose(name: str, sheets: list[Any], wanted: str | None) -> Any:
    if wanted is not None:
        for sheet in sheets:
            if fold(sheet.title) == fold(str(wanted)):
                return sheet
        titles = quote(sheet.title for sheet in sheets)
        raise TableError(f"{name} has no sheet called {wanted!r}. Its sheets are {titles}.")
    visible = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
    # A sheet of notes has one cell in each row, so it counts only when no sheet has more.
    used = [sheet for sheet in visible if _has_row(name, sheet, filled=2)]
    used = used or [sheet for sheet in visible if _has_row(name, sheet, filled=1)]
    if len(used) > 1:
        raise TableError(
            f"{name} has several sheets: {quote(sheet.title for sheet in used)}. Save the one you want by itself.",
            option=f"its name, such as sheet={used[0].title!r}",
        )
    return (used or sheets)[0]


def _has_row(name: str, sheet: Any, filled: int) -> bool:
    return any(sum(cell.value is not None for cell in row) >= filled for row in _cells(name, sheet))


def _cells(name: str, sheet: Any) -> Iterator[Any]:
    sheet.reset_dimensions()  # some programs record a wrong size, which would cut rows off
    count = 0
    for line, cells in enumerate(sheet.iter_rows(), 1):
        count += len(cells)
        limits.check_shape(name, line, count)
        yield cells


def _row(line: int, cells: Any, formulas: Any) -> Row:
    strings = [_string(cell.value, cell.number_format) for cell in cells]
    faults = {column: f"the error {cell.value}" for column, cell in enumerate(cells) if cell.data_type == "e"}
    for column, (cell, formula) in enumerate(zip(cells, formulas)):
        if formula.data_type == "f" and cell.value is None and cell.data_type == "n":
            strings[column] = formula.value if isinstance(formula.value, str) else "="
            faults[column] = "a formula with no saved result (saving it from a spreadsheet program adds one)"
    return Row(line, tuple(strings), faults)


def _string(value: object, number_format: str | None) -> str:
    """Write a cell's value as the spreadsheet shows it.

    >>> _string(7, "000"), _string(1.0, "General"), _string(1234, "00\\\\-000"), _string(0.1 + 0.2, "0.00")
    ('007', '1', '01-234', '0.3')
    >>> _string(0.5, "0%"), _string(123456789012345678, "0")
    ('50%', '1.23456789012346e+17')
    """
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    codes = re.sub(r'\[.*?\]|".*?"|\\.', "", number_format or "").lower()  # without the format's literal text
    if isinstance(value, int | float):
        if "%" in codes:
            return f"{value * 100:.15g}%"
        if abs(value) < 1e15 and value == int(value):
            return _padded(int(value), number_format or "")
        return f"{value:.15g}"  # the digits that a spreadsheet keeps
    if isinstance(value, datetime.datetime):
        return str(value) if "h" in codes else str(value).removesuffix(" 00:00:00")
    return re.sub(r"_x(00[01][0-9A-F])_", lambda escape: chr(int(escape[1], 16)), str(value))


def _padded(number: int, number_format: str) -> str:
    """Fill in a format of zeros, such as 000 or 00-000, by which a spreadsheet keeps an id's leading zeros."""
    pattern = re.sub(r'\[.*?\]|[\\"]', "", number_format.split(";")[0])
    if number < 0 or not re.fullmatch(r"[A-Za-z]*0[0 -]*0", pattern):
        return str(number)
    digits = str(number).zfill(pattern.count("0"))
    surplus = len(digits) - pattern.count("0")
    return pattern.replace("0", "{}").format(digits[: surplus + 1], *digits[surplus + 1 :])
