"""The house style, and the `Picture` that every plot function returns.

A plot function takes `figure, axes = canvas(title, xlabel, ylabel)`, draws, and returns `Picture(figure, alt)`.
Nothing here uses pyplot or changes rcParams, so a student's own plots are left alone.
"""

import base64
import io
import textwrap
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.text import Text
from matplotlib.ticker import FuncFormatter, LogFormatter, NullFormatter
from PIL import Image

# Okabe and Ito's colours, which stay distinct under the common kinds of colour blindness.
BLUE, VERMILION, GREEN, ORANGE = "#0072B2", "#D55E00", "#009E73", "#E69F00"
PURPLE, SKY, YELLOW, BLACK = "#CC79A7", "#56B4E9", "#F0E442", "#000000"
PALETTE = (BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY, BLACK, YELLOW)
NEGATIVE, POSITIVE = VERMILION, BLUE
INK, MUTED, RULE, GRID = "#222222", "#595959", "#B0B0B0", "#EAEAEA"

SIZE = (7.0, 3.6)  # inches
DPI = 192
SCREEN_DPI = 96  # shown smaller than it is drawn, a picture stays sharp on a dense screen


class Picture:
    """A finished chart with its alt text. It shows itself in a notebook; `figure` is the matplotlib Figure.

    >>> Picture(Figure(), alt="An empty chart.")
    An empty chart.
    """

    def __init__(self, figure: Figure, alt: str) -> None:
        if not isinstance(alt, str) or not alt.strip():
            raise ValueError("A picture needs alt text: say in a sentence what it shows.")
        self.figure = figure
        self.alt = alt
        _keep_text_plain(figure)

    def __repr__(self) -> str:
        return self.alt

    def save(self, path: str | Path) -> None:
        """Write the picture at full quality, in the format that the name ends with: .png, .svg or .pdf."""
        with _without_glyph_warnings():
            self.figure.savefig(path, dpi=200, facecolor="white")

    def _repr_mimebundle_(self, include: Any = None, exclude: Any = None) -> tuple[dict[str, str], dict[str, Any]]:
        data = {"image/png": base64.b64encode(self._png()).decode("ascii"), "text/plain": self.alt}
        return data, {"image/png": {"alt": self.alt, "width": round(self.figure.get_figwidth() * SCREEN_DPI)}}

    def _png(self) -> bytes:
        """A PNG with a small palette, which keeps notebooks light."""
        full, small = io.BytesIO(), io.BytesIO()
        with _without_glyph_warnings():
            self.figure.savefig(full, format="png", dpi=DPI, facecolor="white", pil_kwargs={"compress_level": 0})
        Image.open(full).convert("RGB").quantize(128, Image.Quantize.MAXCOVERAGE, kmeans=1).save(small, "png")
        return small.getvalue()


def canvas(
    title: str, xlabel: str, ylabel: str, *, size: tuple[float, float] = SIZE, grid: str = "y"
) -> tuple[Figure, Axes]:
    """A titled figure with one pair of axes. `grid` is "x", "y", "both" or "" for none."""
    figure = titled_figure(title, size)
    return figure, style(figure.add_subplot(), xlabel, ylabel, grid=grid)


def titled_figure(title: str, size: tuple[float, float] = SIZE) -> Figure:
    """A figure with only its title. For several panels, call its `subplots` and `style` each."""
    figure = Figure(figsize=size, dpi=DPI, facecolor="white", layout=ConstrainedLayoutEngine(w_pad=0.1, h_pad=0.08))
    heading = figure.suptitle(
        title,
        x=0.1 / size[0],
        ha="left",
        fontsize=11.5,
        fontweight="bold",
        color=INK,
        linespacing=1.3,
        parse_math=False,
    )
    with _without_glyph_warnings():
        for letters in range(int(size[0] * 11), 10, -3):  # letters differ in width, so narrow it until it fits
            heading.set_text(textwrap.fill(title, letters))
            if heading.get_window_extent().x1 < 0.98 * figure.bbox.x1:
                break
    return figure


