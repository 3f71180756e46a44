"""Three general charts. Each takes one series of numbers, or a dict from a series' name to its numbers."""

from collections.abc import Iterable, Mapping
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from course_lib.plots._base import INK, MUTED, NEGATIVE, POSITIVE, SIZE, Picture, canvas, colours, legend, note

Values = ArrayLike | Mapping[str, ArrayLike]


def bars(
    labels: Iterable[str],
    values: Values,
    *,
    title: str,
    xlabel: str,
    ylabel: str = "",
    alt: str,
    fmt: str | None = None,
) -> Picture:
    """Horizontal bars from the top down, with each value written in the format `fmt`, such as ".1%".

    A single series is coloured by sign.

    >>> bars(["warm", "dull"], [1.2, -2.0], title="Dull pulls harder", xlabel="Weight", alt="Two opposed bars.")
    Two opposed bars.
    """
    labels = [_shorten(str(label)) for label in labels]
    series = _series(values, len(labels), "label")
    row_height = 0.1 + 0.18 * len(series)
    size = (SIZE[0], min(30, max(2.2, 1.4 + row_height * len(labels))))
    figure, axes = canvas(title, xlabel, ylabel, size=size, grid="x")
    thickness = 0.76 / len(series)
    everything = np.concatenate(list(series.values()))
    fmt = fmt or _format_for(everything)
    handles = []
    for i, (numbers, colour) in enumerate(zip(series.values(), colours(series))):
        places = np.arange(len(labels)) + (i - (len(series) - 1) / 2) * thickness
        fill = colour if isinstance(values, Mapping) else [NEGATIVE if number < 0 else POSITIVE for number in numbers]
        handles.append(axes.barh(places, numbers, thickness * 0.92, color=fill))
        written = [format(number, fmt).replace("-", "−") for number in numbers]
        axes.bar_label(handles[-1], written, padding=4, fontsize=9, color=MUTED)
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.axvline(0, color=MUTED, linewidth=0.8)
    axes.margins(x=0.12)
    if fmt.endswith("%"):
        axes.xaxis.set_major_formatter(lambda value, _: f"{100 * value:g}%".replace("-", "−"))
    if isinstance(values, Mapping):
        legend(axes, handles, series)
    return Picture(figure, alt)


def curves(
    x: ArrayLike,
    values: Values,
    *,
    title: str,
    xlabel: str,
    ylabel: str,
    alt: str,
    log_x: bool = False,
    mark: tuple[float, float, str] | None = None,
    reference: tuple[float, str] | None = None,
    band: tuple[Values, Values] | None = None,
    ylim: tuple[float, float] | None = None,
) -> Picture:
    """Lines over a shared x.

    `mark=(x, y, text)` rings a point, and `reference=(y, text)` draws a level to compare with. `band=(low, high)`
    shades around the lines; low and high each have the form of `values`. A fixed `ylim` keeps a slider's picture still.

    >>> curves([1, 2, 3], [9, 4, 3], title="The loss falls", xlabel="Step", ylabel="Loss", alt="A falling line.")
    A falling line.
    """
    xs = _numbers(x, "x")
    if log_x and xs.min() <= 0:
        raise ValueError(f"A log axis cannot show x = {xs.min():g}: drop that point, or leave log_x off.")
    series = _series(values, len(xs), "x")
    lows, highs = (_series(edge, len(xs), "x") for edge in band) if band is not None else ({}, {})
    if lows.keys() != highs.keys() or not lows.keys() <= series.keys():
        raise ValueError("Give the band as (low, high), each in the form of the values and with the same names.")
    figure, axes = canvas(title, xlabel, ylabel)
    handles = []
    for (name, ys), colour, shape in zip(series.items(), colours(series), cycle("osD^v")):
        handles += axes.plot(xs, ys, color=colour, linewidth=2, marker=shape if len(xs) <= 25 else "", markersize=4.5)
        if name in lows:
            axes.fill_between(xs, lows[name], highs[name], color=colour, alpha=0.15, linewidth=0)
    if log_x:
        axes.set_xscale("log")
    elif _whole(xs):
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    if reference is not None:
        level, text = reference
        axes.axhline(level, color=MUTED, linewidth=1, linestyle=(0, (4, 3)), zorder=1.5)
        note(axes, text, (1, level), (-2, 4), xycoords=("axes fraction", "data"), ha="right", va="bottom", color=MUTED)
    axes.margins(x=0.03, y=0.08 if mark is None else 0.16)
    if ylim is not None:
        axes.set_ylim(ylim)
    if mark is not None:
        axes.plot(*mark[:2], "o", markersize=11, markerfacecolor="none", markeredgecolor=INK, markeredgewidth=1.4)
        across = _across(axes, mark[0])
        note(axes, mark[2], mark[:2], (0, 13), ha="left" if across < 0.15 else "right" if across > 0.85 else "center")
    if isinstance(values, Mapping):
        legend(axes, handles, series)
    return Picture(figure, alt)


