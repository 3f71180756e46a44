"""Our own tables, which live beside nbgrader's in the gradebook. nbgrader's are never altered."""

from typing import Any

from sqlalchemy import JSON, Boolean, Column, DateTime, Float, Integer, MetaData, String, Table, Text, select

from bayescamp.errors import CourseError

VERSION = 1
_tables = MetaData()


def _key(name: str) -> Column[str]:
    return Column(name, String(128), primary_key=True)


version = Table("bayescamp_version", _tables, Column("version", Integer, primary_key=True))

# What `grade` found. It holds for the `tests` and `files` of these digests; `answers` and `verdicts` go by cell.
results = Table(
    "bayescamp_result",
    _tables,
    _key("lesson"),
    _key("student"),
    Column("status", String(16), nullable=False),
    Column("reason", Text, nullable=False),
    Column("tests", String(64), nullable=False),
    Column("files", String(64), nullable=False),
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

settings = Table("bayescamp_setting", _tables, _key("name"), Column("value", Text, nullable=False))

late_policies = Table(
    "bayescamp_late_policy",
    _tables,
    _key("lesson"),
    Column("percent_per_day", Float, nullable=False),
    Column("grace_minutes", Float, nullable=False),
)

# nbgrader keeps an extension on the submission, so it cannot hold one that is given beforehand.
extensions = Table(
    "bayescamp_extension", _tables, _key("lesson"), _key("student"), Column("until", DateTime, nullable=False)
)

# A log: each entry sets either `points` or `excused`.
adjustments = Table(
    "bayescamp_adjustment",
    _tables,
    Column("id", Integer, primary_key=True),
    Column("lesson", String(128), nullable=False),
    Column("student", String(128), nullable=False),
    Column("points", Float),
    Column("excused", Boolean),
    Column("reason", Text, nullable=False),
    Column("made_by", String(128), nullable=False),
    Column("made_at", DateTime, nullable=False),
)

# What each code on a marking sheet stands for: its students with their answers' digests, and what the row showed.
sheet_rows = Table(
    "bayescamp_sheet_row",
    _tables,
    _key("code"),
    Column("lesson", String(128), nullable=False),
    Column("cell", String(128), nullable=False),
    Column("answers", JSON, nullable=False),
    Column("mark", Float),
    Column("comment", Text, nullable=False),
)

# The sheets as they were written. Any other file may hold a marker's work.
sheet_files = Table(
    "bayescamp_sheet_file", _tables, _key("file_digest"), Column("content_digest", String(64), nullable=False)
)

# A log: each entry keeps either a `mark` or a `comment` that a sheet replaced.
marks_replaced = Table(
    "bayescamp_mark_replaced",
    _tables,
    Column("id", Integer, primary_key=True),
    Column("lesson", String(128), nullable=False),
    Column("student", String(128), nullable=False),
    Column("cell", String(128), nullable=False),
    Column("mark", Float),
    Column("comment", Text),
    Column("replaced_by", Text, nullable=False),
    Column("replaced_at", DateTime, nullable=False),
)

# Who a roster has listed, with the identifiers that nbgrader's table has no place for.
people = Table(
    "bayescamp_person",
    _tables,
    _key("student"),
    Column("known_as", JSON, nullable=False),
    Column("cells", JSON, nullable=False),
)

# What an LMS needs back: its gradebook's columns, or a lesson's worksheet. `lesson` is empty for the roster's.
lms_forms = Table("bayescamp_lms_form", _tables, _key("system"), _key("lesson"), Column("rows", JSON, nullable=False))

# Each attempt that was collected. `serial` is the LMS's order, and `packed` the date of its files in the zip.
attempts = Table(
    "bayescamp_attempt",
    _tables,
    Column("id", Integer, primary_key=True),
    Column("lesson", String(128), nullable=False),
    Column("student", String(128), nullable=False),
    Column("digest", String(64), nullable=False),
    Column("system", String(16), nullable=False),
    Column("who", Text, nullable=False),
    Column("feedback", Text, nullable=False),
    Column("serial", String(32), nullable=False),
    Column("packed", String(32), nullable=False),
    Column("counts", Boolean, nullable=False),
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
