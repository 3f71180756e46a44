"""Students and counts, in a message."""


def some(names: list[str], most: int = 10) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def count(number: int, thing: str) -> str:
    return f"{number} {thing}{'s' * (number != 1)}"
