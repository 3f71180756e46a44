"""Properties of random draws. Each statistical rule fails a right answer less than once in a million million."""

import math
from collections import Counter
from typing import Any

from course_lib.checking.compare import TYPE, Flaw, Tolerance

_CHANCE = 1e-12


def drawn_with_replacement(
    arguments: dict[str, Any], expected: Any, received: Any, tolerance: Tolerance
) -> Flaw | None:
    """`times` lists of `n` positions, each position drawn afresh and evenly from 0 to n - 1."""
    n, times = arguments["n"], arguments["times"]
    flaw = _wrong_form(received, n, times) or _not_random(received, n, times)
    return flaw and flaw._replace(expected=f"{times} lists of {n} positions from 0 to {n - 1}, drawn with replacement")


def _wrong_form(rows: Any, n: int, times: int) -> Flaw | None:
    if not isinstance(rows, list | tuple):
        return Flaw("The result should be a list of lists, or a two-dimensional array.", TYPE)
    if not all(isinstance(row, list | tuple) for row in rows):
        return Flaw("Each resample should be a list of its own.", "nesting")
    if len(rows) != times:
        return Flaw(f"There should be {times} resamples, not {len(rows)}.", "number of resamples")
    for row in rows:
        if len(row) != n:
            return Flaw(f"Each resample should hold {n} positions, not {len(row)}.", "size")
    for position in (position for row in rows for position in row):
        if type(position) is not int:
            return Flaw("Positions should be whole numbers, of a type that can index a list.", TYPE)
        if not 0 <= position < n:
            return Flaw(f"A list of {n} items has no position {position}.", "range")
    return None


def _not_random(rows: Any, n: int, times: int) -> Flaw | None:
    if len(set(map(tuple, rows))) == 1 and n * (times - 1) * math.log(n) > -math.log(_CHANCE):
        return Flaw("All the resamples are the same.", "all alike")
    # One draw moves each total below by at most 1, so McDiarmid's inequality bounds how far it strays by chance.
    slack = math.sqrt(n * times * math.log(2 * (n + 1) / _CHANCE) / 2)
    counts = Counter(position for row in rows for position in row)
    worst = max(range(n), key=lambda position: abs(counts[position] - times))
    if abs(counts[worst] - times) > slack:
        return Flaw(f"Position {worst} is drawn {counts[worst]} times in all, not about {times}.", "uneven")
    distinct, usual = sum(len(set(row)) for row in rows), n * (1 - (1 - 1 / n) ** n)
    if abs(distinct - usual * times) > slack:
        text = f"On average a resample holds {distinct / times:.1f} different positions, not about {usual:.1f}."
        return Flaw(text, "too few repeats" if distinct > usual * times else "too many repeats")
    return None
