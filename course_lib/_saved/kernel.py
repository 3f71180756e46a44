"""Whether the kernel's answer is the saved one, as far as the text of each shows. Nothing here runs any code."""

import ast
import inspect
from collections.abc import Mapping
from typing import Any

from course_lib.cells.needs import Program
from course_lib.cells.statements import Statement, statements


def cells_run(namespace: Mapping[str, Any]) -> list[str]:
    """The source of each cell that this kernel has run, in that order. Outside IPython there are none."""
    return list(namespace.get("_ih", []))


def has_other_source(saved: Statement, namespace: Mapping[str, Any]) -> bool | None:
    """Whether the kernel's function differs from this `def` in more than layout and comments. None if not known."""
    try:
        (name,) = saved.binds
        if saved.text.startswith(("def ", "@")):
            return ast.dump(ast.parse(inspect.getsource(namespace[name]))) != ast.dump(ast.parse(saved.text))
    except (KeyError, OSError, SyntaxError, TypeError, ValueError):
        pass
    return None


def is_as_run(program: Program, namespace: Mapping[str, Any]) -> bool:
    """Whether each name that the saved program uses got its value in this kernel from the very same statements."""
    saved = [step.statement for step in program.steps if not step.is_blank]
    texts, bound = {one.text for one in saved}, {name for one in saved for name in one.binds}
    if any(name in namespace for one in saved for name in (one.reads | one.reads_later) - bound):
        return False  # it uses something that only the kernel has
    history = [one for cell in cells_run(namespace) for one in statements(cell)]
    last_run = {one.text: at for at, one in enumerate(history)}
    last_bound = {name: at for at, one in enumerate(history) for name in one.binds}
    if not (texts <= last_run.keys() and all(history[last_bound[name]].text in texts for name in bound)):
        return False
    values = {name for name in bound if history[last_bound[name]].kind == "data"}
    if any(one.text not in texts for name in values for one in history[last_bound[name] :] if name in one.changes):
        return False  # other code has altered one of its values
    own = {name for name in bound if history[last_bound[name]].kind != "import"}
    if any(last_bound[name] > last_run[one.text] for one in saved for name in one.reads & own):
        return False  # a value was worked out from something that has been defined anew since
    # A cell is in the history even if an error stopped it before its `def`.
    return not any(has_other_source(one, namespace) for one in saved)
