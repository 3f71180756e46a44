"""Whose are the folders in submitted/? A hub names them itself, and may spell an id in another case than the roster."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from bayescamp.course import Course
from bayescamp.gradebook import people
from bayescamp.term.ids import id_key
from bayescamp.term.listing import first_few, some

_BY_STUDENT = ("submitted", "attempts", "autograded", "feedback")


def join_spellings(course: Course, db: Any) -> tuple[list[str], list[str]]:
    """Make one student of ids that differ only in case. Returns the new ids, and a line for each case that is in doubt.

    The folder's spelling wins, because the hub will file under it again, and nbgrader's tools go by it.
    """
    folders = {path.name: path for path in course.submitted.glob("[!.]*") if path.is_dir()}
    listed, spellings, joined, lines = people.ever_listed(db), defaultdict(list), [], []
    for student in sorted(people.everyone(db).keys() | folders.keys()):
        spellings[student.casefold()].append(student)
    for same in spellings.values():
        if len(same) == 1 or listed.isdisjoint(same) or not (filed := [one for one in same if one in folders]):
            continue
        lessons = Counter(path.name for one in filed for path in folders[one].glob("[!.]*"))
        if twice := sorted(lesson for lesson, copies in lessons.items() if copies > 1):
            lines.append(
                f"{' and '.join(filed)} seem to be one student, and both have {some(twice)}. Move the copy that"
                " does not count out of submitted/."
            )
            continue
        kept = filed[-1]  # lower case, which is what a hub uses, sorts last
        for other in same:
            if other != kept:
                _move_files(course, other, kept)
                people.merge(db, other, kept)
        joined += [kept] * (kept not in listed)
        db.commit()  # after the files have moved: if this is never reached, the next run does the rest
    return joined, first_few(lines, "student")


def _move_files(course: Course, old: str, new: str) -> None:
    for part in _BY_STUDENT:
        for path in sorted((course.root / part / old).glob("*")):
            if not (target := course.root / part / new / path.name).exists():
                target.parent.mkdir(exist_ok=True)
                path.rename(target)
        with suppress(OSError):  # it is not there, or not empty
            (course.root / part / old).rmdir()


def strangers(db: Any, students: Iterable[str]) -> list[str]:
    """A line about the folders that fit nobody on the roster, if there is a roster and any such folder."""
    if not people.has_roster(db):
        return []
    listed = people.ever_listed(db)
    likely: dict[str, str] = {}
    for person in people.everyone(db).values():
        if person.id in listed:
            known = person.id, *person.known_as.values()
            likely |= {id_key(value.partition("@")[0]): person.id for value in known}
    keys = {student: id_key(student.partition("@")[0]) for student in students if student not in listed}
    names = [f"{student} (perhaps {likely[key]})" if key in likely else student for student, key in keys.items()]
    advice = "Rename each folder to the student's id, or add them with `bayescamp roster`."
    return [f"In submitted/, but not on the roster: {some(names)}. {advice}"] if names else []


def spelt_as(student: str, known: Iterable[str]) -> str | None:
    """The known id that was meant: this very one, or the only one that differs from it just in case."""
    same = [one for one in known if one.casefold() == student.casefold()]
    return student if student in same else same[0] if len(same) == 1 else None
