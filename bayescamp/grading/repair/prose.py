"""Whatever text the student added, and the lesson did not have, reaches a marker before a question's 0 stands."""

import keyword
import re
from dataclasses import dataclass

from bayescamp.grading.plan import Plan
from bayescamp.grading.repair.matching import squeezed, stands_at
from bayescamp.grading.repair.reading import Piece
from bayescamp.grading.statements import statements
from bayescamp.lessons.cells import role

ELSEWHERE = "*Found elsewhere in the notebook, and perhaps not meant for this question:*"

_LABEL = re.compile(r"^\W*(?:answer (?:to|for) )?q(?:uestion)? *(\d+)\b", re.IGNORECASE | re.MULTILINE)
_POINTER = re.compile(r"\b(see|below|above|end|bottom)\b", re.IGNORECASE)
_COMMENT_SIGN = re.compile(r"^[ \t]*#+ ?", re.MULTILINE)
_STRING_ALONE = re.compile(r"""(print\(|answer\w* = )?\s*[rf]?["'].*["']\s*\)?""", re.DOTALL)
_TWO_WORDS = re.compile(r"(?=\b([^\W\d]+) ([^\W\d]+)\b)")
_CODE_LINE = re.compile(r"\s*(%|![^\[]|(pip3?|conda|cd|ls|python3?|print|import|from|def|return) )")
_SENTENCE = 8  # words; beside code, fewer are only a remark on that code


@dataclass(frozen=True)
class Writing:
    """A question's text: in its own cells, in cells that plainly belong to it, and in any that may."""

    own: list[Piece]
    beside: list[Piece]
    elsewhere: list[Piece]


