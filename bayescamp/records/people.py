"""The class in the gradebook, and the forms that its LMS needs back. The caller commits."""

from typing import Any

from sqlalchemy import select

from bayescamp.lms.shapes import Person
from bayescamp.records.results import students
from bayescamp.records.tables import lms_forms, people


def everyone(db: Any) -> dict[str, Person]:
    ours = {row.student: row for row in db.execute(select(people))}
    found = {}
    for row in db.execute(select(students).order_by(students.c.id)):
        known, cells = (ours[row.id].known_as, ours[row.id].cells) if row.id in ours else ({}, {})
        email = {"email": row.email} if row.email else {}
        found[row.id] = Person(row.id, row.first_name or "", row.last_name or "", known | email, cells)
    return found


def has_roster(db: Any) -> bool:
    return form(db, "roster") is not None


def save(db: Any, person: Person) -> None:
    names = {"first_name": person.first_name, "last_name": person.last_name, "email": person.known_as.get("email")}
    values = {column: value or None for column, value in names.items()}
    if not db.execute(students.update().filter_by(id=person.id).values(values)).rowcount:
        db.execute(students.insert().values(values | {"id": person.id}))
    db.execute(people.delete().filter_by(student=person.id))
    db.execute(people.insert().values(student=person.id, known_as=person.known_as, cells=person.cells))


def form(db: Any, system: str, lesson: str = "") -> Any:
    return db.scalar(select(lms_forms.c.rows).filter_by(system=system, lesson=lesson))


def keep_form(db: Any, system: str, rows: list[Any], lesson: str = "") -> None:
    db.execute(lms_forms.delete().filter_by(system=system, lesson=lesson))
    db.execute(lms_forms.insert().values(system=system, lesson=lesson, rows=rows))
