"""Learning management systems: a module for each, with its roster, its download's names and its grade import.

Each has `NAME`, `is_roster(header)`, `person(cells)` and `upload(path)`. Those with a gradebook to import also have
`column(title, below)`, `grade_rows(people, columns)` and `EXCUSED`. Moodle has a worksheet to fill in instead.
Those whose downloads can hide the students have `ANONYMOUS`, which says so with the way out.
"""

from types import ModuleType

from bayescamp.lms import blackboard, brightspace, canvas, moodle

# Canvas's file names are the least distinctive, so it is asked last.
SYSTEMS: dict[str, ModuleType] = {system.NAME: system for system in (moodle, blackboard, brightspace, canvas)}
