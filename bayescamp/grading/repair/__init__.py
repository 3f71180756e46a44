"""From whatever was handed in to today's lesson with the student's work in it. Nothing here runs any code.

`rebuilding.repair` is where it starts, once `choosing` has found the notebook among the files. The rules for finding
the work are in `course_lib.cells`, because a student's `progress` applies them too: `matching` for the cells, `code`
and `needs` for each code answer, and `prose` (with `wording`) for each written one, whose `pictures` are kept here.
"""
