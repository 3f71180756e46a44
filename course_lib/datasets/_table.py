"""A user's own file of texts and labels."""

import os
import re
import unicodedata
import warnings
from collections import Counter
from numbers import Integral
from pathlib import Path

from course_lib._tables import Grid, HeadedRows, Row, TableError, fold, quote, read_grid
from course_lib.datasets._dataset import Dataset

Column = str | int | None

NAMES = {
    "text": (
        *("text", "texts", "review", "review text", "sentence", "document", "content", "body"),
        *("message", "comment", "comment text", "tweet", "tweet text", "headline", "utterance"),
    ),
    "label": (
        *("label", "labels", "class", "class label", "category", "sentiment", "polarity", "target"),
        *("topic", "tag", "gold", "gold label", "intent", "emotion"),
    ),
}
# These count only where no column has one of the names above: beside "sentiment", a "rating" is not the label.
OTHER_NAMES = {"text": ("feedback", "response", "opinion"), "label": ("stars", "rating")}
NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?%?")
SPREADSHEET_ERROR = re.compile(r"#(N/A|NAME\?|(DIV/0|REF|VALUE|NUM|NULL|SPILL)!)")
TOTAL = re.compile(r"((grand )?totals?|sum|count|average|mean):?")


def read_table(
    path: str | os.PathLike[str],
    text: Column = None,
    label: Column = None,
    *,
    header: bool | None = None,
    skip_incomplete: bool = False,
    sheet: str | None = None,
    separator: str | None = None,
    encoding: str | None = None,
) -> Dataset:
    """Read texts and labels from a CSV, TSV, JSON Lines or .xlsx file of up to 100 MB.

    `text` and `label` are columns, by name or by position from 0, and `header` says whether a row names the columns.
    They, the `sheet`, the `separator` and the `encoding` are found where the file leaves no doubt; otherwise a
    ValueError says what to pass. A row without a text or a label is an error, unless `skip_incomplete` is true.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = Path(folder, "mine.csv").write_text("Review;Label\\nwarm, funny;007\\nNA;1\\n")
    ...     data = read_table(Path(folder, "mine.csv"))
    >>> data.texts, data.labels
    (['warm, funny', 'NA'], ['007', '1'])
    """
    given = {"text": text, "label": label}
    _check_arguments(given, header)
    try:
        grid = read_grid(path, sheet=sheet, separator=separator, encoding=encoding)
    except TableError as error:
        if not error.option:
            raise
        raise TableError(f"{error} Or pass {error.option}.") from None
    table = _find_table(grid, given, header)
    text_at, label_at = _find_columns(table, given)
    if header is not None:
        _warn_of_heading(table)
    _check_widths(table, label_at)
    _check_cut_texts(table, text_at, label_at)
    rows = _complete_rows(table, text_at, label_at, skip_incomplete)
    _check_spellings(grid, rows, label_at)
    _check_last_row(grid, rows, text_at, label_at)
    texts, labels = [_clean(row[text_at]) for row in rows], [_clean(row[label_at]) for row in rows]
    return Dataset(texts, labels, name=Path(path).stem)


def _check_arguments(given: dict[str, Column], header: bool | None) -> None:
    if header is not None and not isinstance(header, bool):
        raise TableError(f"header must be True or False, not {header!r}.")
    for role, column in given.items():
        if isinstance(column, str):
            if header is False:
                raise TableError(f"With header=False the columns have no names. Give a position, such as {role}=0.")
        elif column is not None and (isinstance(column, bool) or not isinstance(column, Integral) or column < 0):
            raise TableError(f"{role} must be a column's name or its position from 0, not {column!r}.")


def _clean(cell: str) -> str:
    plain = cell.strip().replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
    return unicodedata.normalize("NFC", plain)


def _find_table(grid: Grid, given: dict[str, Column], header: bool | None) -> HeadedRows:
    """Find where the data starts. If the file has no header, the result has a blank one."""
    bare = HeadedRows(grid, Row(0, ()), [row for row in grid.rows if row.line and not row.blank])
    if header is False:
        return bare
    if names := [column for column in given.values() if isinstance(column, str)]:
        return grid.table(names)
    if grid.kind == "jsonl":
        return grid.under(grid.rows[0])
    if table := grid.find_table(lambda cells: all(set(cells) & set(known) for known in NAMES.values())):
        return table
    if table := grid.find_table(lambda cells: all(set(cells) & {*NAMES[role], *OTHER_NAMES[role]} for role in NAMES)):
        return table
    top = grid.top()
    usual = Counter(row.filled[-1] for row in top).most_common(1)[0][0]
    first = next((row for row in top if len(row.filled) > 1 and row.filled[-1] >= usual), top[0])
    table = grid.under(first)
    recurs = _recurs(table, given["label"])
    if header or (_are_names(table) and not recurs):
        return table
    if recurs or len(first.filled) < 2:
        return bare
    raise TableError(
        f"{grid.where(first)} ({quote(first.cells)}) could be column names or data. If it names the columns, pass "
        "header=True. If it is a text with its label, pass header=False."
    )


