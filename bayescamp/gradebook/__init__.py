"""All SQL, and all that knows nbgrader's database. It stores what `term/` decides, and holds no rule of a term.

`opening` gives the `Gradebook` and its transactions. `tables` declares our own tables, which change only by a step in
`migrations/`. `nbgrader_tables` mirrors nbgrader's, which `assignments`, `grades` and `people` read and write.
"""
