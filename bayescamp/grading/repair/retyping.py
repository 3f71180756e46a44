"""Undo what an editor did to code: a cell split in the middle of a block, and spaces that only look like spaces."""

import re

from bayescamp.grading.code import is_valid
from bayescamp.grading.repair.reading import Piece

_PLAIN = str.maketrans({"\u00a0": " ", "\u202f": " ", "\u200b": "", "\ufeff": ""})
_STARTS_INDENTED = re.compile(r"(?:[ \t]*(?:#.*)?\n)*[ \t]+[^\s#]")


def retype(pieces: list[Piece]) -> tuple[list[Piece], list[str]]:
    """Code is changed only where it is not Python as it stands, and is afterwards."""
    kept: list[Piece] = []
    notes = set()
    for piece in pieces:
        plain = piece.source.translate(_PLAIN)
        if piece.kind == "code" and plain != piece.source and not is_valid(piece.source) and is_valid(plain):
            piece.source = plain
            notes.add("No-break or invisible spaces in the code were made plain.")
        if kept and _continues(piece, kept[-1]):
            kept[-1].source += f"\n{piece.source}"
            kept[-1].grade_id = kept[-1].grade_id or piece.grade_id
            notes.add("A cell that was split inside a block of code was joined again.")
        else:
            kept.append(piece)
    return kept, sorted(notes)


def _continues(piece: Piece, above: Piece) -> bool:
    """An indented cell that stands by itself is a scratch cell, which IPython runs; a `return` cannot be one."""
    if {piece.kind, above.kind} != {"code"} or not _STARTS_INDENTED.match(piece.source):
        return False
    twins = piece.grade_id and piece.grade_id == above.grade_id
    belongs = twins or (not (piece.grade_id and above.grade_id) and re.search(r"(?m)^\s+return\b", piece.source))
    return bool(belongs) and is_valid(f"{above.source}\n{piece.source}")
