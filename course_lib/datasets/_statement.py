"""A data statement: what a reader should know about a set before trusting a result on it."""

import textwrap
from dataclasses import dataclass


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
