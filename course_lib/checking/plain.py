"""Plain data: what arguments and answers become on their way between the student's code and the verdict.

Encoding gives tagged JSON, so nothing that a student's object does (a custom `__eq__`, say) reaches the comparison.
"""

import importlib
import itertools
import math
import numbers
import sys
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from fractions import Fraction
from typing import Any

from course_lib.checking import tables

Json = Any  # what `json` reads and writes
Plain = Any  # what decoding gives: numbers, strings, None, and lists, tuples, sets and dicts of those

_MOST_ITEMS = 200_000
_MOST_BITS = 10_000
_USUAL_LIMIT = 600
# Nearly every value is of one of these types, so the functions below deal with them before they look for rarer ones.
_BUILT_IN = {type(None), bool, int, float, str, list, tuple, dict}
_BRACKETED = {list, dict}


@dataclass(frozen=True)
class Opaque:
    """Something that is not plain data. It is a right answer to nothing."""

    description: str

    def __repr__(self) -> str:
        return f"<{self.description}>"


class _TooLarge(Exception):
    pass


def is_a(value: object, module: str, class_name: str) -> bool:
    """`isinstance` without importing the module: if nothing has imported it, no value can be of its class."""
    return isinstance(value, getattr(sys.modules.get(module), class_name, ()))


def is_table(value: object) -> bool:
    return is_a(value, "pandas", "DataFrame") or is_a(value, "pandas", "Series")


def encode_argument(value: Any) -> Json:
    """An argument, keeping its type: arrays, tables, Counters, seeded generators and course_lib's functions survive."""
    if type(value) in _BUILT_IN:
        return value if type(value) is str else _encode(value, encode_argument)
    if is_a(value, "numpy", "ndarray"):
        return {"$array": [encode_argument(value.ravel().tolist()), value.dtype.str, list(value.shape)]}
    if is_table(value):
        return {"$frame": encode_argument(tables.packed(value))}
    if is_a(value, "numpy.random", "Generator"):
        return {"$rng": value.bit_generator.seed_seq.entropy}
    if isinstance(value, date):
        return {"$date": [type(value).__name__, value.isoformat()]}
    if is_a(value, "pandas", "Interval"):
        return {"$interval": encode_argument([value.left, value.right, value.closed])}
    if isinstance(value, Counter):
        return {"$counter": [[encode_argument(key), encode_argument(count)] for key, count in value.items()]}
    if callable(value):
        return {"$helper": helper_name(value)}
    if not isinstance(value, _ARGUMENT_TYPES) and not is_a(value, "numpy", "generic"):
        raise TypeError(f"a {type(value).__name__} is not plain data")
    return _encode(value, encode_argument)


_ARGUMENT_TYPES = (type(None), numbers.Number, str, list, tuple, set, frozenset, dict)


def helper_name(function: Any) -> str:
    """`module:name` of a function that another process can find in course_lib."""
    module, name = getattr(function, "__module__", None) or "", getattr(function, "__qualname__", repr(function))
    if not module.startswith("course_lib.") or not name.isidentifier():
        raise TypeError(f"{name} is not a named function of course_lib")
    return f"{module}:{name}"


def is_generator(argument: Json) -> bool:
    """Whether an encoded argument stands for a generator of random numbers."""
    return isinstance(argument, dict) and "$rng" in argument


def encode_answer(value: Any, compare_tables: str = "") -> Json:
    """An answer, with its form forgotten: arrays and generators become lists, and Counters dicts.

    DataFrames and Series keep their labels if there is a way to `compare_tables`, and else become lists or dicts too.
    """
    seen = itertools.count()

    def reduce(item: Any) -> Json:
        if next(seen) > _MOST_ITEMS or (isinstance(item, str) and len(item) > _MOST_ITEMS):
            raise _TooLarge
        if type(item) is str or (type(item) is float and math.isfinite(item)):
            return item
        if type(item) in _BUILT_IN:
            return _encode(item, reduce)
        if isinstance(item, tables.Labelled):
            return {"$table": [*map(reduce, (item.index, item.columns, item.rows)), item.order]}
        if compare_tables and is_table(item):
            if item.size > _MOST_ITEMS:
                raise _TooLarge
            return {"$table": [*map(reduce, tables.contents(item)), compare_tables]}
        return _encode(_unwrap(item), reduce)

    try:
        return reduce(value)
    except (_TooLarge, RecursionError):
        return {"$opaque": f"{type(value).__name__} that is far too large"}


def _unwrap(value: Any) -> Any:
    """The contents of a NumPy, SciPy or pandas container."""
    library = type(value).__module__.partition(".")[0]
    if library == "scipy" and hasattr(value, "toarray"):
        value = value.toarray()
    elif library == "pandas" and hasattr(value, "to_numpy") and hasattr(value, "shape"):
        labelled = type(value).__name__ == "Series" and type(value.index).__name__ != "RangeIndex"
        value = value.to_dict() if labelled else value.to_numpy()
    elif is_a(value, "numpy", "datetime64") or is_a(value, "numpy", "timedelta64"):
        return value.astype(f"{type(value).__name__}[us]").item()
    if is_a(value, "numpy", "ndarray"):
        if value.size > _MOST_ITEMS:
            raise _TooLarge
        return value.tolist()
    return value


