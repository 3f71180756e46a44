"""The data that an open exercise needs. `course_lib` passes it in, so that checking imports no data set itself."""

from collections.abc import Iterable, Sized
from typing import Protocol, Self


class Corpus(Sized, Protocol):
    """What checking uses of a labelled data set."""

    @property
    def texts(self) -> list[str]: ...
    @property
    def labels(self) -> list[str]: ...
    @property
    def classes(self) -> list[str]: ...
    @property
    def train(self) -> Self: ...
    @property
    def test(self) -> Self: ...
    def sample(self, n: int, seed: int = ..., /) -> Self: ...


class CourseData(Protocol):
    def corpus(self, name: str) -> Corpus:
        """The published corpus of this name."""

    def is_corpus(self, value: object) -> bool:
        """Whether this is a published corpus, or a part of one."""

    def installed_words(self) -> Iterable[str]:
        """The words of the lexicon that an answer may use."""

    def downloaded_words(self) -> Iterable[str]:
        """The words of the lexicons that were downloaded in this process, as the very strings that those hold."""


data: CourseData  # set when `course_lib` is imported
