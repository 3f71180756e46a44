"""What is raised when a table cannot be read, and how messages quote a file."""

from collections.abc import Iterable


class TableError(ValueError):
    """The message names the file, the cause and a way out that needs no argument.

    Where an argument of `read_grid` would also settle the matter, `option` shows it, for callers that offer it.
    """

    def __init__(self, message: str, option: str = "") -> None:
        super().__init__(message)
        self.option = option

    def _render_traceback_(self) -> list[str]:
        """What a notebook shows in place of a traceback."""
        return [str(self)]


def quote(values: Iterable[str], most: int = 12) -> str:
    """List a few values, each cut short.

    >>> quote(["a", "b", "c"], most=2)
    "'a', 'b' and 1 more"
    """
    shown = [repr(value if len(value) <= 40 else value[:37] + "...") for value in values]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most:,} more" if len(shown) > most else "")