def histogram(
    values: Values,
    *,
    title: str,
    xlabel: str,
    ylabel: str = "Count",
    alt: str,
    bins: int | ArrayLike = 30,
    marks: Mapping[str, float] | None = None,
) -> Picture:
    """How often values fall in each bin. `bins` is their edges, or roughly their number; `marks={text: x}` adds lines.

    >>> histogram([1, 2, 2, 3], title="Two is commonest", xlabel="Length", alt="A peak at two.", marks={"mean": 2})
    A peak at two.
    """
    series = _series(values)
    edges = _edges(np.concatenate(list(series.values())), bins)
    figure, axes = canvas(title, xlabel, ylabel)
    handles: list[Any] = []
    for numbers, colour in zip(series.values(), colours(series)):
        counts, _ = np.histogram(numbers, edges)
        if len(series) == 1:
            gap = 0.6 if len(counts) <= 80 else 0
            handles.append(axes.bar(edges[:-1], counts, np.diff(edges), align="edge", color=colour, ec="white", lw=gap))
        else:
            handles.append(axes.stairs(counts, edges, fill=True, facecolor=(colour, 0.3), ec=colour, linewidth=1.4))
    axes.yaxis.set_major_locator(MaxNLocator(7, integer=True, steps=[1, 2, 5, 10]))
    lines = sorted((marks or {}).items(), key=lambda line: line[1])
    for _, position in lines:
        axes.axvline(position, color=INK, linewidth=1.1, linestyle=(0, (4, 3)))
    rows = min(len(lines), 3)  # labels take turns on a few rows above the bars, so that near ones do not collide
    axes.margins(x=0.03, y=0.05 + 0.1 * rows)
    for i, (text, position) in enumerate(lines):
        side, shift = ("right", -5) if _across(axes, position) > 0.75 else ("left", 5)
        offset = (shift, -2 - 13 * (i % rows))
        note(axes, text, (position, 1), offset, xycoords=("data", "axes fraction"), ha=side, va="top")
    if isinstance(values, Mapping):
        legend(axes, handles, series)
    return Picture(figure, alt)


def _series(values: Values, length: int | None = None, per: str = "") -> dict[str, np.ndarray]:
    """Each series as a checked array, by name. A lone series has the name ""."""
    named = values if isinstance(values, Mapping) else {"": values}
    if not named:
        raise ValueError("There is nothing to draw: give at least one series.")
    series = {}
    for name, numbers in named.items():
        what = "the values" if name == "" else f"the series {name!r}"
        series[str(name)] = array = _numbers(numbers, what)
        if length is not None and len(array) != length:
            raise ValueError(f"Give one number for each {per}: {what} should have {length}, not {len(array)}.")
    return series


def _numbers(values: Any, what: str) -> np.ndarray:
    try:
        array = np.array(list(values), dtype=float)
    except (TypeError, ValueError):
        raise ValueError(f"Cannot draw {what}: give a list of numbers.") from None
    if array.ndim != 1 or array.size == 0:
        raise ValueError(f"Cannot draw {what}: give a flat list with at least one number.")
    if not np.isfinite(array).all():
        raise ValueError(f"Cannot draw {what}: remove the NaN, None or infinite numbers first.")
    return array


def _edges(numbers: np.ndarray, bins: int | ArrayLike) -> np.ndarray:
    """Bin edges. Evenly spaced values (counts, accuracies) get whole steps to a bin, or the bars would form a comb."""
    edges = np.histogram_bin_edges(numbers, bins)
    if np.ndim(bins) > 0:
        return edges
    low, span = numbers.min(), np.ptp(numbers)
    gaps = np.diff(np.unique(numbers))
    gaps = gaps[gaps > span * 1e-9]  # smaller gaps are rounding error
    if gaps.size == 0 or not np.allclose(gaps / gaps.min(), np.round(gaps / gaps.min()), rtol=0, atol=1e-4):
        return edges
    step = gaps.min()
    width = step * max(1, round((edges[1] - edges[0]) / step))
    return low - step / 2 + width * np.arange(int((span + step / 2) / width) + 2)


def _across(axes: Axes, x: float) -> float:
    """How far along the horizontal axis x lies, from 0 to 1."""
    left, right, here = axes.xaxis.get_transform().transform(np.array([*axes.get_xlim(), x]))
    return float((here - left) / (right - left))


def _whole(numbers: np.ndarray) -> bool:
    return bool((numbers == np.round(numbers)).all())


def _format_for(numbers: np.ndarray) -> str:
    """One format for every bar, with about three figures for the longest."""
    largest = np.abs(numbers).max()
    if _whole(numbers) or largest >= 100:
        return ",.0f"
    return f".{2 - int(np.floor(np.log10(largest)))}f" if largest >= 0.001 else ".2e"


def _shorten(label: str) -> str:
    return label if len(label) <= 42 else label[:41] + "…"
