"""Which pairs of students agree more than chance explains, over all the questions. Texts in, pairs out."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from bayescamp.term.similarity.pieces import Prompt
from bayescamp.term.similarity.rarity import LIKENESSES, LONG_WRITING, SAME, SHORT_CODE, AnswerIndex, Response
from bayescamp.term.similarity.twins import twins

SOLUTION = "(solution)"

# How much of the work a copier takes, and the share of copiers that are taken to do so.
_HABITS = {0.99: 0.75, 0.75: 0.22, 0.15: 0.03}
_RARE_BITS, _ODD_BITS = 4, 9  # for one answer, and for the wrong results of all together
_FEWEST_BITS, _ENOUGH_BITS = 6, 11  # to be listed. More questions give chance more ways to match, so they ask for more
_STRONG_BITS, _STRONG_ODDS = 15, 64  # The odds are against there being any such pair in the class by chance.
_LARGEST_RING = 6
_VARIED = 0.1  # A class is varied if it has a coding question on which at most this share of its pairs agree.


class Match(NamedTuple):
    """`likeness` is empty if only the wrong results agree. `others` is how many more students share the match."""

    prompt: Prompt
    texts: tuple[str, str]
    bits: float
    likeness: str
    others: int
    others_as_wrong: int | None  # how many more have the same wrong results, if the two do


class SimilarPair(NamedTuple):
    first: str
    second: str
    bits: float
    is_strong: bool  # Chance would hardly bring up one such pair in the whole class.
    matches: list[Match]


class ClassComparison:
    """`answers` has each student's response to each prompt. A solution is a text for each prompt."""

    def __init__(self, prompts: Sequence[Prompt], answers: Mapping[str, Sequence[Response]]) -> None:
        self.students = sorted(answers)
        by_prompt = zip(*(answers[student] for student in self.students))
        self.indexes = [AnswerIndex(prompt, list(responses)) for prompt, responses in zip(prompts, by_prompt)]
        self.answered = np.array([index.answered for index in self.indexes])
        self.is_varied = any(one.prompt.is_code and one.agreement <= _VARIED for one in self.indexes)
        self.twins = twins(self.indexes) if self.is_varied else {}

    def pairs(self, solutions: Sequence[Sequence[str]] = ()) -> list[SimilarPair]:
        """Strongest first. What two students both took from a solution is not held against them as a pair, too."""
        if not self.indexes:
            return []
        found = [pair for solution in solutions for pair in self._like(solution, None, self.answered)]
        taken = {
            (pair.first, match.prompt)
            for pair in found
            for match in pair.matches
            if match.likeness == "the same" or not match.prompt.is_code
        }
        explained = np.array([[(who, one.prompt) in taken for who in self.students] for one in self.indexes])
        for at in range(len(self.students)):
            found += self._like([one.responses[at].text for one in self.indexes], at, explained)
        strongest: dict[tuple[str, str], SimilarPair] = {}
        for pair in sorted(found, key=lambda one: (-one.bits, one.first, one.second)):
            strongest.setdefault((pair.first, pair.second), pair)
        return list(strongest.values())

    def widespread(self, solution: Sequence[str]) -> Iterator[tuple[Prompt, int]]:
        """Written answers that so many have from the solution that this singles no one out, and how many have each."""
        for index, text in zip(self.indexes, solution):
            if not index.prompt.is_code:
                pieces, size = index.outside_pieces(text)
                if (
                    size >= LONG_WRITING
                    and (number := int((index.likeness_levels(pieces, size) > 1).sum())) > self._most_with_solution
                ):
                    yield index.prompt, number

    @property
    def _most_with_solution(self) -> int:
        return max(_LARGEST_RING, len(self.students) // 2)

    def _like(self, texts: Sequence[str], own: int | None, explained: np.ndarray) -> Iterator[SimilarPair]:
        """Those whose answers are like these, which are the student `own`'s or else a solution's.

        Each table here has a row for each question and a column for each student, as `explained` has: it marks the
        answers that came from a solution.
        """
        indexes, size = self.indexes, len(self.students)
        is_other = np.arange(size) != own
        read = [
            one.outside_pieces(text) if own is None else (one.pieces[own], one.sizes[own])
            for one, text in zip(indexes, texts)
        ]
        levels = np.array([one.likeness_levels(*pieces) * is_other for one, pieces in zip(indexes, read)])
        lengths = np.array([length for _, length in read])
        is_written = lengths > 0
        largest = self._most_with_solution if own is None else _LARGEST_RING - 1
        ring = _ring(levels[is_written & [one.prompt.is_code for one in indexes]], largest)

        bits = np.array([one.text_bits(p, alike, ring, largest) for one, (p, _), alike in zip(indexes, read, levels)])
        compared, wrong = self.answered & is_written[:, None], np.zeros_like(bits)
        if own is not None:
            compared = self.answered & self.answered[:, [own]] & ~(explained & explained[:, [own]])
            wrong = np.array([one.behaviour_bits(own, ring) for one in indexes]) * compared
        bits = np.maximum(bits, wrong) * compared
        is_twin = np.isin(np.arange(size), [] if own is None else self.twins.get(own, [])) & bits.any(axis=0)
        total = _together(bits, np.where(is_twin, bits > 0, compared))  # Twins' own words do not explain their code.

        comparisons = size if own is None else size * (size - 1) / 2
        is_strong = total >= max(_STRONG_BITS, math.log2(max(1, comparisons) * _STRONG_ODDS))
        has_long = (bits[lengths >= 2 * SHORT_CODE] >= 1).any(axis=0)
        # Where nearly everyone writes the same, a large class still has a few who share a less usual short idiom.
        fewest = np.where(self.is_varied | has_long, _FEWEST_BITS, max(_FEWEST_BITS, math.log2(4 * size)))
        enough = _ENOUGH_BITS if own is None else np.clip(1 + compared.sum(axis=0), fewest, _ENOUGH_BITS)
        # Short idioms add up by chance, so a weaker pair needs something more: a rare, a long or an oddly wrong match.
        is_rare = ((bits >= _RARE_BITS) & (levels > 0)).any(axis=0)
        is_long = has_long & (total >= _ENOUGH_BITS)
        is_odd = wrong.sum(axis=0) >= _ODD_BITS
        for other in np.flatnonzero(is_strong | is_twin | (total >= enough) & (is_rare | is_long | is_odd)).tolist():
            names = self.students[other], SOLUTION if own is None else self.students[own]
            order = -1 if own is not None and own < other else 1
            matches = [
                _match(index, texts[at], own, other, levels[at], bits[at, other], order)
                for at, index in enumerate(indexes)
                if bits[at, other] > 0
            ]
            matches.sort(key=lambda match: -match.bits)
            first, second = names[::order]
            yield SimilarPair(first, second, round(float(total[other]), 1), bool(is_strong[other]), matches)


def _ring(levels: np.ndarray, largest: int) -> np.ndarray:
    """The few who have most of the same code. They may have copied too, so they do not make a match look common."""
    for level in SAME - 1, SAME:
        ring = (levels >= level).sum(axis=0) >= max(2, 2 / 3 * len(levels))
        if ring.sum() <= min(largest, len(ring) / 2):
            return ring
    return np.zeros_like(ring)


def _together(bits: np.ndarray, compared: np.ndarray) -> np.ndarray:
    """The bits over all the questions that both answered, allowing that some may not have been copied."""
    odds = np.where(bits > 0, 2.0**bits, 0)
    by_habit = [
        math.log2(share) + (np.log2(1 - taken + taken * odds) * compared).sum(axis=0)
        for taken, share in _HABITS.items()
    ]
    return np.logaddexp2.reduce(by_habit, axis=0)


def _match(
    index: AnswerIndex, text: str, own: int | None, other: int, levels: np.ndarray, bits: float, order: int
) -> Match:
    level, behaviour = levels[other], index.behaviours[other]
    is_as_wrong = own is not None and behaviour and behaviour == index.behaviours[own]
    first, second = (index.responses[other].text, text)[::order]
    return Match(
        index.prompt,
        (first, second),
        round(float(bits), 1),
        ["", *LIKENESSES][level],
        int((levels >= level).sum()) - 1 if level else 0,
        int((index.behaviours == behaviour).sum()) - 2 if is_as_wrong else None,
    )
