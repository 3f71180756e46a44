"""CSV and TSV.

The csv module will not do: it lets a stray quote swallow the rows after it, and its limit on a cell's length can only
be raised for the whole process.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from course_lib._tables import limits
from course_lib._tables.grid import Grid, Row, TableError

SEPARATORS = "\t;,"
LINE_END = re.compile(r"\r\n|\r|\n")
LINE = re.compile(r"[^\r\n]*")
SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t]*(?:\r\n|\r|\n)', re.IGNORECASE)


def read_delimited(name: str, text: str, separator: str | None) -> Grid:
    first_line = 1
    if declared := SEP_LINE.match(text):
        text, first_line, separator = text[declared.end() :], 2, separator or declared[1]
    if separator is None:
        separator = _find_separator(name, text)
    elif not isinstance(separator, str) or len(separator) != 1 or separator in '"\r\n':
        raise TableError(f"The separator must be one character, such as ';', not {separator!r}.")
    parser = _Parser(name, text, separator)
    rows = list(parser.rows(first_line))
    if separator == "\t":
        if parser.bare_quotes and not parser.needed_quotes:  # this writer does not quote, so every quote is text
            rows = [Row(row.line, tuple(line.split("\t"))) for row, line in zip(rows, LINE_END.split(text))]
    elif parser.unclosed:
        raise TableError(
            f'{name}, line {parser.unclosed[0]}: a cell opens with a quote (") but does not end with one. '
            'Put the whole cell in quotes, and double each quote inside it ("").'
        )
    return Grid(name, rows, "delimited", separator)


def _find_separator(name: str, text: str) -> str:
    """Return the separator that gives the largest share of the first rows the same number of cells.

    One that splits the first row gains, and one that is mostly followed by a space, as in prose, loses. A tie goes to
    the tab, and then to a separator that leaves no quote unclosed.
    """
    scores = {}
    for separator in SEPARATORS:
        parser = _Parser(name, text[:1_000_000], separator)
        rows = list(islice((row for row in parser.rows(1) if not row.blank), 200))
        widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
        if widths:
            later = [cell for row in rows for cell in row.cells[1:]]
            prose = sum(cell.startswith(" ") for cell in later) > len(later) / 2  # as in "warm, funny"
            first = len(rows[0].cells) > 1
            share = max(widths.values()) / len(rows)
            scores[separator] = (share + first / 2 - prose / 4, separator == "\t", not parser.unclosed)
    best = [separator for separator, score in scores.items() if score == max(scores.values())]
    if len(best) > 1:
        raise TableError(
            f"{name} could be separated by commas or by semicolons. Add a first line that says sep=, or sep=;",
            option='separator="," or separator=";"',
        )
    return best[0] if best else ","


class _Parser:
    """Splits text into rows, and notes how it uses quotes."""

    def __init__(self, name: str, text: str, separator: str) -> None:
        self.name, self.text, self.separator = name, text, separator
        self.unclosed: list[int] = []  # lines with a cell that only starts like a quoted one
        self.bare_quotes = False  # a cell that is not quoted holds a quote
        self.needed_quotes = False  # a quoted cell holds a separator or a line break
        ends = re.escape(separator) + r"\r\n"
        self._quoted = re.compile(rf' *+"((?:[^"]++|"")*+)" *(?![^{ends}])')
        self._plain = re.compile(rf"[^{ends}]*")

    def rows(self, line: int) -> Iterator[Row]:
        at = count = 0
        while at < len(self.text):
            start, cells = at, []
            while True:
                cell, at = self._cell(start, at, line)
                cells.append(cell)
                count += 1
                if count > limits.MAX_CELLS:
                    limits.check_shape(self.name, 0, count)
                if not self.text.startswith(self.separator, at):
                    break
                at += 1
            yield Row(line, tuple(cells))
            at += 2 if self.text.startswith("\r\n", at) else 1
            line += len(LINE_END.findall(self.text, start, at))

    def _cell(self, row_start: int, at: int, line: int) -> tuple[str, int]:
        quoted = self._quoted.match(self.text, at)
        if quoted and not self._swallows_rows(row_start, quoted):
            self.needed_quotes = self.needed_quotes or not self._plain.fullmatch(quoted[1])
            return quoted[1].replace('""', '"'), quoted.end()
        cell = _take(self._plain, self.text, at)
        self.bare_quotes = self.bare_quotes or '"' in cell
        if cell.startswith('"'):
            self.unclosed.append(line)
        return cell, at + len(cell)

    def _swallows_rows(self, row_start: int, quoted: re.Match[str]) -> bool:
        """Whether this is two stray quotes in a TSV: they enclose tabs, and each is on a line that is a whole row."""
        if self.separator != "\t" or "\t" not in quoted[1] or not LINE_END.search(quoted[1]):
            return False
        lines = LINE_END.split(self.text[row_start : quoted.end()] + _take(LINE, self.text, quoted.end()))
        return lines[0].count("\t") == lines[-1].count("\t") > 0


def _take(pattern: re.Pattern[str], text: str, at: int) -> str:
    match = pattern.match(text, at)
    return match[0] if match else ""
