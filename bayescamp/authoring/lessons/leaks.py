"""What nbgrader's markers do not keep from students: a model answer in the wrong cell, and files beside the lesson."""

import mimetypes
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from urllib.parse import unquote

from nbformat import NotebookNode

from bayescamp.authoring.lessons.headings import Heading, headings_in
from course_lib.cells.roles import is_test, role, tagged

SCHEME = re.compile(r"^.*BEGIN MARK SCHEME(?s:.*?)END MARK SCHEME.*\n?", re.MULTILINE)
_REGIONS = ("SOLUTION", "MARK SCHEME", "HIDDEN TESTS")
_LIKE_A_MARKER = re.compile(r"\W*(begin|end)[ _-]*(solutions?|mark(ing)?[ _-]*scheme|hidden[ _-]*tests?)\W*", re.I)
_RULE = re.compile(r"\A([-*_]{3,}|<hr */?>)\s+")
_MAKE_IT_AN_ANSWER = 'If it holds a model answer, make it a "Manually graded answer" in the nbgrader toolbar'


def misplaced_secrets(notebook: NotebookNode) -> Iterator[str]:
    """A sentence for each cell whose text is probably meant for markers alone, and would be handed out."""
    for position, cell in enumerate(notebook.cells):
        if role(cell, "solution") and "BEGIN SOLUTION" not in cell.source:
            continue  # nbgrader replaces all the text of such a cell.
        where = f"Cell {position + 1} ({opening(cell.source)})"
        if marker := _broken_marker(cell.source):
            yield (
                f"{where} has the marker {marker}, which is misspelt or lacks its partner. Write BEGIN and END, each"
                " followed by SOLUTION, MARK SCHEME or HIDDEN TESTS, in capitals."
            )
        elif role(cell, "solution"):
            continue
        elif "BEGIN SOLUTION" in cell.source:
            kind = "Autograded answer" if cell.cell_type == "code" else "Manually graded answer"
            yield f'{where} holds a solution, but is not an answer cell. Make it a cell of the kind "{kind}".'
        elif "BEGIN MARK SCHEME" in cell.source and not role(cell, "task"):
            yield f"{where} has a mark scheme, but is not graded. {_MAKE_IT_AN_ANSWER}; otherwise remove the scheme."
        elif _stands_for_an_answer(notebook.cells, position) and not tagged(cell, "public"):
            yield (
                f"{where} follows a question, and students would read it. {_MAKE_IT_AN_ANSWER}. If it is for students,"
                " tag it `public`."
            )


def opening(text: str) -> str:
    """The first words of a cell, in quotes."""
    words = " ".join(text.split())
    return f'"{words[:40]}{"…" * (len(words) > 40)}"'


def _broken_marker(text: str) -> str | None:
    markers = [f"{edge} {region}" for region in _REGIONS for edge in ("BEGIN", "END")]
    for line in text.split("\n"):
        if _LIKE_A_MARKER.fullmatch(line) and re.search("[#=]", line) and not any(one in line for one in markers):
            return opening(line)
    pairs = zip(markers[::2], markers[1::2])
    return next((f'"{end}"' for begin, end in pairs if text.count(end) > text.count(begin)), None)


def _stands_for_an_answer(cells: list[NotebookNode], position: int) -> bool:
    """Whether the cell is text where an answer belongs: straight after a question that has no other answer cell."""
    cell, asking = cells[position], cells[position - 1]
    text = SCHEME.sub("", cell.source).strip()
    if not position or not text or asking.cell_type != "markdown" or role(asking, "solution") or role(asking, "task"):
        return False
    if cell.cell_type == "markdown" and any(one.start == 0 for one in headings_in(_RULE.sub("", text))):
        return False  # It begins a section of its own.
    heading = next(reversed(headings_in(asking.source)), None)
    question = (heading.below(asking.source) if heading else asking.source).strip()
    if role(cell, "task"):
        has_a_scheme = bool(SCHEME.search(cell.source))
        is_set = heading is not None and _sets_work(heading) and bool(question) and not question.endswith(":")
        return (has_a_scheme and (is_set or "?" in question.split("\n\n")[-1])) or (is_set and "?" in question)
    if heading is None or cell.cell_type == "code" or not (heading.title.startswith("Question") and heading.points):
        return False
    return not _is_graded(cells[position:], heading)


def _sets_work(heading: Heading) -> bool:
    return heading.title.startswith("Question") or bool(heading.points)


def _is_graded(cells: list[NotebookNode], heading: Heading) -> bool:
    """Whether one of these cells takes points before the next piece of work, or a larger section, begins."""
    for cell in cells:
        if role(cell, "grade") or role(cell, "task"):
            return True
        others = headings_in(cell.source) if cell.cell_type == "markdown" else ()
        if any(other.level < heading.level or (other.level == heading.level and _sets_work(other)) for other in others):
            break
    return False


@lru_cache(maxsize=8)
def _unescaped(text: str) -> str:
    return re.sub(r"\\([\W_])", r"\1", unquote(text))


def mentions(text: str, name: str, before: str = r"(?<![\w/.-])") -> bool:
    """Whether the text has this file's name, whole, as it is or as a link spells it."""
    whole = rf"{before}(\./)?{re.escape(name)}(?![\w-]|\.\w)"
    return any(name in spelling and re.search(whole, spelling) for spelling in (text, _unescaped(text)))


def secret_files(solution: NotebookNode, handout: NotebookNode, beside: Mapping[Path, bytes]) -> list[Path]:
    """Of the files beside a lesson, those that the handout does not name and that give an answer away.

    These are pictures and linked files that a model answer or scheme names, and copies of the solution, such as an
    export or an editor's backup. Data that only a solution's code reads is not secret: students' code needs it too.
    """
    public = "\n".join(cell.source for cell in handout.cells)
    written = "\n".join(cell.source for cell in solution.cells if not is_test(cell))
    code = "\n".join(cell.source for cell in solution.cells if cell.cell_type == "code")

    def is_secret(path: Path) -> bool:
        name = path.as_posix()
        if mentions(public, name) or (path.suffix == ".py" and mentions(code, path.stem, r"(import|from) [\w., ]*?")):
            return False
        is_picture = (mimetypes.guess_type(name)[0] or "").startswith("image/")
        return (
            (is_picture and mentions(written, name))
            or mentions(written, name, r"""(\]\(|\]:|src=|href=)[ <"']*""")
            or any(f"BEGIN {region}".encode() in beside[path] for region in _REGIONS)
        )

    return list(filter(is_secret, beside))


def files_beside(notebook: Path) -> dict[Path, bytes]:
    """The other files in a lesson's folder, by their path within it."""
    found = {path.relative_to(notebook.parent): path for path in sorted(notebook.parent.rglob("*")) if path.is_file()}
    return {
        name: path.read_bytes()
        for name, path in found.items()
        if name.suffix != ".ipynb" and not any(part.startswith((".", "__pycache__")) for part in name.parts)
    }
