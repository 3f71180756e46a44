"""Tell a cell of writing from a cell of code. The nearer it is to a written question, the less it takes."""

import keyword
import re
from collections.abc import Callable
from typing import Literal

from course_lib.cells.reading import Piece
from course_lib.cells.statements import Statement, statements

Situation = Literal["code answer", "elsewhere", "question", "in place of the answer"]

_COMMENT = re.compile(r"(?:^|\s)#+ ?(.*)", re.MULTILINE)
_TWO_WORDS = re.compile(r"(?=\b([^\W\d]+) ([^\W\d]+)\b)")
_PLAIN_WORD = re.compile(r"""(?<![^\s"'])[^\W\d_]+[,.;:?!]*(?![^\s"'])""")
_PICTURE = re.compile(r"!\[|<img|\bImage\(")
_OTHER_SCRIPT = re.compile(r"[^\W\x00-\u024f]{4}")
_BROKEN_CODE = re.compile(r"\s*(%|![^\[]|(pip3?|conda|cd|ls|python3?|return) |(def|for|if|while|print)\b.*[(=\[])")
_NAMES_AN_ANSWER = re.compile(r"(?i)ans|q\w*\d")
_SHOWING = {"print", "display", "Markdown", "Latex", "HTML", "Image"}


def is_prose(piece: Piece, situation: Situation, own_part: Callable[[str], str]) -> bool:
    """`own_part` takes the lesson's lines out of a text."""
    found, at_question = statements(piece.source), situation in ("question", "in place of the answer")
    not_python = [own_part(one.text) for one in found if one.kind == "broken" and not _is_code(one)]
    if piece.kind != "code":  # it is prose, unless it is only code that has been switched off
        is_only_code = any(_is_code(one) or one.kind == "data" for one in found) and not any(
            map(_has_words, not_python)
        )
        return not is_only_code or (at_question and "def " not in piece.source)
    if situation == "code answer":
        return _is_sentence(" ".join(not_python))
    if _is_sentence(" ".join(not_python), 4) or (at_question and any(map(_has_words, not_python))):
        return True

    strings = [one for one in found if _only_shows_text(one)]
    comments = "\n".join(_COMMENT.findall(own_part(piece.source)))
    remarks = [one.text for one in statements(comments) if not _is_code(one)]
    meant = [one for one in strings if at_question or all(map(_NAMES_AN_ANSWER.search, one.binds))]
    said = " ".join(own_part(one.text) for one in meant)
    code = [one for one in found if one not in strings and (_is_code(one) or one.kind == "data")]
    if at_question and _PICTURE.search(said):
        return True
    if code or any(one.kind == "inert" and not one.text.isidentifier() for one in found if one not in strings):
        return at_question and _is_sentence(" ".join([*remarks, said]), 5)
    if any(map(_is_code, statements(comments))) or (piece.was_merged and not at_question):
        return (at_question or piece.was_merged) and _is_sentence(" ".join([*remarks, said]))
    if at_question and (comments or _has_words(said) or situation == "in place of the answer"):
        return True
    return _is_sentence(said) or any(map(_has_words, not_python + remarks))


def _is_code(one: Statement) -> bool:
    """Whether no one would write this in a sentence, as they might `x = 0` or `for both classes`."""
    if one.kind == "broken":
        return bool(_BROKEN_CODE.match(one.text)) and not _is_sentence(one.text)
    return one.kind in ("function", "import") or (one.kind == "data" and bool(re.search(r"\w[(\[]|^[%!]|\n", one.text)))


def _only_shows_text(one: Statement) -> bool:
    is_string = one.kind in ("data", "inert") and bool(re.search("[\"']", one.text)) and not one.reads - _SHOWING
    return (is_string and not re.match(r"[%!]|\w+ *= *[\[{]", one.text)) or one.module == "IPython.display"


def _has_words(text: str) -> bool:
    """Two words in a row, which Python allows only where one is a keyword; or a picture; or another script."""
    pairs = (pair for pair in _TWO_WORDS.findall(text[:2000]) if not any(map(keyword.iskeyword, pair)))
    return any(pairs) or bool(_PICTURE.search(text) or _OTHER_SCRIPT.search(text))


def _is_sentence(text: str, least: int = 8) -> bool:
    """At `least` so many plain words, and a larger share of them than code has. Fewer are only a remark."""
    words = len(_PLAIN_WORD.findall(text[:2000]))
    return _has_words(text) and words >= max(least, 0.6 * len(text[:2000].split()))
