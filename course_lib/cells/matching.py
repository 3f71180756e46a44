"""Undo merges and splits, and work out which of the lesson's cells each submitted cell stands for."""

import difflib
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Generic, Protocol, TypeVar

from course_lib.cells.reading import Piece
from course_lib.cells.roles import grade_id, role
from course_lib.cells.statements import statements

_STARTS_INDENTED = re.compile(r"(?:[ \t]*(?:#.*)?\n)*[ \t\u00a0]+[^\s#]")
_MOST_COMPARED = 100  # cells of a notebook that are compared by likeness, or tried as halves of one


@dataclass(frozen=True)
class Blank:
    """A lesson before anyone has worked on it. A cell's *place* is its position in these lists."""

    master: list[dict[str, Any]]  # the cells, with their metadata and any hidden tests
    handout: list[str]  # the source of each as students got it


class Declared(Protocol):
    """The little that choosing an answer's code needs to know of an exercise's `Spec`."""

    @property
    def name(self) -> str: ...
    @property
    def is_callable(self) -> bool: ...
    @property
    def answer_names(self) -> list[str]: ...


_Spec = TypeVar("_Spec", bound=Declared, covariant=True)


@dataclass(frozen=True)
class Paper(Blank, Generic[_Spec]):
    """A blank lesson with what it asks for, like an exam paper."""

    specs: Mapping[str, _Spec]
    asked: dict[int, frozenset[str]]  # for each code answer, by its place, the names that it is there to define

    def spec_at(self, place: int) -> _Spec | None:
        """The declared exercise whose answer cell is at this place."""
        return self.specs.get(grade_id(self.master[place]) or "")


@lru_cache(maxsize=500)
def squeezed(source: str) -> str:
    """Without any white space, so that cells which differ only in that are equal."""
    return "".join(source.split())


def is_as_given(piece: Piece, lesson: Blank) -> bool:
    """Whether the cell holds what its place held in the handout."""
    given = None if piece.place is None else lesson.handout[piece.place]
    return given is not None and (piece.source == given or squeezed(piece.source) == squeezed(given))


def stands_at(piece: Piece, place: int) -> bool:
    """Whether this is the cell for `place`, or one of the student's own that lies where that cell belongs."""
    return piece.place == place or (
        piece.place is None and (piece.above in (place - 1, place) or piece.below in (place, place + 1))
    )


def match(submitted: list[Piece], lesson: Blank) -> list[Piece]:
    """The cells with their places, from the surest sign to the weakest."""
    pieces = [replace(piece) for piece in submitted]
    named = {name: place for place, cell in enumerate(lesson.master) if (name := grade_id(cell))}
    for piece in pieces:
        piece.place = named.get(piece.grade_id)
    _match_by(pieces, [cell.get("id", "") for cell in lesson.master], lambda piece: piece.ids)
    given = {place: text for place, text in enumerate(lesson.handout) if not role(lesson.master[place], "solution")}
    whole = {squeezed(piece.source) for piece in pieces}
    lost = {place: text.strip() for place, text in given.items() if squeezed(text) not in whole and text.strip()}
    pieces = [part for piece in pieces for part in _unmerged(piece, lost, lesson)]
    _match_by(pieces, list(map(squeezed, lesson.handout)), lambda piece: (squeezed(piece.source),))
    pieces = _joined(pieces, lesson)
    lost = {place: text for place, text in lost.items() if all(piece.place != place for piece in pieces)}
    for piece in [piece for piece in pieces if piece.place is None][:_MOST_COMPARED]:
        piece.place = next((place for place, text in lost.items() if _is_edited(piece.source, text)), None)
    for piece, above in zip(pieces[1:], pieces):
        piece.above = above.above if above.place is None else above.place
    for piece, below in reversed(list(zip(pieces, pieces[1:]))):
        piece.below = below.below if below.place is None else below.place
    return pieces


def _match_by(pieces: list[Piece], keys: list[str], keys_of: Callable[[Piece], tuple[str, ...]]) -> None:
    """Match by a key that only one of the lesson's cells has. Copies of a cell share its place."""
    counts = Counter(keys)
    places = {key: place for place, key in enumerate(keys) if key and counts[key] == 1}
    for piece in pieces:
        if piece.place is None:
            piece.place = next((places[key] for key in keys_of(piece) if key in places), None)


