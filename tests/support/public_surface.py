"""Everything public, as data: each name with its parameters, and each command with its arguments and flags.

Run by the Python of a release, this prints that release's list.
"""

import importlib
import inspect
import json
import pkgutil

import typer.main

import course_lib
from bayescamp.cli import app

_PREFIXES = {inspect.Parameter.VAR_POSITIONAL: "*", inspect.Parameter.VAR_KEYWORD: "**"}


def _written(parameter):
    """`name`, `name=default` or `*name`. A default that is no simple literal is written as `...`."""
    default = parameter.default
    if default is parameter.empty:
        return _PREFIXES.get(parameter.kind, "") + parameter.name
    return f"{parameter.name}={repr(default) if isinstance(default, str | int | float | None) else '...'}"


def parameters_of(value):
    """Those that can be given by position, in order, and those that must be named. None if it cannot be called."""
    try:
        parameters = inspect.signature(value).parameters.values()
    except (TypeError, ValueError):
        return None
    named = [one for one in parameters if one.kind in (one.KEYWORD_ONLY, one.VAR_KEYWORD)]
    return [[_written(one) for one in parameters if one not in named], [_written(one) for one in named]]


def public_names():
    modules = [
        "bayescamp",
        "course_lib",
        *(one.name for one in pkgutil.walk_packages(course_lib.__path__, "course_lib.")),
    ]
    for module in (importlib.import_module(name) for name in modules if "._" not in name):
        for name in getattr(module, "__all__", []):
            value = getattr(module, name)
            yield f"{module.__name__}:{name}", parameters_of(value)
            ours = [cls for cls in getattr(value, "__mro__", []) if cls.__module__.startswith("course_lib")]
            for member in sorted({member for cls in ours for member in vars(cls) if not member.startswith("_")}):
                yield f"{module.__name__}:{name}.{member}", parameters_of(getattr(value, member))


def commands(command=None, name="bayescamp"):
    command = command or typer.main.get_command(app)
    options = [one for one in command.params if one.param_type_name == "option"]
    flags = [flag for one in options for flag in (*one.opts, *one.secondary_opts)]
    yield name, {"arguments": len(command.params) - len(options), "flags": sorted(flags)}
    for word, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, f"{name} {word}")


if __name__ == "__main__":
    print("{\n" + ",\n".join(json.dumps(dict([one]))[1:-1] for one in [*commands(), *public_names()]) + "\n}")
