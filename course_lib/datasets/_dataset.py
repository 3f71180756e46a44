"""Texts with their labels, and the statement that says what to know about them before trusting a result."""

import sys
import textwrap
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import Generic, TypeVar

from course_lib.datasets import _splits

Label = TypeVar("Label", bound=str | tuple[str, ...])


@dataclass(frozen=True, repr=False)
class DataStatement:
    """Where a set came from, who labelled it, its terms, its known flaws and whom to cite."""

    title: str
    source: str
    labelled_by: str
    terms: str
    flaws: str
    citation: str

    def _sections(self) -> dict[str, str]:
        return {
            "Source": self.source,
            "Who labelled it": self.labelled_by,
            "Terms": self.terms,
            "Known flaws": self.flaws,
            "Citation": self.citation,
        }

    def __repr__(self) -> str:
        sections = (textwrap.fill(f"{heading}: {text}", 100) for heading, text in self._sections().items())
        return "\n\n".join([f"Data statement: {self.title}", *sections])

    def _repr_markdown_(self) -> str:
        items = (f"- **{heading}.** {text}" for heading, text in self._sections().items())
        return "\n".join([f"**Data statement: {self.title}**", "", *items])


class Dataset(Generic[Label]):
    """Labelled texts: `texts[i]` has the label `labels[i]`, which in a multi-label set is a tuple of classes.

    The two lists are yours to change. Splits and samples always come from the rows that the set was made with.

    >>> data = Dataset(["warm", "dull", "Dull"], ["positive", "negative", "negative"], name="tiny")
    >>> data
    <Dataset tiny: 3 texts; 2 negative, 1 positive>
    >>> data.classes
    ['negative', 'positive']
    """

    def __init__(
        self,
        texts: Iterable[str],
        labels: Iterable[Label],
        *,
        name: str = "unnamed",
        statement: DataStatement | None = None,
    ) -> None:
        if isinstance(texts, str) or isinstance(labels, str):
            raise TypeError("Give the texts and the labels as two lists, not as a single string.")
        self._texts, self._labels = tuple(texts), tuple(labels)
        if len(self._texts) != len(self._labels):
            raise ValueError(f"There are {len(self._texts)} texts but {len(self._labels)} labels: give each text one.")
        for row, text in enumerate(self._texts):
            if not isinstance(text, str):
                raise TypeError(f"Text {row} is {text!r}, not a string: mend or drop that row.")
        self.texts = list(self._texts)
        self.labels = list(self._labels)
        self.name = name
        self.statement = statement

    def __len__(self) -> int:
        return len(self._texts)

    def __repr__(self) -> str:
        counts = _splits.class_sizes(self._labels)
        classes = ", ".join(f"{counts[label]:,} {label}" for label in self.classes)
        if not 0 < len(counts) <= 5:
            classes = f"{len(counts)} classes"
        return f"<Dataset {self.name}: {len(self):,} text{'' if len(self) == 1 else 's'}; {classes}>"

    @property
    def texts(self) -> list[str]:
        """The texts, in the order of `labels`."""
        if self.statement:  # a published corpus, which the open exercise's check listens for
            sys.audit("course_lib.read_corpus", self.name)
        return vars(self)["texts"]

    @texts.setter
    def texts(self, texts: list[str]) -> None:
        vars(self)["texts"] = texts

    @property
    def classes(self) -> list[str]:
        """The different classes, sorted."""
        return sorted(_splits.class_sizes(self._labels))

    @cached_property
    def train(self) -> "Dataset[Label]":
        """The set's own training part, or else a fixed 80% of the different texts: stratified, shuffled, and sharing
        none with `test`."""
        return self._part("train")

    @cached_property
    def test(self) -> "Dataset[Label]":
        """The set's own test part, or else the 20% of the different texts that `train` leaves out."""
        return self._part("test")

    @cached_property
    def dev(self) -> "Dataset[Label]":
        """The development part, in the sets that were published with one."""
        return self._part("dev")

    def sample(self, n: int, seed: int = 0) -> "Dataset[Label]":
        """Draw n rows, shuffled, with each class in proportion. With one seed, a larger sample holds a smaller one.

        >>> Dataset(["a", "b", "c", "d"], ["x", "x", "y", "y"], name="tiny").sample(2)
        <Dataset tiny (sample): 2 texts; 1 x, 1 y>
        """
        if not isinstance(n, Integral) or not 1 <= n <= len(self):
            raise ValueError(f"Cannot sample {n!r} texts: n must be a whole number from 1 to {len(self):,}.")
        if not isinstance(seed, Integral):
            raise TypeError(f"The seed must be a whole number, such as 0, not {seed!r}.")
        return self._take(_splits.sample(self._labels, int(n), int(seed)), "sample")

    def without_repeats(self) -> "Dataset[Label]":
        """Keep the first row of each text, in order. Texts that differ only in case or spacing are repeats.

        >>> Dataset(["so dull", "warm", "So  dull"], ["x", "y", "x"]).without_repeats().texts
        ['so dull', 'warm']
        """
        return self._take(_splits.distinct(self._texts), "no repeats")

    def _part(self, part: str) -> "Dataset[Label]":
        if part == "dev":
            raise AttributeError(
                f"{self.name} has no dev part: tune on `.train.train` and `.train.test`, or cross-validate."
            )
        train, test = _splits.split(self._texts, self._labels)
        return self._take(train if part == "train" else test, part)

    def _take(self, rows: Collection[int], part: str) -> "Dataset[Label]":
        texts, labels = [self._texts[row] for row in rows], [self._labels[row] for row in rows]
        return Dataset(texts, labels, name=f"{self.name} ({part})", statement=self.statement)


class _Grouped(Dataset[Label]):
    """Each row belongs to a named group, and stays in it through `sample` and `without_repeats`."""

    def __init__(
        self, groups: Mapping[str, Collection[tuple[str, Label]]], *, name: str, statement: DataStatement | None
    ):
        rows = [row for members in groups.values() for row in members]
        super().__init__((text for text, _ in rows), (label for _, label in rows), name=name, statement=statement)
        self._groups = [group for group, members in groups.items() for _ in members]

    def _rows(self, group: str) -> list[int]:
        return [row for row, found in enumerate(self._groups) if found == group]

    def _take(self, rows: Collection[int], part: str) -> Dataset[Label]:
        # The rows are passed as one group, so that they keep their order. Each then gets its own group back.
        in_order = {"": [(self._texts[row], self._labels[row]) for row in rows]}
        taken = type(self)(in_order, name=f"{self.name} ({part})", statement=self.statement)
        taken._groups = [self._groups[row] for row in rows]
        return taken


class SplitDataset(_Grouped[Label]):
    """A set with its own "train", "test" and perhaps "dev" parts. `texts` and `labels` hold all of them."""

    def _part(self, part: str) -> Dataset[Label]:
        if rows := self._rows(part):
            return Dataset._take(self, rows, part)
        if part == "dev":
            return super()._part(part)
        raise AttributeError(f"{self.name} has no {part} part: its `.statement` says how it is meant to be used.")


class FoldedDataset(_Grouped[Label]):
    """A set with its authors' cross-validation folds."""

    @property
    def folds(self) -> list[list[int]]:
        """Each fold's row numbers, for `cross_validate(..., folds=data.folds)`."""
        return [self._rows(fold) for fold in sorted(set(self._groups))]
