"""What the commands share: their usual options, and the terminal."""

import logging
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

CourseOption = Annotated[Path, typer.Option("--course", metavar="DIR", help="The course folder.")]
LessonArgument = Annotated[str, typer.Argument(metavar="LESSON", help="A folder's name, or its number.")]
HERE = Path(".")

# Names and messages come from users, so nothing in them is taken for markup.
console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)


def complain(message: str) -> None:
    Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True).print(message, style="red")


def printable(text: str) -> str:
    """Without the control characters through which a file's name could command the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


def say(*lines: str) -> None:
    for line in lines:
        console.print(printable(line))


class _Notices(logging.Handler):
    """Prints what the gradebook has to say while a command runs: that it waits, or where it put a backup."""

    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


logging.getLogger("bayescamp").addHandler(_Notices())
