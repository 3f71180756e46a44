"""The instructor's side of Bayescamp. These names and the `bayescamp` command are public; the modules are not."""

from importlib import import_module
from typing import Any

# Each public name, and the module that defines it. A kind of exercise is registered by its decorator's line.
_HOMES = {
    "Problem": "authoring.kinds.pencil_problem",
    "award": "authoring.declarations.award",
    "challenge": "authoring.kinds.open_exercise",
    "choice": "authoring.kinds.choice_exercise",
    "configure": "settings",
    "exercise": "authoring.kinds.function_exercise",
    "pencil": "authoring.kinds.pencil_exercise",
    "repair": "authoring.kinds.repair_exercise",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    """The names are imported on first use, so that the command starts at once and can answer an early Ctrl-C."""
    if name not in _HOMES:
        raise AttributeError(f"module 'bayescamp' has no attribute {name!r}")
    return getattr(import_module(f"bayescamp.{_HOMES[name]}"), name)
