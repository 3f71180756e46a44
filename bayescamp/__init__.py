"""The instructor's side of Bayescamp. These names and the `bayescamp` command are public; the modules are not."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from bayescamp.authoring.declarations.award import award
    from bayescamp.authoring.declarations.exercise import challenge, exercise, pencil
    from bayescamp.settings import configure

__all__ = ["award", "challenge", "configure", "exercise", "pencil"]
_HOMES = dict.fromkeys(__all__, "authoring.declarations.exercise") | {
    "award": "authoring.declarations.award",
    "configure": "settings",
}


def __getattr__(name: str) -> Any:
    """The names are imported on first use, so that the command starts at once and can answer an early Ctrl-C."""
    if name not in _HOMES:
        raise AttributeError(f"module 'bayescamp' has no attribute {name!r}")
    return getattr(import_module(f"bayescamp.{_HOMES[name]}"), name)