def _are_names(table: HeadedRows) -> bool:
    """Whether the header's cells are short, and one is a usual name or is a word above a column of numbers."""
    first, known = table.header, {name for names in (*NAMES.values(), *OTHER_NAMES.values()) for name in names}

    def heads_numbers(at: int) -> bool:
        below = [value for row in table.rows if (value := row[at].strip()) and row.cells != first.cells]
        return any(map(str.isalpha, first[at])) and bool(below) and all(map(NUMBER.fullmatch, below))

    is_short = all(len(cell.split()) <= 3 for cell in first.cells)
    return is_short and any(fold(first[at]) in known or heads_numbers(at) for at in first.filled)


def _warn_of_heading(table: HeadedRows) -> None:
    """Warn if the first row of data looks like column names, as it will after a mistaken `header=`."""
    below = HeadedRows(table.grid, table.rows[0], table.rows[1:])
    if below.header.cells != table.header.cells and _are_names(below) and not _recurs(below, None):
        way_out = "pass header=True" if table.header.blank else "pass them as text= and label="
        cause = f"{table.grid.where(below.header)} ({quote(below.header.cells)}) is read as data"
        warnings.warn(f"{cause}. If these are column names, {way_out}.", stacklevel=3)


def _recurs(table: HeadedRows, label: Column) -> bool:
    """Whether a cell of the supposed header comes again in its column. A label does that, and a name does not."""
    first = table.header
    others = [row for row in table.rows if row.cells != first.cells]
    columns = first.filled if label is None else [int(label)]
    return any(_clean(row[at]) == _clean(first[at]) != "" for at in columns for row in others)


def _find_columns(table: HeadedRows, given: dict[str, Column]) -> tuple[int, int]:
    name = table.grid.name
    if not table.rows:
        raise TableError(f"{name} has column names but no rows under them. Save or export it again, with its rows.")
    used = sorted({column for row in (table.header, *table.rows) for column in row.filled})
    if len(used) < 2:
        raise TableError(
            f"{name} has only one column, and needs one of texts and one of labels. "
            'If something other than commas, semicolons or tabs separates them, pass it, as in separator="|".'
        )
    found = {role: _named(table, role, column, used[-1]) for role, column in given.items()}
    for role, other in ("text", "label"), ("label", "text"):
        if found[role] is None and len(used) == 2:
            fitting = [at for at in used if at != found[other] and _looks_like(role, table, at)]
            found[role] = fitting[0] if len(fitting) == 1 else None
    text_at, label_at = found.values()
    if text_at is None or label_at is None:
        missing = [role for role, at in found.items() if at is None]
        shown = table.rows[0] if table.header.blank else table.header
        columns = ", ".join(f"{at} {quote([shown[at].strip()])}" for at in used[:20])
        raise TableError(
            f"It is not clear which column of {name} holds the {' and which the '.join(missing)}. Its columns are "
            f"{columns}. Pass {' and '.join(role + '=' for role in missing)} with a name or a position."
        )
    if text_at == label_at:
        raise TableError(
            f"Column {text_at} of {name} cannot be both text and label. Pass text= and label=, two columns."
        )
    return text_at, label_at


def _named(table: HeadedRows, role: str, column: Column, last: int) -> int | None:
    """The column that the caller asked for, or else the one with a usual name."""
    if isinstance(column, str):
        return table.column(column)
    if column is not None:
        if column > last:
            raise TableError(f"{table.grid.name} has no column {column}. Give {role}= a position from 0 to {last}.")
        return int(column)
    found = table.columns(role) or table.columns(*NAMES[role]) or table.columns(*OTHER_NAMES[role])
    if len(found) > 1:
        choices = " or ".join(f"{role}={at} for {table.header[at].strip()!r}" for at in found)
        raise TableError(f"{table.grid.name} has several columns that could hold the {role}. Pass {choices}.")
    return found[0] if found else None


def _looks_like(role: str, table: HeadedRows, column: int) -> bool:
    """Whether a column could play this role. Labels repeat, while texts mostly differ and have several words."""
    values = [row[column].strip() for row in table.rows if row[column].strip()]
    if role == "label":
        return len(set(values)) <= 0.75 * len(values) and len(values) > 0
    return len({value for value in values if " " in value}) > len(values) / 2


