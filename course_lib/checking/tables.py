"""pandas' DataFrames and Series as plain data. pandas is imported only to make an argument or to show a table.

An argument keeps its types, and the names of its labels. An answer keeps only its labels and its values.
"""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from importlib import import_module
from typing import Any

BY_LABEL, IN_ORDER = "by label", "in order"  # Rows may come in any order, or must come in the expected one.

Labels = tuple[Hashable, ...]


@dataclass(frozen=True, eq=False)
class Labelled:
    """A DataFrame or Series that an answer gave. A Series has no `columns`, and each of its `rows` is one value."""

    index: Labels
    columns: Labels | None
    rows: list[Any]
    is_ordered: bool = False

    @property
    def is_numbered(self) -> bool:
        return self.index == tuple(range(len(self.index)))

    def cells(self) -> dict[tuple[tuple[Hashable, int], ...], Any]:
        """Each value, by its row and any column. Equal labels are told apart by their order."""
        rows = dict(zip(_counted(self.index), self.rows, strict=True))
        if self.columns is None:
            return {(label,): value for label, value in rows.items()}
        columns = _counted(self.columns)
        return {(label, one): value for label, row in rows.items() for one, value in zip(columns, row, strict=True)}

    def unlabelled(self) -> Any:
        """What this counts as where a list or a dict is expected."""
        return dict(zip(self.index, self.rows)) if self.columns is None and not self.is_numbered else self.rows


def _counted(labels: Labels) -> list[tuple[Hashable, int]]:
    seen, counted = Counter[Hashable](), []
    for label in labels:
        seen[label] += 1
        counted.append((label, seen[label]))
    return counted


def _values(values: Iterable[Any], missing: object = math.nan) -> list[Any]:
    """Every kind of missing value becomes one, and dates, periods and intervals become their text."""
    pd = import_module("pandas")

    def plain(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(plain, value))
        if pd.api.types.is_scalar(value) and pd.isna(value):
            return missing
        return str(value) if hasattr(value, "isoformat") or isinstance(value, pd.Period | pd.Interval) else value

    return list(map(plain, values))


def contents(table: Any) -> tuple[list[Any], list[Any] | None, list[Any]]:
    """The index, the columns and the rows. A missing label is None, since NaN does not equal itself."""
    if table.ndim == 1:
        return _values(table.index, None), None, _values(table)
    rows = [_values(row[1:]) for row in table.itertuples(name=None)]
    return _values(table.index, None), _values(table.columns, None), rows


def packed(table: Any) -> dict[str, Any]:
    """All that `unpacked` needs to make the same table again."""

    def vector(one: Any) -> dict[str, Any]:
        dtype = one.dtype
        kind = [_values(dtype.categories), bool(dtype.ordered)] if dtype.name == "category" else str(dtype)
        return {"name": one.name, "values": _values(one, None if kind == "object" else math.nan), "dtype": kind}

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
        dtype = pd.CategoricalDtype(*kind) if isinstance(kind, list) else kind
        return pd.Series(one["values"], name=one["name"], dtype=dtype)

    def labels(levels: list[dict[str, Any]]) -> Any:
        first, *others = map(vector, levels)
        if others:
            return pd.MultiIndex.from_arrays([first, *others])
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

    def listed(values: Iterable[Any]) -> str:
        return typed_value(_values(values, None))

    is_numbered = list(table.index) == list(range(len(table)))
    index = "" if is_numbered else f", index={listed(table.index)}"
    if table.ndim == 1:
        return f"pd.Series({listed(table)}{index})"
    columns = ", ".join(f"{typed_value(name)}: {listed(column)}" for name, column in table.items())
    return f"pd.DataFrame({{{columns}}}{index})"
