"""JSON Lines: one object a line, whose keys are the columns."""

import json
import math
from collections import Counter

from course_lib._tables import limits
from course_lib._tables.delimited import LINE_END
from course_lib._tables.grid import Grid, Row, TableError, fold


class _Object(list[tuple[str, object]]):
    """An object's keys and values, with any repeated keys kept."""


def read_json_lines(name: str, text: str) -> Grid:
    columns: dict[tuple[str, int], int] = {}
    names: list[str] = []
    rows: list[Row] = []
    for number, line in enumerate(LINE_END.split(text), 1):
        cells, faults = {}, {}
        seen: Counter[str] = Counter()
        for key, value in _parse(f"{name}, line {number}", line):
            folded = fold(key)
            seen[folded] += 1
            column = columns.setdefault((folded, seen[folded]), len(columns))
            if column == len(names):
                names.append(key)
            if isinstance(value, list):
                faults[column] = "a list or an object, not a single value"
                value = "{...}" if isinstance(value, _Object) else "[...]"
            cells[column] = _string(value)
        limits.check_shape(name, 0, len(rows) * len(names))
        rows.append(Row(number, tuple(cells.get(column, "") for column in range(len(names))), faults))
    return Grid(name, [Row(0, tuple(names)), *rows], "jsonl")


def _parse(where: str, line: str) -> _Object:
    line = line.strip().removeprefix("\ufeff")
    try:
        record = json.loads(line or "{}", object_pairs_hook=_Object, strict=False)
    except (ValueError, RecursionError) as error:
        cause = error.msg if isinstance(error, json.JSONDecodeError) else "too long or too deeply nested"
        raise TableError(f"{where} is not valid JSON ({cause}). Write one whole {{...}} on each line.") from None
    if not isinstance(record, _Object):
        raise TableError(f"{where} is not a JSON object. Write one {{...}} on each line.")
    return record


def _string(value: object) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return value if isinstance(value, str) else json.dumps(value)
