"""How far do raters agree, beyond what chance would give?"""

from collections import Counter
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from course_lib._inputs import as_labels
from course_lib._inputs.labels import paired_labels

__all__ = ["cohens_kappa", "fleiss_kappa"]


def kappa(observed: Fraction, chance: Fraction) -> float:
    """1 for perfect agreement, 0 for no more than chance would give, and negative for less.

    If every label is the same, chance agreement is already 1, and the 0/0 counts as 0.

    >>> kappa(observed=Fraction(3, 4), chance=Fraction(1, 2))
    0.5
    """
    return float((observed - chance) / (1 - chance)) if chance < 1 else 0.0


def cohens_kappa(first: Iterable[Any], second: Iterable[Any]) -> float:
    """Return the agreement of two raters who labelled the same items. Chance uses each rater's own habits.

    >>> cohens_kappa(["yes", "yes", "no", "no"], ["yes", "no", "no", "no"])
    0.5
    """
    a, b = paired_labels(first, second, ("first", "second"))
    observed = Fraction(int((a == b).sum()), len(a))
    counts_a, counts_b = Counter(a.tolist()), Counter(b.tolist())
    chance = Fraction(sum(counts_a[label] * counts_b[label] for label in counts_a), len(a) ** 2)
    return kappa(observed, chance)


def fleiss_kappa(ratings: Iterable[Iterable[Any]]) -> float:
    """Return the agreement of several raters, who need not be the same ones for each item.

    `ratings` has a row for each item, holding the labels that it was given (not counts of them). Every item needs the
    same number of labels. Observed agreement is the share of pairs within a row that match, and chance uses the
    shares of the labels in all rows together.

    >>> fleiss_kappa([["yes", "yes", "yes"], ["no", "no", "yes"]])
    0.25
    """
    rows = _rows(ratings)
    items, raters = len(rows), len(rows[0])
    matching_pairs = sum(n * (n - 1) for row in rows for n in Counter(row).values())
    observed = Fraction(matching_pairs, items * raters * (raters - 1))
    totals = Counter(as_labels([label for row in rows for label in row], "ratings").tolist())
    chance = Fraction(sum(n * n for n in totals.values()), (items * raters) ** 2)
    return kappa(observed, chance)


def _rows(ratings: Any) -> list[list[Any]]:
    if isinstance(ratings, str | Mapping) or not isinstance(ratings, Iterable):
        raise TypeError(f"ratings must be a list with a row of labels for each item, not {type(ratings).__name__}.")
    table = ratings.to_numpy() if hasattr(ratings, "to_numpy") else ratings
    rows = [as_labels(row, f"The ratings of item {item}").tolist() for item, row in enumerate(table)]
    if not rows or len(rows[0]) < 2:
        raise ValueError("ratings needs at least one item, and two or more labels for each item.")
    for item, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise ValueError(
                f"Item 0 has {len(rows[0])} ratings but item {item} has {len(row)}. "
                "Keep only items with the same number of ratings."
            )
    return rows
