"""Find the line at which an answer goes wrong, from the student's own code and the visible cases alone.

`own_code` finds the text of the answer and its helpers. `sandbox` runs copies of it, with `guards` compiled in, so that
they can neither run away nor touch the notebook. `search` tries the small `edits` on those copies until one mends the
answer, and `steps` plays one call line by line. All of this runs beside the student's code, and never decides a score.
"""
