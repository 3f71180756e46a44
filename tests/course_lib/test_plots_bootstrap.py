import pytest

from course_lib.plots.bootstrap import intervals, tail


def test_the_tail_holds_the_gaps_that_reach_the_threshold_despite_rounding():
    picture = tail([0.0, 0.2, 0.2, 0.6 - 0.2, 0.6], 2 * (0.8 - 0.6), title="Two of five", marks={"δ": 0.2})
    rest, counted = picture.figure.axes[0].containers
    assert [bar.get_height() for bar in rest] == [1, 2, 0, 0]
    assert [bar.get_height() for bar in counted] == [0, 0, 1, 1]


def test_intervals_are_drawn_in_percentage_points():
    bar, dot, _ = intervals({"news": (0.01, (-0.02, 0.04))}, title="Close", xlabel="x", ylabel="y").figure.axes[0].lines
    assert list(bar.get_xdata()) == pytest.approx([-2, 4])
    assert list(dot.get_xdata()) == pytest.approx([1])


def test_nothing_to_draw_is_explained():
    with pytest.raises(ValueError, match="at least one"):
        intervals({}, title="Empty", xlabel="x", ylabel="y")
    with pytest.raises(ValueError, match="at least one"):
        tail([], 0, title="Empty", marks={})
