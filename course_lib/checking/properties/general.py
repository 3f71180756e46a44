"""Properties that any lesson may need."""

from typing import Any

from course_lib.checking.compare import Flaw, Tolerance, difference


def one_of(arguments: dict[str, Any], expected: Any, received: Any, tolerance: Tolerance) -> Flaw | None:
    """The reference lists every right answer, as with ties."""
    flaws = [difference(option, received, tolerance) for option in expected]
    return None if None in flaws else flaws[0]


def any_order(arguments: dict[str, Any], expected: Any, received: Any, tolerance: Tolerance) -> Flaw | None:
    """The same items as the reference's list, however they are ordered."""
    if isinstance(received, list | tuple | set):
        expected, received = sorted(expected, key=repr), sorted(received, key=repr)
        return None if difference(expected, received, tolerance) is None else Flaw("(Their order does not matter.)")
    return difference(expected, received, tolerance)


def zeros_optional(arguments: dict[str, Any], expected: Any, received: Any, tolerance: Tolerance) -> Flaw | None:
    """A dict of probabilities, or a dict of such dicts, in which entries of zero may be listed or left out."""
    return difference(_without_zeros(expected), _without_zeros(received), tolerance)


def _without_zeros(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    return {key: _without_zeros(item) for key, item in value.items() if item != 0}
