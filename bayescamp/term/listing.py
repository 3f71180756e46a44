"""Wording for messages: lists that are cut short, and counts with their plurals."""


def some(names: list[str], most: int = 10) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def first_few(lines: list[str], thing: str, most: int = 10) -> list[str]:
    """The first of these lines, each about one `thing`, and then how many more there are."""
    return lines[:most] + ([f"And {count(len(lines) - most, f'more {thing}')}."] if len(lines) > most else [])


def count(number: int, thing: str) -> str:
    return f"{number} {thing}{'s' * (number != 1)}"
