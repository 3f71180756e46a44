"""A slider and a text box that redraw a picture as they change.

They redraw into an HTML widget. An Output widget would flicker, and would add outputs to the notebook as it runs.
"""

import base64
from collections.abc import Callable, Iterable
from functools import cache
from html import escape
from typing import Any, TypeVar

import ipywidgets

from course_lib.plots._base import SCREEN_DPI, VERMILION, Picture, plain_number

__all__ = ["slider", "text_box"]

Value = TypeVar("Value")


def slider(
    draw: Callable[[Value], Picture | str], values: Iterable[Value], label: str, start: Value | None = None
) -> ipywidgets.VBox:
    """A slider over `values` that shows `draw(value)`, beginning at `start` or else the first value.

    `draw` returns a Picture, or HTML in which it has escaped any text. Each value is drawn once.

    >>> slider(lambda n: f"<b>{n * n}</b>", [1, 2, 3], "n", start=2)
    A slider for n: run the notebook to move it.
    """
    stops = list(values)
    if not stops:
        raise ValueError("A slider needs at least one value.")
    names = [_name(stop) for stop in stops]
    if start is not None and _name(start) not in names:
        raise ValueError(f"The slider cannot start at {start!r}: choose from {', '.join(names)}.")
    control = ipywidgets.SelectionSlider(
        options=[(name, index) for index, name in enumerate(names)],
        value=0 if start is None else stops.index(start) if start in stops else names.index(_name(start)),
        **_look(label),
    )
    render = cache(lambda index: _html(draw(stops[index])))
    return _Panel(control, render, f"A slider for {label}: run the notebook to move it.")


def text_box(draw: Callable[[str], Picture | str], text: str, label: str) -> ipywidgets.VBox:
    """A box that begins with `text` and shows `draw(text)` as the reader types.

    `draw` returns a Picture, or HTML in which it has escaped any text.

    >>> text_box(lambda text: escape(text.upper()), "a fine film", "Review")
    A text box (Review): run the notebook to type in it.
    """
    control = ipywidgets.Text(value=text, **_look(label))
    return _Panel(control, lambda typed: _html(draw(typed)), f"A text box ({label}): run the notebook to type in it.")


class _Panel(ipywidgets.VBox):
    """A control above its view. Where widgets cannot run, as on GitHub, a reader sees the summary."""

    def __init__(self, control: ipywidgets.ValueWidget, render: Callable[[Any], str], summary: str) -> None:
        self._control, self._view, self._render, self._summary = control, ipywidgets.HTML(), render, summary
        super().__init__([control, self._view])
        control.observe(self._redraw, names="value")
        self._redraw()

    def __repr__(self) -> str:
        return self._summary

    def _redraw(self, _change: object = None) -> None:
        try:
            self._view.value = self._render(self._control.value)
        except Exception as error:  # raised in a callback, it would reach only JupyterLab's hidden log
            message = escape(" ".join(f"{type(error).__name__}: {error}".split()))
            self._view.value = f'<p role="alert" style="color:{VERMILION}">Could not draw this. {message}</p>'


def _name(value: object) -> str:
    """What the slider shows. Floats are rounded, so a start of 0.3 also finds 0.1 + 0.2."""
    return plain_number(float(f"{value:.4g}")) if isinstance(value, float) else str(value)


def _look(label: str) -> dict[str, Any]:
    return {
        "description": label,
        "style": {"description_width": "initial"},
        "layout": {"width": "95%", "max_width": "660px"},
    }


def _html(drawn: Picture | str) -> str:
    if isinstance(drawn, str):
        return drawn
    if not isinstance(drawn, Picture):
        raise TypeError(f"draw must return a Picture or a string of HTML, not {type(drawn).__name__}.")
    png = base64.b64encode(drawn._png()).decode("ascii")
    width, height = (round(inches * SCREEN_DPI) for inches in drawn.figure.get_size_inches())
    # With its size given, the picture holds its place while it loads, and the page does not jump.
    return (
        f'<img alt="{escape(drawn.alt)}" width="{width}" height="{height}" style="max-width:100%;height:auto" '
        f'src="data:image/png;base64,{png}">'
    )
