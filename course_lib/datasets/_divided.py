"""Sets that come already divided, into training and test parts or into folds."""

from collections.abc import Collection, Iterable, Mapping
from functools import cached_property

from course_lib.datasets._dataset import Dataset, Label
from course_lib.datasets._statement import DataStatement


class _Grouped(Dataset[Label]):
    """Each row belongs to a named group, and stays in it through `sample` and `without_repeats`."""

    def __init__(
        self, groups: Mapping[str, Iterable[tuple[str, Label]]], *, name: str, statement: DataStatement | None
    ):
        texts, labels, self._groups = [], [], []
        for group, rows in groups.items():
            for text, label in rows:
                texts.append(text)
                labels.append(label)
                self._groups.append(group)
        super().__init__(texts, labels, name=name, statement=statement)

    def _rows(self, group: str) -> list[int]:
        return [row for row, found in enumerate(self._groups) if found == group]

    def _take(self, rows: Collection[int], part: str) -> Dataset[Label]:
        taken = type(self)({"": ((self._texts[row], self._labels[row]) for row in rows)}, name="", statement=None)
        taken.name, taken.statement = f"{self.name} ({part})", self.statement
        taken._groups = [self._groups[row] for row in rows]
        return taken


class SplitDataset(_Grouped[Label]):
    """A set with its own "train", "test" and perhaps "dev" parts. `texts` and `labels` hold all of them."""

    @cached_property
    def train(self) -> Dataset[Label]:
        """The set's own training part."""
        return self._part("train")

    @cached_property
    def dev(self) -> Dataset[Label]:
        """The set's own development part."""
        return self._part("dev")

    @cached_property
    def test(self) -> Dataset[Label]:
        """The set's own test part."""
        return self._part("test")

    def _part(self, part: str) -> Dataset[Label]:
        if rows := self._rows(part):
            return Dataset._take(self, rows, part)
        if part == "dev":
            return super().dev
        raise AttributeError(f"{self.name} has no {part} part: its `.statement` says how it is meant to be used.")


class FoldedDataset(_Grouped[Label]):
    """A set with its authors' cross-validation folds."""

    @property
    def folds(self) -> list[list[int]]:
        """Each fold's row numbers, for `cross_validate(..., folds=data.folds)`."""
        return [self._rows(fold) for fold in sorted(set(self._groups))]
