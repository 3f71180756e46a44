"""Self-contained HTML pages. Everything that a student wrote is escaped, and no page runs a script."""

from functools import cache

import jinja2
from markupsafe import Markup

from course_lib.checking.cards import inline, line_row


def points(number: float) -> str:
    """Points as people write them: 2, 1.5, 0.67."""
    return f"{round(number, 2) + 0:g}"


@cache
def _templates() -> jinja2.Environment:
    loader = jinja2.PackageLoader("bayescamp.pages")
    templates = jinja2.Environment(
        loader=loader,
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
        auto_reload=False,
    )
    templates.filters |= {"points": points, "line_row": line_row, "inline": lambda text: Markup(inline(text))}
    return templates


def render(template: str, **values: object) -> str:
    return _templates().get_template(template).render(values)