class Prose:
    def __init__(self, pieces: list[Piece], plan: Plan, code_answers: set[Piece]) -> None:
        self.plan, self.pieces, self.code_answers = plan, pieces, code_answers
        self.questions = [
            place for place, cell in enumerate(plan.master) if role(cell, "solution") and place not in plan.asked
        ]
        self._given = {squeezed(text) for text in plan.handout} | {""}
        self._lines = {squeezed(line) for text in plan.handout for line in text.split("\n")}
        self._whole = squeezed("".join(plan.handout))
        found = {piece.place for piece in pieces}
        self._without_cell = [
            place for place in self.questions if place not in found and not self._is_left_blank(place)
        ]
        self.texts = {piece: text for piece in pieces if (text := self._added(piece))}

    def answers(self) -> dict[int, Writing]:
        """For each written question, by its place."""
        strays = [piece for piece in self.texts if piece.place not in self.questions]
        beside = {place: [piece for piece in strays if self._belongs(piece, place)] for place in self.questions}
        sizes = {place: len(beside[place]) + sum(piece.place == place for piece in self.texts) for place in beside}
        found = {}
        for place in self.questions:
            own = [piece for piece in self.texts if piece.place == place]
            # Text beside another question fits that question only if it is all that the question has.
            others = [other for other in self.questions if other != place and sizes[other] == 1]
            if place in self._without_cell and not beside[place]:
                others = []  # its cell is gone, so it may have been moved to another question
            taken = {piece for other in (place, *others) for piece in beside[other]}
            said = " ".join(self.texts[piece] for piece in own)
            is_settled = own and not (len(said.split()) < _SENTENCE and _POINTER.search(said))
            loose = [
                piece
                for piece in self.texts
                if (piece.place not in self.questions and piece not in taken)
                or (piece not in own + beside[place] and self._strayed_to(piece, place))
            ]
            found[place] = Writing(own, beside[place], [] if is_settled else loose)
        return found

    def _belongs(self, piece: Piece, place: int) -> bool:
        if label := _LABEL.match(self.texts[piece]):
            return label[1] == self._number(place) or (not self._number(place) and stands_at(piece, place))
        return stands_at(piece, place)

    def _strayed_to(self, piece: Piece, place: int) -> bool:
        """Whether another question's cell holds text for this one: under its number, or as a copy put there."""
        beside_it = piece.above in (place - 1, place) and sum(one.place == piece.place for one in self.texts) > 1
        return beside_it or self._number(place) in _LABEL.findall(self.texts[piece])

    def _number(self, place: int) -> str | None:
        return next(iter(_LABEL.findall(self.plan.handout[place - 1])[::-1]), None)

    def _is_left_blank(self, place: int) -> bool:
        blank = squeezed(self.plan.handout[place])
        return any(stands_at(piece, place) and squeezed(piece.source) in ("", blank) for piece in self.pieces)

    def _added(self, piece: Piece) -> str:
        """The student's own text in a cell. All of an answer's cell counts, whatever its type."""
        if squeezed(piece.source) in self._given:
            return ""
        if piece.place in self.questions:
            return piece.source
        if not (text := self._without_the_lessons(piece.source, piece)):
            return ""
        at_question = any(stands_at(piece, place) for place in self.questions) or bool(_LABEL.match(text))
        has_code, words = self._apart(piece.source, piece)
        is_answer = piece in self.code_answers or piece.place in self.plan.asked
        if piece.kind != "code":  # it is prose, unless it is only code that has been switched off
            is_prose = (
                not has_code
                or any(map(_has_words, words))
                or (at_question and not is_answer and "def " not in piece.source)
            )
        elif is_answer:  # its comments belong to the code
            is_prose = any(map(_is_sentence, words))
        else:  # comments are prose, unless they are code that has been switched off, or a remark on some code
            has_code, remarks = self._apart(_COMMENT_SIGN.sub("", piece.source), piece)
            is_prose = any(map(_is_sentence, words)) or (at_question and _is_sentence(" ".join(remarks)))
            if not has_code:
                is_instead = any(stands_at(piece, place) for place in self._without_cell)
                is_prose = is_instead or any(map(_has_words, remarks)) or (at_question and text.lstrip()[0] == "#")
        return text if is_prose else ""

    def _without_the_lessons(self, text: str, piece: Piece) -> str:
        former = set() if piece.place is None else set(self.plan.handout[piece.place].split())
        lines = [(line, squeezed(line)) for line in text.split("\n")]
        new = {
            key
            for line, key in lines
            if key
            and not (key in self._lines or (len(key) > 20 and key in self._whole) or _is_reworded(line.split(), former))
        }
        # A table's rule or a formula's `$$` is kept, though the lesson has the same line.
        return "\n".join(line for line, key in lines if new and (key in new or not re.search(r"\w", key))).strip("\n")

    def _apart(self, source: str, piece: Piece) -> tuple[bool, list[str]]:
        """Whether a cell has code that does something, and its new lines that are not Python or only a string."""
        has_code, words = False, []
        for one in statements(source):
            is_code = one.kind not in ("inert", "broken") or one.is_open or _CODE_LINE.match(one.text)
            is_text = one.kind == "broken" or (_STRING_ALONE.fullmatch(one.text) and not one.reads - {"print"})
            if is_code and not (is_text and _is_sentence(one.text)):
                has_code = True
            elif text := self._without_the_lessons(one.text, piece):
                words.append(text)
        return has_code, words


def _is_reworded(words: list[str], former: set[str]) -> bool:
    """Whether a line is the lesson's but for a word, as when a typing error was mended after it was handed out."""
    return len(words) > 3 and sum(word not in former for word in words) == 1 and words[-1] in former


def _has_words(text: str) -> bool:
    """Two words in a row, which Python allows only where one is a keyword; or a picture; or another script."""
    pairs = (pair for pair in _TWO_WORDS.findall(text[:2000]) if not any(map(keyword.iskeyword, pair)))
    return any(pairs) or bool(re.search(r"!\[|<img|[^\W\x00-\u024f]{4}", text))


def _is_sentence(text: str) -> bool:
    """Enough plain words, and more of them than a line of code has."""
    words = len(re.findall(r"""(?<!\S)["']*[^\W\d_]+[,.;:?!"']*(?!\S)""", text[:2000]))
    return _has_words(text) and words >= max(_SENTENCE, 0.6 * len(text[:2000].split()))
