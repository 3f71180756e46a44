"""Reads CSV, TSV, JSON Lines and .xlsx files into grids of strings. What the columns mean is the caller's business."""

from course_lib._tables.files import read_grid
from course_lib._tables.grid import Grid, HeadedRows, Row, TableError, fold, quote

__all__ = ["Grid", "Row", "HeadedRows", "TableError", "fold", "quote", "read_grid"]
