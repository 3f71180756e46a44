"""What the commands share: their usual options, and the terminal."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console

from bayescamp.course import Course

if TYPE_CHECKING:
    from nbgrader.api import Gradebook

CourseOption = Annotated[Path, typer.Option("--course", metavar="DIR", help="The course folder.")]
HERE = Path(".")

# Names and messages come from users, so nothing in them is taken for markup.
console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)


def complain(message: str) -> None:
    Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True).print(message, style="red")


def printable(text: str) -> str:
    """Without the control characters through which a file's name could command the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


@contextmanager
def changing_records(course: Course) -> Iterator["Gradebook"]:
    """The gradebook, once no other command is changing the course."""
    from bayescamp.gradebook.opening import open_gradebook, sole_writer

    waiting = partial(console.print, "Waiting for another bayescamp command in this course to finish.")
    with sole_writer(course, waiting), open_gradebook(course) as gradebook:
        yield gradebook
