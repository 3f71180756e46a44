"""Changes of points and excusals. The log is only ever added to; what holds now is read from it."""

import getpass
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import select

from bayescamp.gradebook.tables import adjustments


@dataclass
class Adjusted:
    """`points` goes by reason: a later entry with the same reason replaces the earlier. `excusal` is its reason."""

    points: dict[str, float] = field(default_factory=dict)
    excusal: str | None = None


def log_of(db: Any, lesson: str) -> list[Any]:
    return list(db.execute(select(adjustments).filter_by(lesson=lesson).order_by(adjustments.c.id)))


def in_force(db: Any, lesson: str) -> defaultdict[str, Adjusted]:
    found: defaultdict[str, Adjusted] = defaultdict(Adjusted)
    for entry in log_of(db, lesson):
        if entry.excused is not None:
            found[entry.student].excusal = entry.reason if entry.excused else None
        elif entry.points:
            found[entry.student].points[entry.reason] = entry.points
        else:
            found[entry.student].points.pop(entry.reason, None)
    return found


def add(db: Any, lesson: str, student: str, reason: str, points: float | None, excused: bool | None) -> bool:
    """Log a change of points or of excusal, unless it holds already. The caller commits."""
    now = in_force(db, lesson)[student]
    if now.points.get(reason, 0) == points or (excused is not None and now.excusal == (reason if excused else None)):
        return False
    try:
        by = getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        by = ""
    entry = {"lesson": lesson, "student": student, "reason": reason, "points": points, "excused": excused}
    db.execute(adjustments.insert().values(entry | {"made_by": by, "made_at": datetime.now(UTC).replace(tzinfo=None)}))
    return True