def _unmerged(piece: Piece, lost: dict[int, str], lesson: Blank) -> Iterator[Piece]:
    """Cut a cell around each of the lesson's cells that stands whole in it, and nowhere by itself."""
    for place, text in lost.items() if not is_as_given(piece, lesson) else ():
        kind = lesson.master[place]["cell_type"]
        before, found, after = f"\n{piece.source}\n".partition(f"\n{text}" + "\n" * (kind == "code"))
        if found:
            del lost[place]
            keeps_place = piece.place is not None and role(lesson.master[piece.place], "solution")
            own = replace(piece, place=piece.place if keeps_place else None, outputs=None, was_merged=True)
            yield from _unmerged(replace(own, source=before[1:] + "\n"), lost, lesson) if before.strip() else ()
            yield replace(piece, kind=kind, source=text, place=place)
            yield from _unmerged(replace(own, source=after.lstrip("\n")[:-1]), lost, lesson) if after.strip() else ()
            return
    yield piece


def _joined(pieces: list[Piece], lesson: Blank) -> list[Piece]:
    """Give each cell that is only the rest of a statement back to the nearest cell that ends in its beginning."""
    own = [piece for piece in pieces if not is_as_given(piece, lesson) and statements(piece.source)][:_MOST_COMPARED]
    for rest in list(own):
        at = own.index(rest)
        starts = [start for start in (*reversed(own[:at]), *own[at + 1 :]) if statements(start.source)[-1].is_open]
        fits = {start: _fit(start.source, rest.source) for start in starts}
        start = max(fits, key=lambda start: (fits[start], start.place == rest.place is not None), default=None)
        if at and pieces.index(rest) - pieces.index(own[at - 1]) == 1 and _is_one_line(own[at - 1].source, rest.source):
            start, seam = own[at - 1], ""
        elif start and (fits[start] == 2 or (fits[start] and 0 < pieces.index(rest) - pieces.index(start) <= 2)):
            seam = "\n"
        else:
            continue
        start.source += seam + rest.source
        start.place = rest.place if start.place is None else start.place
        own.remove(rest)
        pieces.remove(rest)
    return pieces


def _is_one_line(start: str, rest: str) -> bool:
    """Whether code was cut in the middle of a line, so that a line break at the cut leaves it broken."""
    found = statements(start) + statements(rest)
    is_hanging = start.rstrip(" ").endswith((" return", ",")) or rest.startswith((" + ", " - "))  # yet each half parses
    if is_hanging and any(one.binds for one in found) and not _broken_lines(start + rest):
        return True
    if (
        start.rstrip().endswith(":")
        or not any(one.kind == "broken" for one in found)
        or not any(one.binds for one in found + statements(start + rest))
    ):
        return False
    is_swallowed = "#" in start.rpartition("\n")[2] and not any(one.kind != "broken" for one in statements(rest))
    apart = min(_broken_lines(start) + _broken_lines(rest), _broken_lines(f"{start}\n{rest}"))
    return _broken_lines(start + rest) < apart and (not is_swallowed or " return " in rest)


def _fit(start: str, rest: str) -> int:
    """2 if joining the two mends something, 1 if `rest` is more of the block that `start` leaves open, or else 0."""
    is_cut, indented = statements(start)[-1].kind == "broken", bool(_STARTS_INDENTED.match(rest))
    if not (indented or is_cut or statements(rest)[0].kind == "broken"):
        return 0
    apart, together = _broken_lines(start) + _broken_lines(rest), _broken_lines(f"{start}\n{rest}")
    is_unfinished = rest.rstrip().endswith((":", ",", "(", "[", "{")) or (is_cut and not _broken_lines(rest))
    return 2 if together < apart else int(indented and (together == apart or is_unfinished))


def _broken_lines(source: str) -> int:
    return sum(one.text.count("\n") + 1 for one in statements(source) if one.kind == "broken")


def _is_edited(source: str, given: str) -> bool:
    """Whether a cell is the lesson's, though the student or a later version of the lesson has changed its words."""
    matcher = difflib.SequenceMatcher(None, source.split()[:400], given.split()[:400], autojunk=False)
    return matcher.quick_ratio() > 0.7 and matcher.ratio() > 0.7
