"""Twins are students whose code is the same throughout. A varied class has few by chance, even with usual answers."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from bayescamp.term.similarity.pieces import MOST_CHARACTERS
from bayescamp.term.similarity.plain_code import spelling
from bayescamp.term.similarity.rarity import AnswerIndex

_STUB = 4  # pieces. Those who wrote nothing but `return 0` and its like are no twins
# Twins who even spell alike are listed where chance makes 1 pair in 1,000 such: half of the false alarms allowed.
# A smaller class measures that chance roughly, so it gets more room: twice as much for 100 students.
_BY_CHANCE, _ROUGH_CLASS, _MOST_BY_CHANCE = 1 / 1000, 100, 1 / 375
_RARE_WORK, _SELDOM = 1 / 200, 1 / 100  # the most `rarity` and `agreement` for twins, however they spell

Work = tuple[Hashable, ...]  # a form for each question, which is empty if it was not answered


class _Twins(NamedTuple):
    """The chances are over two questions, the most varied that they answered. Over more, short idioms would add up."""

    students: list[int]
    rarity: float  # that another student has their answers
    agreement: float  # that any two students agree


def twins(indexes: Sequence[AnswerIndex]) -> dict[int, list[int]]:
    """For each student with twins who are worth a look, those twins."""
    code = sorted((one for one in indexes if one.prompt.is_code), key=lambda one: one.agreement)
    plain = [[pieces.tobytes() for pieces in one.pieces] for one in code]
    spelt = [
        [form and (form, spelling(answer.text[:MOST_CHARACTERS])) for form, answer in zip(forms, one.responses)]
        for forms, one in zip(plain, code)
    ]
    allowed = min(_MOST_BY_CHANCE, _BY_CHANCE * (1 + _ROUGH_CLASS / len(plain[0])))
    found = [one for one in _sets(spelt) if one.agreement <= allowed]
    found += [one for one in _sets(plain) if one.rarity <= _RARE_WORK and one.agreement <= _SELDOM]
    return {at: one.students for one in found for at in one.students if any(index.sizes[at] > _STUB for index in code)}


def _sets(questions: Sequence[Sequence[Hashable]]) -> Iterator[_Twins]:
    """From each student's form of each answer. Twins may have copied, so they count towards neither chance."""
    holders = defaultdict[Work, list[int]](list)
    for student, work in enumerate(zip(*questions)):
        holders[work].append(student)
    sets = {work: some for work, some in holders.items() if len(some) > 1 and len(work) - work.count(b"") > 1}
    pairs = {work: math.comb(len(students), 2) for work, students in sets.items()}
    if sum(pairs.values()) >= len(questions[0]):
        return  # So many were taught the same, or had the same source, that it singles no one out.
    counts, agreements = [Counter(filter(None, forms)) for forms in questions], []
    for at, forms in enumerate(counts):
        of_twins = sum(number for work, number in pairs.items() if work[at] != b"")
        same = sum(math.comb(number, 2) for number in forms.values())
        agreements.append((same - of_twins + 1) / (math.comb(forms.total(), 2) - of_twins + 1))
    for work, students in sets.items():
        two, size = [at for at, form in enumerate(work) if form][:2], len(students)
        shares = [(counts[at][work[at]] - size + 0.5) / (counts[at].total() - size + 1) for at in two]
        yield _Twins(students, math.prod(shares), math.prod(agreements[at] for at in two))
