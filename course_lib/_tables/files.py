"""From a path to a grid. The contents decide what kind of file it is, since extensions are often wrong."""

import os
import re
from pathlib import Path

from course_lib._decoding import decode
from course_lib._tables import limits
from course_lib._tables.delimited import read_delimited
from course_lib._tables.grid import Grid, TableError
from course_lib._tables.json_lines import read_json_lines
from course_lib._tables.workbook import read_workbook

SAVE_AS = "Save the table as CSV UTF-8 or .xlsx."
WRONG_BYTES = {
    b"\xd0\xcf\x11\xe0": f"an old Office file (.xls) or one with a password. Remove any password. {SAVE_AS}",
    b"%PDF-": f"a PDF. Open the spreadsheet that it came from. {SAVE_AS}",
    b"\x1f\x8b": "compressed with gzip. Unpack it first.",
    b"\x89PNG": f"a picture. {SAVE_AS}",
    b"\xff\xd8\xff": f"a picture. {SAVE_AS}",
    b"PAR1\x15": f"a Parquet file. {SAVE_AS}",
    b"{\\rtf": f"a rich-text document. {SAVE_AS}",
}
WRONG_TEXT = {
    r"(?i)\s*<(!doctype|html|\?xml|table)\b": f"a web page or XML. If it is a download, fetch it again. {SAVE_AS}",
    r'\s*(\[\s*[{\[]|\{\s*[\r\n]\s*")': "JSON, but not JSON Lines. Write one {...} on each line, with no outer [ ].",
    r"\s*```": "wrapped in a Markdown code fence. Delete the lines that start with ```.",
}


def read_grid(
    path: str | os.PathLike[str], *, sheet: str | None = None, separator: str | None = None, encoding: str | None = None
) -> Grid:
    """Read a CSV, TSV, JSON Lines or .xlsx file. At least one row of the result is not blank."""
    if not isinstance(path, str | os.PathLike):
        raise TableError(f"Give the path of a file, such as 'mine.csv', not a {type(path).__name__}.")
    file = Path(os.path.expanduser(path))
    name, data = file.name, _read_bytes(file)
    for start, what in WRONG_BYTES.items():
        if data.startswith(start):
            raise TableError(f"{name} is {what}")
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        grid = read_workbook(name, data, sheet)
    else:
        grid = _read_text(file, _as_text(name, data, encoding), separator)
    if all(row.blank for row in grid.rows):
        raise TableError(f"{name} is empty. Save or export it again, with its rows.")
    return grid


def _read_bytes(file: Path) -> bytes:
    try:
        if file.is_dir():
            raise TableError(f"{file} is a folder. Give the path of a CSV, TSV, JSON Lines or .xlsx file.")
        if not file.is_file():
            raise TableError(f"There is no file at {file.absolute()}. Check the name and the folder.")
        limits.check_bytes(file.name, file.stat().st_size)
        return file.read_bytes()
    except OSError as error:
        raise TableError(
            f"{file} cannot be opened ({error.strerror}). Check its path and permissions, and close it elsewhere."
        ) from None


def _as_text(name: str, data: bytes, encoding: str | None) -> str:
    try:
        return data.decode(encoding).removeprefix("\ufeff") if encoding else decode(data)
    except LookupError:
        raise TableError(f"There is no encoding called {encoding!r}. Try 'utf-8' or 'cp1252'.") from None
    except ValueError:
        raise TableError(
            f"{name} is not a text file in {encoding or 'UTF-8, UTF-16 or Windows-1252'}. {SAVE_AS}",
            option='its encoding, such as encoding="cp1251"',
        ) from None


def _read_text(file: Path, text: str, separator: str | None) -> Grid:
    limits.check_shape(file.name, max(text.count("\n"), text.count("\r")), 0)
    if separator is None:
        for pattern, what in WRONG_TEXT.items():
            if re.match(pattern, text):
                raise TableError(f"{file.name} is {what}")
        if re.match(r'\s*\{\s*"', text) or file.suffix.lower() in (".jsonl", ".ndjson"):
            return read_json_lines(file.name, text)
    return read_delimited(file.name, text, separator)
