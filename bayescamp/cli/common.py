"""What the commands share: their usual options, and the terminal."""

from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

CourseOption = Annotated[Path, typer.Option("--course", metavar="DIR", help="The course folder.")]
HERE = Path(".")

# Names and messages come from users, so nothing in them is taken for markup.
console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)


def complain(message: str) -> None:
    Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True).print(message, style="red")
