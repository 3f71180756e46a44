"""The reference library of the Bayescamp course, and the visible check that its notebooks call."""

from collections.abc import Iterable

from course_lib.checking import supplied
from course_lib.checking.notebook import check, needs, progress

__all__ = ["check", "needs", "progress"]


class _DataForChecks:
    """Gives the checks the course's data sets, which are imported only once an open exercise asks for them."""

    def corpus(self, name: str) -> supplied.Corpus:
        from course_lib.datasets import load

        return load(name)

    def is_corpus(self, value: object) -> bool:
        from course_lib.datasets import Dataset

        return isinstance(value, Dataset) and value.statement is not None

    def installed_words(self) -> Iterable[str]:
        from course_lib.datasets import load

        return load("vader")

    def downloaded_words(self) -> Iterable[str]:
        from course_lib.datasets._word_lists import RECENTLY_LOADED

        return (word for lexicon in RECENTLY_LOADED for word in lexicon)


supplied.data = _DataForChecks()
