"""Which rows go into a split or a sample.

Hashes stand in for a random generator, whose stream may change from one version of Python or NumPy to the next.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from hashlib import sha256

from course_lib._inputs import repeat_key

TEST_SHARE = 0.2

Labels = Sequence[str | tuple[str, ...]]


def class_sizes(labels: Labels) -> Counter[str]:
    """How many rows have each class."""
    return Counter(name for label in labels for name in (label if isinstance(label, tuple) else [label]))


def _strata(labels: Labels) -> list[str]:
    """One class for each row: where it has several, the rarest, which a sample could most easily miss."""
    sizes = class_sizes(labels)
    return [
        min(label, key=lambda name: (sizes[name], name), default="") if isinstance(label, tuple) else label
        for label in labels
    ]


def distinct(texts: Sequence[str]) -> dict[int, bytes]:
    """The row where each text first occurs, with its fingerprint. Case and spacing make no difference."""
    first: dict[bytes, int] = {}
    for row, text in enumerate(texts):
        first.setdefault(sha256(repeat_key(text).encode("utf-8", "surrogatepass")).digest(), row)
    return {row: fingerprint for fingerprint, row in first.items()}


def _stratified(keys: Mapping[int, bytes], labels: Sequence[str]) -> list[int]:
    """Order the rows so that the first n, for any n, hold each class in proportion. Keys order a class's own rows."""
    sizes = Counter(labels[row] for row in keys)
    seen: Counter[str] = Counter()
    place = {}
    for row in sorted(keys, key=keys.__getitem__):
        label = labels[row]
        place[row] = (seen[label] + 0.5) / sizes[label]
        seen[label] += 1
    return sorted(place, key=place.__getitem__)


def _shuffled(rows: Iterable[int], keys: Mapping[int, bytes]) -> tuple[int, ...]:
    """Hash again, so that a row's position says nothing about its class."""
    return tuple(sorted(rows, key=lambda row: sha256(keys[row]).digest()))


@lru_cache(maxsize=4)
def split(texts: tuple[str, ...], labels: Labels) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The training rows and the test rows."""
    keys = distinct(texts)
    order = _stratified(keys, _strata(labels))
    border = round(TEST_SHARE * len(order))
    if border == 0:
        raise ValueError(f"A split into train and test needs at least 3 different texts, and there are {len(order)}.")
    return _shuffled(order[border:], keys), _shuffled(order[:border], keys)


def sample(labels: Labels, n: int, seed: int) -> tuple[int, ...]:
    """The rows of a stratified sample."""
    keys = {row: sha256(f"{seed} {row}".encode()).digest() for row in range(len(labels))}
    return _shuffled(_stratified(keys, _strata(labels))[:n], keys)
