"""The pictures of cross-validation draw what they are given."""

import pytest
from matplotlib.colors import same_color

from course_lib.plots._base import ORANGE
from course_lib.plots.folds import rounds, spread


def test_rounds_marks_the_held_out_rows():
    (axes,) = rounds([[0, 2], [1]], title="Title", alt="Alt").figure.axes
    marked = [[same_color(square.get_facecolor(), ORANGE) for square in row] for row in axes.containers]
    assert marked == [[True, False, True], [False, True, False]]


def test_spread_draws_each_score_and_the_mean():
    (axes,) = spread({"run": [0.5, 0.6, 1.0]}, title="Title", ylabel="Run", alt="Alt").figure.axes
    dots, mean = axes.lines
    assert list(dots.get_xdata()) == [0.5, 0.6, 1.0]
    assert list(mean.get_xdata()) == pytest.approx([0.7])


def test_nothing_to_draw():
    with pytest.raises(ValueError, match="nothing to draw"):
        rounds([], title="Title", alt="Alt")
