"""Numbered steps, tried on the gradebook that release 7ea7623 stored. It is read back with sqlite3 alone."""

import sqlite3
import tarfile
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from nbgrader import api
from sqlalchemy import create_engine, inspect
from sqlalchemy.orm import Session
from support.courses import invoke, run

from bayescamp.course import Course
from bayescamp.errors import CourseError
from bayescamp.gradebook import migrations
from bayescamp.gradebook.nbgrader_tables import NbgraderTable
from bayescamp.gradebook.opening import open_gradebook
from bayescamp.gradebook.tables import OurTable

LAST = max(migrations.STEPS)
ADD_A_COLUMN = """
from sqlalchemy import Column, Text

def upgrade(op):
    op.add_column("bayescamp_extension", Column("excuse", Text))
"""
THEN_FAIL = """
    op.execute("DELETE FROM bayescamp_result")
    op.drop_table("bayescamp_adjustment")
    op.execute("SELECT nothing FROM nowhere")
"""


@pytest.fixture
def first_release(tmp_path):
    with tarfile.open(Path(__file__).parents[1] / "course" / "stored_course.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    return Course(tmp_path / "course")


@pytest.fixture
def add_step(first_release, tmp_path, monkeypatch):
    with open_gradebook(first_release):  # It takes the real steps first, so that the new one is the only one left.
        for backup in first_release.backups.glob("*"):
            backup.unlink()

    def add(text):
        (path := tmp_path / f"{LAST + 1:04}_excuses.py").write_text(text)
        monkeypatch.setitem(migrations.STEPS, LAST + 1, path)

    return add


def contents(path):
    """Each table's column names and rows."""
    with closing(sqlite3.connect(path)) as db:
        names = [name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        cursors = {name: db.execute(f"SELECT * FROM {name}") for name in names}
        return {name: ([column[0] for column in rows.description], list(rows)) for name, rows in cursors.items()}


def test_a_step_adds_its_column_after_a_backup_and_changes_nothing_else(first_release, add_step):
    path = first_release.root / "gradebook.db"
    path.chmod(0o600)
    before = contents(path)
    add_step(ADD_A_COLUMN)
    code, printed = invoke(first_release, "report", "1")
    (backup,) = first_release.backups.iterdir()
    assert code == 0 and f"to format {LAST + 1}. Its backup is {backup}." in printed
    assert contents(backup) == before and backup.stat().st_mode == path.stat().st_mode
    columns, extensions = before["bayescamp_extension"]
    assert extensions and before["alembic_version"][1]
    assert contents(path) == before | {
        "bayescamp_version": (["version"], [(LAST + 1,)]),
        "bayescamp_extension": ([*columns, "excuse"], [(*row, None) for row in extensions]),
    }
    assert "backup" not in invoke(first_release, "report", "1")[1] and len(list(backup.parent.iterdir())) == 1


def test_a_step_that_fails_loses_nothing(first_release, add_step):
    before = contents(first_release.root / "gradebook.db")
    add_step(ADD_A_COLUMN + THEN_FAIL)
    code, printed = invoke(first_release, "due", "1")
    assert code == 1 and "nothing is half-written" in printed
    assert contents(first_release.root / "gradebook.db") == before


def test_a_newer_format_is_refused_and_left_untouched(first_release):
    path = first_release.root / "gradebook.db"
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("UPDATE bayescamp_version SET version = ?", [LAST + 1])
    before = path.read_bytes()
    printed = run("bayescamp", "extend", "1", "late", "--days", "2", cwd=first_release.root, ok=False)
    assert "newer Bayescamp" in printed and printed.count("\n") == 1
    assert path.read_bytes() == before and not first_release.backups.exists()


def test_a_gradebook_that_nbgrader_made_is_backed_up_and_a_new_one_is_not(toy):
    assert not toy.backups.exists()
    with closing(sqlite3.connect(toy.gradebook_file)) as db:
        db.executescript("".join(f"DROP TABLE {name};" for name in OurTable.metadata.tables))
    before = contents(toy.gradebook_file)
    assert invoke(toy, "due", "1")[0] == 0
    (backup,) = toy.backups.iterdir()
    assert contents(backup) == before and contents(toy.gradebook_file).items() > before.items()


def test_a_server_is_migrated_only_once_the_instructor_has_backed_it_up(first_release, add_step, monkeypatch):
    @dataclass
    class OnAServer:
        gradebook_file = None

    add_step(ADD_A_COLUMN)
    with Session(engine := create_engine(f"sqlite:///{first_release.gradebook_file}")) as session:
        with pytest.raises(CourseError, match=f"BAYESCAMP_BACKED_UP={LAST} "):
            migrations.migrate(session, OnAServer(), is_new=False)
        assert migrations.stored_format(session) == LAST
        monkeypatch.setenv("BAYESCAMP_BACKED_UP", str(LAST))
        migrations.migrate(session, OnAServer(), is_new=False)
        assert migrations.stored_format(session) == LAST + 1
    engine.dispose()


def test_the_steps_are_numbered_without_a_gap_or_a_twin():
    files = sorted(Path(migrations.__file__).parent.glob("[!_]*.py"))
    assert [int(path.name[:4]) for path in files] == list(range(1, LAST + 1))


@pytest.mark.parametrize("made_by", ["toy", "first_release"])
def test_the_steps_give_exactly_the_typed_tables(made_by, request):
    def is_ours(name, kind, parents):
        return kind != "table" or name.startswith("bayescamp_")

    with open_gradebook(request.getfixturevalue(made_by)) as db:
        context = MigrationContext.configure(db.session.connection(), opts={"include_name": is_ours})
        assert compare_metadata(context, OurTable.metadata) == []
        stored = inspect(db.session.connection())
        for name, table in OurTable.metadata.tables.items():
            assert stored.get_pk_constraint(name)["constrained_columns"] == table.primary_key.columns.keys()
        assert [index["column_names"] for index in stored.get_indexes("grade")] == [["notebook_id"]]


def test_the_mirrors_have_nbgraders_columns():
    def described(table):
        return {
            column.name: (str(column.type), getattr(column.type, "name", None), column.primary_key)
            + tuple(key.target_fullname for key in column.foreign_keys)
            for column in table.columns
        }

    ours, theirs = NbgraderTable.metadata.tables, api.Base.metadata.tables
    assert {name: described(ours[name]) for name in ours} == {name: described(theirs[name]) for name in theirs}
