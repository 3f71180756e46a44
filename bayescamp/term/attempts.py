"""Filing an attempt. The latest is in submitted/STUDENT/LESSON/, and the others in attempts/STUDENT/LESSON/N/."""

import hashlib
import itertools
import shutil
import tempfile
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

from bayescamp import files
from bayescamp.course import BOOKKEEPING, Course
from bayescamp.gradebook.attempts import add_attempt, attempts_of, rename_attempt
from bayescamp.gradebook.timestamps import submission_time
from bayescamp.lms.shapes import Upload

Filed = Literal["new", "replaced", "earlier", "retimed", "unchanged"]
_SCRATCH = ".collecting-"


@dataclass(frozen=True)
class Attempt:
    student: str
    upload: Upload
    files: dict[str, bytes]
    time: datetime | None
    packed: str


def _digest(contents: dict[str, bytes]) -> str:
    parts = sorted(f"{name} {hashlib.sha256(content).hexdigest()}" for name, content in contents.items())
    return hashlib.sha256("\n".join(parts).encode(errors="replace")).hexdigest()


def _holds(folder: Path, contents: dict[str, bytes]) -> bool:
    """Whether the folder has just these files. One of another size is never read."""
    found = {path.relative_to(folder).as_posix(): path for path in files.visible_files(folder)}
    return found.keys() - set(BOOKKEEPING) == contents.keys() and all(
        found[name].stat().st_size == len(content) and found[name].read_bytes() == content
        for name, content in contents.items()
    )


def clear_scratch(course: Course) -> None:
    """Remove what a killed `collect` left. The caller holds the course's lock, so no other is at work there."""
    for folder in course.root.glob(f"{_SCRATCH}*"):
        shutil.rmtree(folder, ignore_errors=True)


def file_attempt(course: Course, db: Any, lesson: str, attempt: Attempt) -> Filed:
    folder, upload = course.submitted / attempt.student / lesson, attempt.upload
    rows, digest = attempts_of(db, lesson, attempt.student), _digest(attempt.files)
    current, seen = next((row for row in rows if row.counts), None), [row for row in rows if row.digest == digest]
    lead = 0
    if current and current.system == upload.system and upload.serial and int(current.serial):
        lead = upload.serial - int(current.serial)
    outcome: Filed
    if not folder.is_dir():
        outcome = "new"
    elif current in seen or _holds(folder, attempt.files):  # a copy that was mended by hand stays
        retimed = lead >= 0 and attempt.time not in (None, submission_time(folder, db))
        outcome = "retimed" if retimed else "unchanged"
    elif lead > 0 or (lead == 0 and _is_later(attempt, submission_time(folder, db), current, seen)):
        outcome = "replaced"
    else:
        outcome = "unchanged" if seen else "earlier"

    kept = course.attempts / attempt.student / lesson
    if outcome == "retimed":
        _stamp(folder, attempt.time)
    elif outcome != "unchanged":
        with tempfile.TemporaryDirectory(dir=course.root, prefix=_SCRATCH) as scratch:
            staged = Path(scratch, lesson)
            for name, content in attempt.files.items():
                files.write(staged / name, content)
            _stamp(staged, attempt.time)
            if outcome == "replaced":
                folder.rename(_next_place(kept))
            folder.parent.mkdir(parents=True, exist_ok=True)
            staged.rename(_next_place(kept) if outcome == "earlier" else folder)
    counts = outcome != "earlier" and (outcome != "unchanged" or not seen or lead > 0) and lead >= 0
    counts = counts or outcome == "new"
    if counts or not seen:
        named = upload if upload.system or not current else current  # a copy filed by hand keeps the LMS's name
        origin = {"system": named.system, "who": named.who, "feedback": named.feedback, "serial": str(named.serial)}
        add_attempt(db, lesson, attempt.student, counts, digest=digest, packed=attempt.packed, **origin)
    elif current and (current.system, current.serial) == (upload.system, str(upload.serial)) and current in seen:
        rename_attempt(db, current.id, upload.feedback)  # Canvas drops LATE from the name after an extension there
    db.commit()
    return outcome


def _is_later(attempt: Attempt, time: datetime | None, current: Any, seen: list[Any]) -> bool:
    """Where the LMS gives no order: by time, then by the dates in the zips. Failing both, what is new is later."""
    if any(row.packed == attempt.packed and (row.packed or row is current) for row in seen):
        return False
    if attempt.time and time and attempt.time != time:
        return attempt.time > time
    return not seen and not (current and attempt.packed and attempt.packed < current.packed)


def _stamp(folder: Path, time: datetime | None) -> None:
    if time:
        files.write(folder / "timestamp.txt", f"{time:%Y-%m-%d %H:%M:%S.%f} UTC")


def _next_place(kept: Path) -> Path:
    kept.mkdir(parents=True, exist_ok=True)
    return next(kept / str(number) for number in itertools.count(1) if not (kept / str(number)).exists())
