"""What a match on one question is worth, in bits: log2 of how much likelier it is after copying than by chance."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bayescamp.term.similarity.pieces import Gram, Prompt


class Likeness(NamedTuple):
    in_code: float  # the share of their pieces that two answers have in common, at least
    in_writing: float
    of_copies: float  # the share of copies that are taken to be so alike, and no more
    ease: float  # how many times more often honest answers are so alike than the same


LIKENESSES = {
    "partly the same": Likeness(0.6, 0.4, 0.05, 6),
    "nearly the same": Likeness(0.8, 0.6, 0.25, 2),
    "the same": Likeness(1, 0.95, 0.7, 1),
}
SAME = len(LIKENESSES)  # A level is a place in that table, from 1. Level 0 is no match.

# A small class says little about what is rare, so it is taken together with a class in which short answers often agree.
_USUAL_CLASS, _USUAL_AGREEMENT, _LEAST_AGREEMENT = 30, 0.25, 0.02
_RARE = 0.03  # A piece is rare if at most this share of the class has it, besides those whose whole answer matches.
SHORT_CODE = 30  # pieces, which is a loop with a test in it. Honest answers so short are often the same
LONG_WRITING = 20  # rare pieces. A few students do not write so many in common by chance
_UNSEEN_BEHAVIOUR = 0.06  # how often two students go wrong alike, in a way that no one else does
_NAMED_MISTAKE_BITS, _MOST_BITS = 1, 40


@dataclass(frozen=True)
class Response:
    text: str = ""
    behaviour: str = ""  # the same for wrong answers that give the same results
    is_named: bool = False  # Its mistake is one that the lesson expects.


class AnswerIndex:
    """The whole class's answers to one question, indexed by their pieces."""

    def __init__(self, prompt: Prompt, responses: list[Response]) -> None:
        self.prompt, self.responses = prompt, responses
        self._ids: dict[Gram, int] = {}
        by_text = {text: self._numbered(text) for text in dict.fromkeys(one.text for one in responses)}
        self.pieces = [by_text[one.text] for one in responses]
        self.sizes = np.array([len(pieces) for pieces in self.pieces])
        every = np.concatenate(self.pieces)
        owners = np.repeat(np.arange(len(responses), dtype=np.int32), self.sizes)[np.argsort(every, kind="stable")]
        self._counts = np.bincount(every, minlength=len(self._ids))
        self._holders = np.split(owners, np.cumsum(self._counts))
        self.behaviours = np.unique(["", *(one.behaviour for one in responses)], return_inverse=True)[1][1:]
        self.answered = (self.sizes > 0) | (self.behaviours > 0)
        self.agreement = _agreement([pieces.tobytes() for pieces in self.pieces if len(pieces)])

    def _numbered(self, text: str) -> np.ndarray:
        return np.array(sorted(self._ids.setdefault(one, len(self._ids)) for one in self.prompt.pieces(text)), np.int32)

    def outside_pieces(self, text: str) -> tuple[np.ndarray, int]:
        """Of an answer that is not a student's: the pieces that some student has, and how many it has in all."""
        pieces = self.prompt.pieces(text)
        return np.array([self._ids[one] for one in pieces if one in self._ids], np.int32), len(pieces)

    def _held(self, pieces: np.ndarray) -> np.ndarray:
        """How many of these pieces each student has."""
        holders = np.concatenate([self._holders[-1], *(self._holders[piece] for piece in pieces.tolist())])
        return np.bincount(holders, minlength=len(self.sizes))

    def likeness_levels(self, pieces: np.ndarray, size: int) -> np.ndarray:
        """How alike each student's answer is. Writing still matches if it is set among words of one's own."""
        is_code = self.prompt.is_code
        shares = self._held(pieces) / np.maximum(self.sizes if is_code else 0, max(size, 1))
        return np.searchsorted(
            [one.in_code if is_code else one.in_writing for one in LIKENESSES.values()], shares, "right"
        )

    def text_bits(self, pieces: np.ndarray, levels: np.ndarray, ring: np.ndarray, largest_ring: int) -> np.ndarray:
        """The bits for each student's text. Those in the `ring` may have copied, so hardly make it common."""
        odds, is_code = np.zeros(len(levels)), self.prompt.is_code
        witnesses = np.where(ring, 0.5 * (is_code and len(pieces) < SHORT_CODE), 1)
        for level, likeness in enumerate(LIKENESSES.values(), 1):
            if not (alike := levels >= level).any():
                break
            rare = self._held(pieces[self._counts[pieces] - alike.sum() <= 1 + _RARE * len(levels)])
            others = witnesses @ alike - witnesses
            # A long answer is less likely to be written twice, and more so if it is made of rare pieces.
            if is_code:
                shared = len(pieces) * likeness.in_code
                length, most_bits = np.maximum(0, shared + rare - 2 * SHORT_CODE), shared / 3
                unseen = np.maximum(self.agreement * 0.5 ** (length / 8), _LEAST_AGREEMENT) * 0.5 ** (length / 25)
            else:
                unseen, most_bits = self.agreement * 0.5 ** np.maximum(0, rare / 1.5 - 7), rare / 1.5
                others = np.where((rare >= LONG_WRITING) & (alike.sum() <= largest_ring), 0, others)
            chance = np.maximum(self._chance(others, unseen * likeness.ease), 0.5 ** np.minimum(most_bits, _MOST_BITS))
            odds += alike * likeness.of_copies / chance
        return np.log2(np.maximum(odds, 1))

    def behaviour_bits(self, student: int, ring: np.ndarray) -> np.ndarray:
        """The bits for each student's having the same wrong results as this one."""
        alike = (self.behaviours == self.behaviours[student]) & (self.behaviours > 0)
        alike[student] = False
        bits = -np.log2(self._chance(np.maximum(0, (alike & ~ring).sum() - ~ring), _UNSEEN_BEHAVIOUR))
        return alike * np.clip(bits, 0, _NAMED_MISTAKE_BITS if self.responses[student].is_named else None)

    def _chance(self, others: np.ndarray, unseen: np.ndarray | float) -> np.ndarray:
        """That a student has what `others` have. `unseen` allows for what no one else happens to have written."""
        answered = max(1, self.answered.sum() - 1)
        return others / answered + unseen * max(0.25, _USUAL_CLASS / (_USUAL_CLASS + answered))


def _agreement(answers: list[bytes]) -> float:
    """How often two of these answers are the same."""
    same, pairs = sum(n * (n - 1) for n in Counter(answers).values()) / 2, len(answers) * (len(answers) - 1) / 2
    return max(_LEAST_AGREEMENT, (same + _USUAL_CLASS * _USUAL_AGREEMENT) / (pairs + _USUAL_CLASS))
