"""What has been set for the whole course, by name. The caller commits."""

from typing import Any

from sqlalchemy import select

from bayescamp.gradebook.tables import settings


def get(db: Any, name: str) -> str:
    """Empty if it was never set."""
    return db.scalar(select(settings.c.value).filter_by(name=name)) or ""


def put(db: Any, name: str, value: str) -> None:
    db.execute(settings.delete().filter_by(name=name))
    db.execute(settings.insert().values(name=name, value=value))
