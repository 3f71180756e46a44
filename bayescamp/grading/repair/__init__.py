"""From whatever was handed in to today's lesson with the student's work in it. Nothing here runs any code.

`rebuilding.repair` is where it starts, once `choosing` has found the notebook among the files and `course_lib.cells`
has matched its cells to the lesson's. `code` and `needs` pick out each code answer, and `prose` (with `wording` and
`pictures`) each written one.
"""