def style(axes: Axes, xlabel: str, ylabel: str, *, grid: str = "y") -> Axes:
    """Label a pair of axes and give it the house style."""
    axes.set_facecolor("white")
    axes.set_prop_cycle(color=PALETTE)
    axes.set_xlabel(xlabel, fontsize=10, color=MUTED, labelpad=6)
    axes.set_ylabel(ylabel, fontsize=10, color=MUTED, labelpad=6)
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.spines["bottom"].set_color(RULE)
    axes.tick_params(which="both", color=RULE, labelcolor=INK, labelsize=9.5)
    axes.tick_params(axis="y", which="both", length=0, pad=5)
    axes.set_axisbelow(True)
    axes.grid(False)
    for name, axis in (("x", axes.xaxis), ("y", axes.yaxis)):
        if grid in (name, "both"):
            axis.grid(True, color=GRID, linewidth=0.8)
    return axes


def colours(names: Iterable[str]) -> list[str]:
    """A colour for each class or series. "negative" and "positive" have the same colours in every picture.

    >>> colours(["negative", "neutral", "positive"]) == [NEGATIVE, GREEN, POSITIVE]
    True
    """
    names = list(names)
    fixed = {name: colour for name, colour in (("negative", NEGATIVE), ("positive", POSITIVE)) if name in names}
    free = cycle(colour for colour in PALETTE if colour not in fixed.values())
    return [fixed.get(name) or next(free) for name in names]


def legend(axes: Axes, handles: Sequence[Any] | None = None, names: Iterable[str] = ()) -> None:
    """Put a key above the axes, where it covers no data. Without handles, it lists whatever was given a `label`."""
    if handles is None:
        handles, names = axes.get_legend_handles_labels()
    names = [str(name) for name in names]
    columns = max(1, int(72 // (max(map(len, names), default=0) + 6)))
    key = axes.legend(
        handles,
        [" "] * len(names),  # filled in below, because matplotlib drops a name that starts with an underscore
        loc="lower left",
        bbox_to_anchor=(0, 1),
        ncols=columns,
        frameon=False,
        fontsize=9.5,
        labelcolor=INK,
        borderaxespad=0.2,
        handlelength=1.5,
        handletextpad=0.5,
        columnspacing=1.5,
    )
    for text, name in zip(key.get_texts(), names):
        text.set_text(name)


def note(axes: Axes, text: str, point: tuple[float, float], offset: tuple[float, float], **options: Any) -> Artist:
    """Write a short label `offset` points away from `point`, on white so that it can be read over a line."""
    backing = {"boxstyle": "round,pad=0.15", "facecolor": "white", "edgecolor": "none", "alpha": 0.85}
    options = {"fontsize": 9, "color": INK, "bbox": backing, "zorder": 5, **options}
    return axes.annotate(text, point, offset, textcoords="offset points", **options)


def plain_number(value: float, _position: int | None = None) -> str:
    """A tick label without mathtext.

    >>> plain_number(0.001), plain_number(10_000), plain_number(1e-9)
    ('0.001', '10,000', '1e−09')
    """
    return f"{value:,.7g}".replace("-", "−")


def _keep_text_plain(figure: Figure) -> None:
    """Turn mathtext off, so that "$5 or $6" is shown as typed. Log axes rely on it, so they get plain numbers."""
    for axes in figure.axes:
        for axis in (axes.xaxis, axes.yaxis):
            if isinstance(axis.get_major_formatter(), LogFormatter):
                axis.set_major_formatter(FuncFormatter(plain_number))
            if isinstance(axis.get_minor_formatter(), LogFormatter):
                low, high = sorted(axis.get_view_interval())
                axis.set_minor_formatter(FuncFormatter(plain_number) if 0 < high < 10 * low else NullFormatter())
    for text in figure.findobj(Text):
        text.set_parse_math(False)


@contextmanager
def _without_glyph_warnings() -> Iterator[None]:
    """A character that the font lacks is drawn as a box, which says so well enough."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        yield
