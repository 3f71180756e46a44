"""The class in the gradebook, and the forms that its LMS needs back. The caller commits."""

from typing import Any

from nbgrader import api
from sqlalchemy import select

from bayescamp.gradebook import marks, tables
from bayescamp.gradebook.results import comments, grades, notebooks, students, submissions
from bayescamp.gradebook.tables import extensions, lms_forms, people, sheet_rows
from bayescamp.lms.shapes import Person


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


def ever_listed(db: Any) -> set[str]:
    """Those whom any roster listed or `collect` filed. nbgrader's own table also has whoever was merely graded."""
    return set(db.scalars(select(people.c.student)))


def save(db: Any, person: Person) -> None:
    names = {"first_name": person.first_name, "last_name": person.last_name, "email": person.known_as.get("email")}
    values = {column: value or None for column, value in names.items()}
    if not db.execute(students.update().filter_by(id=person.id).values(values)).rowcount:
        db.execute(students.insert().values(values | {"id": person.id}))
    db.execute(people.delete().filter_by(student=person.id))
    db.execute(people.insert().values(student=person.id, known_as=person.known_as, cells=person.cells))


def merge(db: Any, old: str, new: str) -> None:
    """Give `new` all that is recorded of `old`. Where both were graded for a lesson, the result of `new` stays."""
    if db.scalar(select(students.c.id).filter_by(id=new)) is None:
        db.execute(students.insert().values(id=new))
    both = people.c.student.in_([old, new])
    rows = {row.student: row for row in db.execute(select(people).where(both))}
    if old in rows:
        details = db.execute(select(students).filter_by(id=old)).one()._asdict()
        db.execute(
            students.update().filter_by(id=new), {key: details[key] for key in details if details[key]} | {"id": new}
        )
        known_as, cells = rows[old].known_as | {"id": new}, rows[old].cells
        if old not in known_as.values():
            known_as.setdefault("username", old)  # so that an LMS gets its own spelling back
        if new in rows:
            known_as, cells = known_as | rows[new].known_as, cells | rows[new].cells
        db.execute(people.delete().where(both))
        db.execute(people.insert().values(student=new, known_as=known_as, cells=cells))
    if (roster := form(db, "roster")) is not None:
        keep_form(db, "roster", sorted({new if student == old else student for student in roster}))

    granted = db.execute(select(extensions).where(extensions.c.student.in_([old, new])).order_by("until")).all()
    db.execute(extensions.delete().where(extensions.c.student.in_([old, new])))
    for lesson, until in {row.lesson: row.until for row in granted}.items():
        db.execute(extensions.insert().values(lesson=lesson, student=new, until=until))
    for log in tables.adjustments, tables.marks_replaced:
        db.execute(log.update().filter_by(student=old).values(student=new))
    work = [(table.c.student, table.c.lesson) for table in (tables.results, tables.marks_set_aside, tables.attempts)]
    for who, lesson in [*work, (submissions.c.student_id, submissions.c.assignment_id)]:
        taken = list(db.scalars(select(lesson).where(who == new)))
        db.execute(who.table.update().where(who == old, lesson.not_in(taken)).values({who: new}))
    db.execute(tables.attempts.update().filter_by(student=old).values(counts=False))
    for result in db.execute(select(tables.results).filter_by(student=old)).all():
        _supersede(db, result, new)
    for row in db.execute(select(sheet_rows.c.code, sheet_rows.c.answers)).all():
        if old in row.answers:
            answers = {new if student == old else student: digest for student, digest in row.answers.items()}
            db.execute(sheet_rows.update().filter_by(code=row.code).values(answers=answers))
    if db.scalar(select(submissions.c.id).filter_by(student_id=old)) is None:
        db.execute(students.delete().filter_by(id=old))


def _supersede(db: Any, result: Any, new: str) -> None:
    """Drop a second result. Its marks are set aside for `new`, whose regrade takes back those for the same answers."""
    lessons, cells = api.Assignment.__table__, api.BaseCell.__table__
    lesson = select(lessons.c.id).filter_by(name=result.lesson).scalar_subquery()
    submission = select(submissions.c.id).filter_by(student_id=result.student, assignment_id=lesson)
    notebook = select(notebooks.c.id).where(notebooks.c.assignment_id.in_(submission))
    for table, columns in (grades, marks.GRADE_COLUMNS), (comments, marks.COMMENT_COLUMNS):
        theirs = table.c.notebook_id.in_(notebook)
        named = select(table, cells.c.name).join(cells, cells.c.id == table.c.cell_id).where(theirs)
        for row in db.execute(named).mappings().all():
            mark = {column: row[column] for column in columns}
            marks.set_aside(db, result.lesson, new, row["name"], result.answers.get(row["name"]), mark)
        db.execute(table.delete().where(theirs))
    db.execute(notebooks.delete().where(notebooks.c.assignment_id.in_(submission)))
    db.execute(submissions.delete().filter_by(student_id=result.student, assignment_id=lesson))
    db.execute(tables.results.delete().filter_by(lesson=result.lesson, student=result.student))
    db.execute(tables.results.update().filter_by(lesson=result.lesson, student=new).values(tests=""))


def form(db: Any, system: str, lesson: str = "") -> Any:
    return db.scalar(select(lms_forms.c.rows).filter_by(system=system, lesson=lesson))


def keep_form(db: Any, system: str, rows: list[Any], lesson: str = "") -> None:
    db.execute(lms_forms.delete().filter_by(system=system, lesson=lesson))
    db.execute(lms_forms.insert().values(system=system, lesson=lesson, rows=rows))
