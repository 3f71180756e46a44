"""Rows of strings, finding the header and the columns among them, and the error for a table that cannot be read."""

import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

HEADER_WITHIN = 50  # rows


class TableError(ValueError):
    """The message names the file, the cause and a way out that needs no argument.

    Where an argument of `read_grid` would also settle the matter, `option` shows it, for callers that offer it.
    """

    def __init__(self, message: str, option: str = "") -> None:
        super().__init__(message)
        self.option = option

    def _render_traceback_(self) -> list[str]:
        """What a notebook shows in place of a traceback."""
        return [str(self)]


def quote(values: Iterable[str], most: int = 12) -> str:
    """List a few values, each cut short.

    >>> quote(["a", "b", "c"], most=2)
    "'a', 'b' and 1 more"
    """
    shown = [repr(value if len(value) <= 40 else value[:37] + "...") for value in values]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most:,} more" if len(shown) > most else "")


def fold(name: str) -> str:
    """A name without its case or padding, and with underscores as spaces.

    >>> fold(" Student_ID ")
    'student id'
    """
    plain = unicodedata.normalize("NFKC", name).casefold()
    return " ".join(plain.replace("_", " ").replace("\ufeff", "").replace("\u200b", "").split())


@dataclass(frozen=True, slots=True)
class Row:
    """The cells as the file has them, and the line (from 1) on which the row starts.

    `faults` describes, by column, each cell that is not a plain value, such as a spreadsheet's #REF!.

    >>> row = Row(2, ("007", " NA"))
    >>> row[1], row[5]
    (' NA', '')
    """

    line: int
    cells: tuple[str, ...]
    faults: Mapping[int, str] = field(default_factory=dict)

    def __getitem__(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    __iter__ = None  # every index gives a cell, so a loop over a row would never end: loop over `cells`

    @property
    def filled(self) -> list[int]:
        """The columns that hold more than spaces."""
        return [column for column, cell in enumerate(self.cells) if cell.strip()]

    @property
    def blank(self) -> bool:
        return not any(map(str.strip, self.cells))


@dataclass(frozen=True)
class Grid:
    """Every row of a file, blank ones too. Rows may differ in length. The keys of JSON Lines are a row at line 0.

    >>> grid = Grid("marks.csv", [Row(1, ("Autumn",)), Row(2, ("ID ", "Mark")), Row(3, ("007", "9"))])
    >>> table = grid.table(["id", "mark"])
    >>> [(row.line, row[table.column("id")]) for row in table.rows]
    [(3, '007')]
    """

    name: str
    rows: list[Row]
    kind: Literal["delimited", "jsonl", "xlsx"] = "delimited"
    separator: str = ""

    def where(self, row: Row) -> str:
        """The start of a message about a row."""
        return f"{self.name}, {'row' if self.kind == 'xlsx' else 'line'} {row.line}"

    def top(self) -> list[Row]:
        """The rows that could be the header."""
        return [row for row in self.rows if not row.blank][: 1 if self.kind == "jsonl" else HEADER_WITHIN]

    def find_table(self, is_header: Callable[[list[str]], bool]) -> "HeadedRows | None":
        """The table under the first row whose folded cells satisfy `is_header`."""
        return next((self.under(row) for row in self.top() if is_header([fold(cell) for cell in row.cells])), None)

    def table(self, names: Iterable[str]) -> "HeadedRows":
        """The table under the first row that has all these names."""
        wanted = {fold(name): name for name in names}
        if table := self.find_table(lambda cells: wanted.keys() <= set(cells)):
            return table
        nearest = max(self.top(), key=lambda row: (len(wanted.keys() & map(fold, row.cells)), len(row.filled)))
        found = set(map(fold, nearest.cells))
        raise self.under(nearest).lacks(name for folded, name in wanted.items() if folded not in found)

    def under(self, header: Row) -> "HeadedRows":
        return HeadedRows(self, header, [row for row in self.rows if row.line > header.line and not row.blank])


@dataclass(frozen=True)
class HeadedRows:
    """A grid's header, and the rows under it that are not blank."""

    grid: Grid
    header: Row
    rows: list[Row]

    def columns(self, *names: str) -> list[int]:
        """The positions of all the columns that have any of these names, whatever their case and padding."""
        wanted = set(map(fold, names))
        return [column for column, cell in enumerate(self.header.cells) if fold(cell) in wanted]

    def column(self, name: str) -> int:
        """The position of the one column with this name."""
        found = self.columns(name)
        if not found:
            raise self.lacks([name])
        if len(found) > 1:
            raise TableError(f"{self.grid.name} has {len(found)} columns called {name!r}. Rename all but one.")
        return found[0]

    def lacks(self, names: Iterable[str]) -> TableError:
        found = quote(self.header[column].strip() for column in self.header.filled)
        return TableError(
            f"{self.grid.name} has no column called {' or '.join(map(repr, names))}. "
            f"Its columns seem to be {found}. Check the spelling, or add the column."
        )
