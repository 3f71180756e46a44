"""Is the saved notebook fit to hand in? The kernel remembers what the file has lost, so `progress` judges both.

`finding` picks the file, and `recovering` works out the blank lesson from it. The grader's own rules, in
`course_lib.cells`, then pick each answer's code and text. `trying` runs that code in another process, unless `kernel`
shows that there is no need, and `report` says what to do about any difference.
"""

__all__: list[str] = []
