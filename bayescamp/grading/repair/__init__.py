"""From whatever was handed in to today's lesson with the student's work in it. Nothing here runs any code.

`reading` and `choosing` find the notebook, and `matching` finds its cells in the lesson. `code` and `needs` pick out
each code answer, and `prose` (with `wording` and `pictures`) each written one. `rebuilding` puts them in their places.
"""