def _check_widths(table: HeadedRows, label_at: int) -> None:
    """Refuse a row whose cells have shifted, because of a separator that is missing or not in quotes."""
    if table.grid.kind != "delimited":
        return
    width = len(table.header.cells) or Counter(len(row.cells) for row in table.rows).most_common(1)[0][0]
    labels = {row[label_at].strip() for row in table.rows if len(row.cells) == width}
    for row in table.rows:
        if len(row.cells) == width:
            continue
        label = row[label_at].strip()
        if row.filled[-1] >= width or (label and labels and label not in labels):
            raise TableError(
                f"{table.grid.where(row)} has {len(row.cells)} cells where {width} are expected. Give every row "
                f"one cell for each column, and put quotes round any text that holds {table.grid.separator!r}."
            )


def _check_cut_texts(table: HeadedRows, text_at: int, label_at: int) -> None:
    """Refuse a line such as `warm, funny` with no label, which has the right width and would give the label "funny"."""
    if table.grid.separator not in (",", ";") or label_at != text_at + 1:
        return
    spaced = [row for row in table.rows if row[label_at].startswith(" ") and not row[label_at].endswith(" ")]
    if len(spaced) > len(table.rows) / 2:  # the file has a space after every separator
        return
    counts = Counter(fold(row[label_at]) for row in table.rows) if spaced else Counter()
    for row in spaced:
        if counts[fold(row[label_at])] == 1:
            raise TableError(
                f"{table.grid.where(row)} seems to have no label: {quote([row[label_at]])} looks like the end of its "
                "text. Put the text in quotes and add a label or, if that is the label, remove the space before it."
            )


def _complete_rows(table: HeadedRows, text_at: int, label_at: int, skip: bool) -> list[Row]:
    complete, incomplete = [], []
    names = fold(table.header[text_at]), fold(table.header[label_at])
    for row in table.rows:
        for role, at in ("text", text_at), ("label", label_at):
            if at in row.faults or SPREADSHEET_ERROR.fullmatch(row[at].strip()):
                fault = row.faults.get(at, f"the error {row[at].strip()}")
                raise TableError(f"{table.grid.where(row)}: the {role} is {fault}. Put one plain value there.")
        if not (row[text_at].strip() and row[label_at].strip()):
            incomplete.append(row)
        elif fold(row[label_at]) != names[1] or fold(row[text_at]) != names[0]:  # joined files repeat their header
            complete.append(row)
    if incomplete:
        first, others = incomplete[0], len(incomplete) - 1
        cause = f"{table.grid.where(first)} has no {'label' if first[text_at].strip() else 'text'}"
        if others:
            cause += f", and {others:,} more {'row lacks' if others == 1 else 'rows lack'} a text or a label"
        if not complete:
            raise TableError(f"{cause}. No row has both: fill them in, or pass other columns as text= and label=.")
        if not skip:
            raise TableError(f"{cause}. Fill in what is missing, or pass skip_incomplete=True to leave such rows out.")
        warnings.warn(f"{cause}. Left out {others + 1:,} of {len(table.rows):,} rows.", stacklevel=3)
    if not complete:
        raise TableError(f"{table.grid.name} has only column names. Save or export it again, with its rows.")
    return complete


def _check_last_row(grid: Grid, rows: list[Row], text_at: int, label_at: int) -> None:
    """Refuse a spreadsheet's row of totals, which would be a class of its own."""
    text, label = fold(rows[-1][text_at]), rows[-1][label_at].strip()
    if TOTAL.fullmatch(text) and NUMBER.fullmatch(label) and all(row[label_at].strip() != label for row in rows[:-1]):
        raise TableError(
            f"{grid.where(rows[-1])} ({quote(rows[-1].cells)}) looks like a row of totals. Delete it or, if it is a "
            "text with its label, move it up."
        )


def _check_spellings(grid: Grid, rows: list[Row], label_at: int) -> None:
    """Refuse "Spam" beside "spam", or "1.0" beside "1": they would be two classes."""
    first_rows = {row[label_at]: row for row in reversed(rows)}
    seen: dict[str, str] = {}
    for cell, row in sorted(first_rows.items(), key=lambda item: item[1].line):
        label = _clean(cell)
        other = seen.setdefault(re.sub(r"(?<=\w)\.$|(?<=\d)[.,]0+$", "", fold(label)), label)
        if other != label:
            raise TableError(
                f"{grid.where(row)} has the label {quote([label])}, and an earlier row has {quote([other])}. "
                "Spell them alike, or rename one if they are different classes."
            )
