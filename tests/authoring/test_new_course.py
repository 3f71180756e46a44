"""`init` takes short cuts, which must leave the gradebook as nbgrader itself would make it."""

import sqlite3
from contextlib import closing

from nbgrader.api import Gradebook, get_alembic_version

from bayescamp.authoring.lessons.build import Lesson


def test_its_gradebook_has_the_version_that_nbgrader_expects(stock_copy):
    with closing(sqlite3.connect(stock_copy.gradebook_file)) as db:
        assert db.execute("SELECT version_num FROM alembic_version").fetchall() == [(get_alembic_version(),)]


def test_its_gradebook_has_the_cells_that_a_build_would_register(stock_copy):
    lesson = Lesson.read(stock_copy, stock_copy.lessons[1])
    marked = [cell.metadata.nbgrader for cell in lesson.versions.master.cells if "nbgrader" in cell.metadata]
    with Gradebook(f"sqlite:///{stock_copy.gradebook_file}", stock_copy.id) as gradebook:
        stored = {cell.name: cell.checksum for cell in gradebook.find_notebook(lesson.name, lesson.name).source_cells}
    assert stored and stored == {one["grade_id"]: one["checksum"] for one in marked}
