"""The course's corpora and lexicons, each behind `load(name)` and each with its data statement."""

from course_lib.datasets._catalogue import load
from course_lib.datasets._dataset import Dataset
from course_lib.datasets._errors import DataError
from course_lib.datasets._table import read_table

__all__ = ["DataError", "Dataset", "load", "read_table"]
