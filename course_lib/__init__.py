"""The reference library of the Bayescamp course, and the visible check that its notebooks call."""

from course_lib.checking.notebook import check, needs, progress

__all__ = ["check", "needs", "progress"]
