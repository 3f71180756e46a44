"""How large a table may be. It is held in memory whole."""

from course_lib._tables.grid import TableError

MAX_BYTES = 100_000_000  # of a file, and of what an .xlsx unzips to
MAX_CELLS = 5_000_000
MAX_ROWS = 1_048_576  # as many as a worksheet has


def check_bytes(name: str, size: int, verb: str = "holds") -> None:
    if size > MAX_BYTES:
        raise TableError(f"{name} {verb} more than the limit of {MAX_BYTES / 1e6:g} MB. Split it into smaller files.")


def check_shape(name: str, rows: int, cells: int) -> None:
    for count, limit, unit in (rows, MAX_ROWS, "rows"), (cells, MAX_CELLS, "cells"):
        if count > limit:
            raise TableError(
                f"{name} has more than the limit of {limit:,} {unit}, counting empty ones. "
                "Delete the rows and columns that you do not need, or split it into smaller files."
            )
