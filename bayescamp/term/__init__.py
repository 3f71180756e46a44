"""A term's work on the whole class: the roster, collecting, grading in a batch, marks, deadlines and exports."""
