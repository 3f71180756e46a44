"""Exercises: declared in a course's `autograde_tests/`, compiled to data, proved, and awarded under nbgrader."""
