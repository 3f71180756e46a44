"""The headings of a Markdown cell, as Jupyter shows them: a `# comment` in a code example is none."""

import re
from dataclasses import dataclass
from functools import lru_cache

from markdown_it import MarkdownIt

from course_lib.cells.roles import AnyCell

_BLOCKS = MarkdownIt("commonmark").disable("inline")
_FORMULA = re.compile(r"^ *\$\$.*?\$\$", re.MULTILINE | re.DOTALL)
_POINTS = re.compile(r" *\(([\d.]+ points?)\)$")


@dataclass(frozen=True)
class Heading:
    """`points` is "2 points" if the heading ends in "(2 points)". It covers the cell's lines from `start` to `end`."""

    level: int
    title: str
    points: str
    start: int
    end: int

    def below(self, text: str) -> str:
        return "\n".join(_lines(text)[self.end :])

    def restated(self, text: str, points: str) -> str:
        """The cell's text, with other words in place of this heading's points."""
        lines = _lines(text)
        before, _, after = "\n".join(lines[self.start : self.end]).rpartition(f"({self.points})")
        return "\n".join([*lines[: self.start], f"{before}({points}){after}", *lines[self.end :]])


def _lines(text: str) -> list[str]:
    return re.split(r"\r\n?|\n", text)


@lru_cache(maxsize=1024)
def headings_in(text: str) -> tuple[Heading, ...]:
    # Jupyter takes formulas out before it reads Markdown, so a line of one that holds only "=" underlines nothing.
    tokens = _BLOCKS.parse(_FORMULA.sub(lambda formula: re.sub(r"[^\r\n]+", "x", formula[0]), text))
    found = []
    for opening, inner in zip(tokens, tokens[1:]):
        if opening.type == "heading_open" and opening.map:
            words = " ".join(inner.content.split())
            stated = _POINTS.search(words)
            found.append(
                Heading(int(opening.tag[1]), _POINTS.sub("", words), stated[1] if stated else "", *opening.map)
            )
    return tuple(found)


def stating_points(cell: AnyCell) -> Heading | None:
    """The cell's last heading that ends in its points."""
    found = headings_in(cell["source"]) if cell["cell_type"] == "markdown" else ()
    return next((heading for heading in reversed(found) if heading.points), None)
