"""Add our tables to nbgrader's gradebook."""

from alembic.operations import Operations
from sqlalchemy import JSON, Boolean, Column, DateTime, Float, Integer, String, Text
from sqlalchemy.types import TypeEngine


def upgrade(op: Operations) -> None:
    def table(name: str, *columns: Column) -> None:
        # Some servers cannot undo the creation of a table, so an interrupted run may have left a few.
        op.create_table(f"bayescamp_{name}", *columns, if_not_exists=True)

    def keys(*names: str) -> list[Column]:
        return [Column(name, String(128), primary_key=True) for name in names]

    def required(**types: TypeEngine) -> list[Column]:
        return [Column(name, kind, nullable=False) for name, kind in types.items()]

    def optional(**types: TypeEngine) -> list[Column]:
        return [Column(name, kind) for name, kind in types.items()]

    def log_entry() -> list[Column]:
        return [Column("id", Integer, primary_key=True), *required(lesson=String(128), student=String(128))]

    table("version", Column("version", Integer, primary_key=True))
    table("setting", *keys("name"), *required(value=Text()))
    table("person", *keys("student"), *required(known_as=JSON(), cells=JSON()))
    table("lms_form", *keys("system", "lesson"), *required(rows=JSON()))
    table(
        "attempt",
        *log_entry(),
        *required(digest=String(64), system=String(16), who=Text(), feedback=Text()),
        *required(serial=String(32), packed=String(32), counts=Boolean()),
    )
    table("late_policy", *keys("lesson"), *required(percent_per_day=Float(), grace_minutes=Float()))
    table("extension", *keys("lesson", "student"), *required(until=DateTime()))
    table(
        "result",
        *keys("lesson", "student"),
        *required(
            status=String(16), reason=Text(), tests=String(64), files=String(64), answers=JSON(), verdicts=JSON()
        ),
    )
    table(
        "adjustment",
        *log_entry(),
        *optional(points=Float(), excused=Boolean()),
        *required(reason=Text(), made_by=String(128), made_at=DateTime()),
    )
    table(
        "mark_set_aside",
        *keys("lesson", "student", "cell", "answer_digest"),
        *optional(manual_score=Float(), extra_credit=Float(), manual_comment=Text()),
    )
    table(
        "mark_replaced",
        *log_entry(),
        *required(cell=String(128)),
        *optional(mark=Float(), comment=Text()),
        *required(replaced_by=Text(), replaced_at=DateTime()),
    )
    table(
        "sheet_row",
        *keys("code"),
        *required(lesson=String(128), cell=String(128), answers=JSON()),
        *optional(mark=Float()),
        *required(comment=Text()),
    )
    table("sheet_file", *keys("file_digest"), *required(content_digest=String(64)))

    # Without these indexes on nbgrader's tables, SQLite reads a whole table to find one submission's rows.
    if op.get_bind().dialect.name == "sqlite":
        indexed = {"grade": "notebook_id", "comment": "notebook_id", "submitted_notebook": "assignment_id"}
        for name, column in indexed.items():
            op.create_index(f"bayescamp_{name}_index", name, [column], if_not_exists=True)
