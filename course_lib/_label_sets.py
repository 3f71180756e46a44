"""Only for courses made by earlier releases, whose own copies of lesson 10's declarations import these names."""

from itertools import compress

import numpy as np

from course_lib._inputs.labels import as_labels_or_sets, to_tables

__all__ = ["as_labels_or_sets", "to_sets", "to_tables"]


def to_sets(table: np.ndarray, classes: list[str]) -> np.ndarray:
    return np.fromiter((tuple(compress(classes, row)) for row in table.tolist()), dtype=object)
