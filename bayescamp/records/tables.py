"""Our own tables, which live beside nbgrader's in the gradebook. nbgrader's are never altered."""

from typing import Any

from sqlalchemy import JSON, Column, Float, Integer, MetaData, String, Table, Text, select

from bayescamp.errors import CourseError

VERSION = 1
_tables = MetaData()


def _key(name: str) -> Column[str]:
    return Column(name, String(128), primary_key=True)


version = Table("bayescamp_version", _tables, Column("version", Integer, primary_key=True))

# What `grade` found. `digest` covers the submission and the tests; `answers` and `verdicts` go by cell.
results = Table(
    "bayescamp_result",
    _tables,
    _key("lesson"),
    _key("student"),
    Column("status", String(16), nullable=False),
    Column("reason", Text, nullable=False),
    Column("digest", String(64), nullable=False),
    Column("answers", JSON, nullable=False),
    Column("verdicts", JSON, nullable=False),
)

# Marks and comments whose answer has changed or whose question is gone. They return if it does.
marks_set_aside = Table(
    "bayescamp_mark_set_aside",
    _tables,
    _key("lesson"),
    _key("student"),
    _key("cell"),
    _key("answer_digest"),
    Column("manual_score", Float),
    Column("extra_credit", Float),
    Column("manual_comment", Text),
)


def prepare(db: Any) -> None:
    """Add the tables that the gradebook lacks. One from a newer Bayescamp is left untouched."""
    version.create(db.connection(), checkfirst=True)
    found = db.scalar(select(version.c.version))
    if found is not None and found > VERSION:
        raise CourseError("This gradebook was written by a newer Bayescamp. Upgrade before you use it.")
    _tables.create_all(db.connection())
    if found is None:
        db.execute(version.insert().values(version=VERSION))
        if db.get_bind().name == "sqlite":  # without these, finding one submission's rows reads the whole table
            for table, column in (
                ("grade", "notebook_id"),
                ("comment", "notebook_id"),
                ("submitted_notebook", "assignment_id"),
            ):
                db.connection().exec_driver_sql(
                    f"CREATE INDEX IF NOT EXISTS bayescamp_{table}_index ON {table} ({column})"
                )
    db.commit()