def _encode(value: Any, inner: Any) -> Json:
    if value is None or value is True or value is False:
        return value
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, float):
        number = float(value)
        return number if math.isfinite(number) else {"$float": repr(number)}
    if isinstance(value, int):
        return int(value) if value.bit_length() < _MOST_BITS else {"$opaque": "enormous integer"}
    if isinstance(value, list):
        return [inner(item) for item in value]
    if isinstance(value, tuple):
        return {"$tuple": [inner(item) for item in value]}
    if isinstance(value, (dict, Mapping)):
        pairs: list[Any] = [[inner(key), inner(item)] for key, item in value.items()]
        simple = all(isinstance(key, str) and not key.startswith("$") for key, _ in pairs)
        return dict(pairs) if simple else {"$dict": pairs}
    if isinstance(value, set | frozenset):
        return {"$set": sorted((inner(item) for item in value), key=repr)}
    if isinstance(value, Fraction) and max(value.numerator.bit_length(), value.denominator.bit_length()) < _MOST_BITS:
        return {"$fraction": [int(value.numerator), int(value.denominator)]}
    if is_a(value, "numpy", "bool_") or is_a(value, "numpy", "integer"):
        return value.item()
    if isinstance(value, numbers.Real | Decimal):
        return _encode(float(value), inner)
    if isinstance(value, Iterable) and not isinstance(value, bytes | type):
        return [inner(item) for item in value]
    if span := value if isinstance(value, tables.Span) else tables.span_of(value):
        return {"$span": span.text}
    if isinstance(value, Opaque):
        return {"$opaque": value.description}
    return {"$opaque": "ellipsis" if value is ... else type(value).__name__}


def decode_answer(data: Json) -> Plain:
    """Plain Python values. Safe on whatever a student's process sends: it imports and calls nothing."""
    return _decode(data, decode_answer) if type(data) in _BRACKETED else data


def decode_argument(data: Json) -> Any:
    """A fresh copy of what `encode_argument` was given."""
    if type(data) is not dict:
        return _decode(data, decode_argument) if type(data) is list else data
    match data:
        case {"$array": [items, dtype, shape]}:
            return importlib.import_module("numpy").array(decode_argument(items), dtype=dtype).reshape(shape)
        case {"$frame": parts}:
            return tables.unpacked(decode_argument(parts))
        case {"$date": ["Timestamp", text]}:
            return importlib.import_module("pandas").Timestamp(text)
        case {"$date": [kind, text]}:
            return (date if kind == "date" else datetime).fromisoformat(text)
        case {"$interval": parts}:
            return importlib.import_module("pandas").Interval(*decode_argument(parts))
        case {"$rng": seed}:
            return importlib.import_module("numpy.random").default_rng(seed)
        case {"$counter": pairs}:
            return Counter({decode_argument(key): decode_argument(count) for key, count in pairs})
        case {"$helper": str(name)} if name.startswith("course_lib."):
            module, _, function = name.partition(":")
            return getattr(importlib.import_module(module), function)
    return _decode(data, decode_argument)


def _decode(data: Json, inner: Any) -> Any:
    if type(data) is list:
        return [inner(item) if type(item) in _BRACKETED else item for item in data]
    if len(data) == 1:
        match data:
            case {"$float": text}:
                return float(text)
            case {"$fraction": [numerator, denominator]}:
                return Fraction(numerator, denominator)
            case {"$tuple": items}:
                return tuple(inner(item) for item in items)
            case {"$set": items}:
                return {_hashable(inner(item)) for item in items}
            case {"$dict": pairs}:
                return {_hashable(inner(key)): inner(item) for key, item in pairs}
            case {"$table": [index, columns, rows, order]}:
                labels = [_hashable(inner(index)), _hashable(inner(columns))]
                return tables.Labelled(labels[0], labels[1], list(inner(rows)), str(order))
            case {"$span": text}:
                return tables.Span(str(text))
            case {"$opaque": description}:
                return Opaque(str(description))
    return {key: inner(item) if type(item) in _BRACKETED else item for key, item in data.items()}


def _hashable(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return tuple(_hashable(item) for item in value)
    if isinstance(value, dict):
        return Opaque("dict")
    if isinstance(value, tables.Labelled):
        return Opaque("table")
    return frozenset(value) if isinstance(value, set) else value


def as_typed(value: Any, limit: int = _USUAL_LIMIT) -> str:
    """A value as a student would type it, cut off at `limit` characters."""
    text = _typed(value)
    limit *= 4 if limit == _USUAL_LIMIT and "\n" in text else 1  # A table has short lines, and needs them all.
    return text if len(text) <= limit else text[:limit] + " …"


def _typed(value: Any) -> str:
    if type(value) in (str, int):
        return repr(value)
    if isinstance(value, float):
        return repr(float(f"{value:.8g}"))
    if is_a(value, "numpy", "ndarray"):
        return f"np.array({_typed(value.tolist())})"
    if is_table(value) or isinstance(value, tables.Labelled):
        return tables.typed(value, _typed)
    if is_a(value, "numpy.random", "Generator"):
        return f"np.random.default_rng({encode_argument(value)['$rng']})"
    if isinstance(value, dict):
        text = "{" + ", ".join(f"{_typed(key)}: {_typed(item)}" for key, item in value.items()) + "}"
        return f"Counter({text})" if isinstance(value, Counter) else text
    if isinstance(value, list):
        return "[" + ", ".join(map(_typed, value)) + "]"
    if isinstance(value, tuple):
        return "(" + ", ".join(map(_typed, value)) + (",)" if len(value) == 1 else ")")
    if isinstance(value, set | frozenset):
        return "{" + ", ".join(sorted(map(_typed, value))) + "}" if value else "set()"
    return value.__name__ if callable(value) else repr(value)
