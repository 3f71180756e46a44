"""The rules of a term, by feature: `roster/`, `collecting/`, `deadlines/`, `batch` (grading), `marking/`, `exports/`.

`scores` puts them together into each student's final score. A function that carries out a command takes the `Course`,
opens the gradebook, makes its changes in one transaction, and returns what happened for `cli/` to print.
"""
