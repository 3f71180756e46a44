"""Exact comparisons that also say when a wrong answer may have broken the pairs.

An answer that draws its own random numbers matches no known mistake value for value, so the flaw itself must explain.
The flaws name no rule: many different slips give such values, and none should be singled out on that evidence.
"""

from typing import Any

from course_lib.checking.compare import Flaw, Tolerance, difference


def paired_gaps(arguments: dict[str, Any], expected: Any, received: Any, tolerance: Tolerance) -> Flaw | None:
    """The expected gaps in accuracy, one for each resample."""
    flaw, n = difference(expected, received, tolerance), len(arguments["gold"])
    if not flaw or flaw.rule or not all(_count_behind(gap, n, range(-n, n + 1)) is not None for gap in received):
        return flaw
    return Flaw(
        f"{flaw.text} Check that A, B and the gold labels are all read at the same positions, those given in "
        "`resamples`. Resampling the two systems apart breaks the pairs."
    )


def swapped_within_pairs(arguments: dict[str, Any], expected: Any, received: Any, tolerance: Tolerance) -> Flaw | None:
    """The expected p-value, (k + 1) / (R + 1)."""
    flaw, total = difference(expected, received, tolerance), len(arguments["swaps"]) + 1
    counted = _count_behind(received, total, range(1, total + 1))
    if not flaw or counted is None:
        return flaw
    return Flaw(
        f"Your p-value has k = {counted - 1}, but here k = {round(expected * total) - 1}. Check which rounds you "
        "count: a tie counts, and only leads in whole items are safe from rounding. Swap only within an item, where "
        "`swaps` says so. Shuffling the pooled results breaks the pairs."
    )


def _count_behind(share: Any, total: int, possible: range) -> int | None:
    """The count that gives this share of the total, if there is one."""
    return next((k for k in possible if not difference(k / total, share, Tolerance(absolute=1e-12))), None)
