"""The declarations of the toy lesson, copied into a course as its `autograde_tests/01_toy.py`."""

import statistics
from collections import Counter
from fractions import Fraction

from bayescamp import exercise, pencil
from course_lib.text import tokenize


@exercise(points=3)
def shares(labels):
    return {label: Fraction(labels.count(label), len(labels)) for label in set(labels)}


shares.example(["a", "a", "b"])


@shares.cases("two classes")
def _(rng):
    return dict(labels=["a", "b"] + rng.choices("ab", k=rng.randint(1, 9)))


@shares.cases("three classes")
def _(rng):
    return dict(labels=["a", "b", "c"] + rng.choices("abc", k=rng.randint(1, 9)))


@shares.mistake
def two_classes_assumed(labels):
    """There may be more classes than `a` and `b`."""
    return {label: labels.count(label) / len(labels) for label in "ab"}


@shares.mistake
def divided_by_classes(labels):
    """Divide by the number of documents."""
    return {label: count / len(set(labels)) for label, count in Counter(labels).items()}


@shares.mistake
def not_divided(labels):
    """Those are counts."""
    return Counter(labels)


@shares.right
def with_counter(labels):
    return {label: count / len(labels) for label, count in Counter(labels).items()}


@shares.right
def as_means(labels):
    return {one: statistics.mean(label == one for label in labels) for one in labels}


@exercise(points=2, helpers=[tokenize])
def surplus(text, other):
    return len(tokenize(text)) - len(tokenize(other))


surplus.example("Fun, fun film!", "dull - dull")


@surplus.cases("typical")
def _(rng):
    return dict(text="fun " * rng.randint(1, 30), other="dull , " * rng.randint(1, 30))


@surplus.mistake
def split_on_spaces(text, other):
    """Punctuation is not a token."""
    return len(text.split()) - len(other.split())


@surplus.mistake
def characters(text, other):
    """Count tokens, not characters."""
    return len(text) - len(other)


@surplus.mistake
def added(text, other):
    """A surplus is a difference."""
    return len(tokenize(text + " " + other))


@surplus.right
def by_counting(text, other):
    return sum(1 for _ in tokenize(text)) - sum(1 for _ in tokenize(other))


@surplus.right
def as_float(text, other):
    return float(-len(tokenize(other)) + len(tokenize(text)))


@pencil(points=1)
def dice():
    return dict(p_double=Fraction(1, 6), outcomes=36)


@dice.mistake
def only_double_six():
    """A double can be thrown in more ways than one."""
    return dict(p_double=Fraction(1, 36))
