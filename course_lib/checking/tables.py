"""pandas' DataFrames and Series as plain data. pandas is imported only to make an argument or to show a table.

An argument keeps its types, and the names of its labels. An answer keeps only its labels and its values.
"""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from importlib import import_module
from typing import Any

# Rows are matched by their labels; or must also be in order; or, where the labels are only numbers, by their values.
BY_LABEL, IN_ORDER, ANY_ORDER = "by label", "in order", "in any order"

Labels = tuple[Hashable, ...]


@dataclass(frozen=True, eq=False)
class Labelled:
    """A DataFrame or Series that an answer gave. A Series has no `columns`, and each of its `rows` is one value."""

    index: Labels
    columns: Labels | None
    rows: list[Any]
    order: str = BY_LABEL

    @property
    def is_numbered(self) -> bool:
        return self.index == tuple(range(len(self.index)))

    def records(self) -> list[dict[tuple[Hashable, int], Any]]:
        """Each row's values by their column. Columns of one name are told apart by their order."""
        columns = _counted((None,) if self.columns is None else self.columns)
        return [dict(zip(columns, [row] if self.columns is None else row, strict=True)) for row in self.rows]

    def unlabelled(self) -> Any:
        """What this counts as where a list or a dict is expected."""
        return dict(zip(self.index, self.rows)) if self.columns is None and not self.is_numbered else self.rows


@dataclass(frozen=True)
class Span:
    """A moment, a period, a length of time or an interval, in a text that is the same for equal ones."""

    text: str

    def __repr__(self) -> str:
        return self.text


def span_of(value: Any) -> Span | None:
    """A date is the same as the midnight that begins it."""
    kind = type(value).__name__ if type(value).__module__.startswith("pandas") else ""
    if isinstance(value, datetime) and value.tzinfo:
        return Span(str(value.astimezone(UTC)))
    if isinstance(value, date):
        return Span(str(value).removesuffix(" 00:00:00"))
    if isinstance(value, timedelta):
        return Span(str(timedelta(seconds=value.total_seconds())))
    if kind == "Interval":
        ends = ", ".join(str(span_of(end) or f"{end:.12g}") for end in (value.left, value.right))
        return Span("(["[value.closed_left] + ends + ")]"[value.closed_right])
    return Span(f"Period({value})") if kind == "Period" else None


def _counted(labels: Labels) -> list[tuple[Hashable, int]]:
    seen, counted = Counter[Hashable](), []
    for label in labels:
        seen[label] += 1
        counted.append((label, seen[label]))
    return counted


def _values(values: Iterable[Any], missing: object = math.nan) -> list[Any]:
    """Every kind of missing value becomes one."""
    pd = import_module("pandas")

    def plain(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(plain, value))
        return missing if pd.api.types.is_scalar(value) and pd.isna(value) else value

    return list(map(plain, values))


def _are_times(values: Any) -> bool:
    """Whether a column's or an index's type makes its values again from their text."""
    return str(values.dtype).startswith(("datetime", "timedelta", "period"))


def _storable(values: Any) -> list[Any]:
    if _are_times(values):
        return [None if value is None else str(value) for value in _values(values, None)]
    return _values(values, None if values.dtype == object else math.nan)


def contents(table: Any) -> tuple[list[Any], list[Any] | None, list[Any]]:
    """The index, the columns and the rows."""

    def exact(label: Any) -> Any:
        """Labels must be equal, so a float loses its last digits, and a missing one is None rather than NaN."""
        if isinstance(label, tuple):
            return tuple(map(exact, label))
        return float(f"{label:.12g}") if isinstance(label, float) else label

    index = list(map(exact, _values(table.index, None)))
    if table.ndim == 1:
        return index, None, _values(table)
    rows = [_values(row[1:]) for row in table.itertuples(name=None)]
    return index, list(map(exact, _values(table.columns, None))), rows


def packed(table: Any) -> dict[str, Any]:
    """All that `unpacked` needs to make the same table again."""

    def vector(one: Any) -> dict[str, Any]:
        is_category = one.dtype.name == "category"
        kind = [vector(one.dtype.categories), bool(one.dtype.ordered)] if is_category else str(one.dtype)
        values = import_module("pandas").Categorical(one).codes.tolist() if is_category else _storable(one)
        return {"name": one.name, "values": values, "dtype": kind, "freq": getattr(one, "freqstr", None)}

    def levels(labels: Any) -> list[dict[str, Any]]:
        return [vector(labels.get_level_values(level)) for level in range(labels.nlevels)]

    if table.ndim == 1:
        return {"index": levels(table.index), "columns": None, "data": [vector(table)]}
    data = [vector(column) for _, column in table.items()]
    return {"index": levels(table.index), "columns": levels(table.columns), "data": data}


def unpacked(parts: dict[str, Any]) -> Any:
    pd = import_module("pandas")

    def vector(one: dict[str, Any]) -> Any:
        kind = one["dtype"]
        if kind == "str":  # Before pandas 3, this type would turn a missing value into the word "nan".
            kind = pd.Series([""]).dtype
        if isinstance(kind, list):
            categories = pd.Index(vector(kind[0]))
            return pd.Series(pd.Categorical.from_codes(one["values"], categories, kind[1]), name=one["name"])
        return pd.Series(one["values"], name=one["name"], dtype=kind)

    def labels(levels: list[dict[str, Any]]) -> Any:
        first, *others = map(vector, levels)
        if others:
            return pd.MultiIndex.from_arrays([first, *others])
        if first.dtype.kind == "M":
            return pd.DatetimeIndex(first, freq=levels[0]["freq"])
        is_numbered = first.dtype == "int64" and first.tolist() == list(range(len(first)))
        return pd.RangeIndex(len(first), name=first.name) if is_numbered else pd.Index(first, dtype=first.dtype)

    index, data = labels(parts["index"]), list(map(vector, parts["data"]))
    if parts["columns"] is None:
        return data[0].set_axis(index)
    frame = pd.DataFrame(dict(enumerate(data)), index=range(len(index)))
    return frame.set_axis(index).set_axis(labels(parts["columns"]), axis=1)


def typed(table: Any, typed_value: Callable[[Any], str]) -> str:
    """An answer's table as pandas prints it, and an argument as the code that makes it."""
    if isinstance(table, Labelled):
        pd, rows = import_module("pandas"), list(table.index)
        if table.columns is None:
            return pd.Series(table.rows, rows, dtype=object).map(typed_value).to_string(max_rows=12)
        return pd.DataFrame(table.rows, rows, list(table.columns)).to_string(max_rows=12, max_cols=8, max_colwidth=30)

    def listed(values: Any) -> str:
        if _are_times(values):
            return f'pd.array({typed_value(_storable(values))}, "{values.dtype}")'
        text = typed_value(_values(values, None))
        if values.dtype.name == "category":
            return f"pd.Categorical({text}, {listed(values.dtype.categories)}{', True' * values.dtype.ordered})"
        return f"pd.MultiIndex.from_tuples({text}, names={list(values.names)})" if hasattr(values, "levels") else text

    is_numbered = list(table.index) == list(range(len(table)))
    index = "" if is_numbered else f", index={listed(table.index)}"
    if table.ndim == 1:
        return f"pd.Series({listed(table)}{index})"
    columns = "".join(f"    {typed_value(name)}: {listed(column)},\n" for name, column in table.items())
    return f"pd.DataFrame({{\n{columns}}}{index})"
