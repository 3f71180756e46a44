"""The bell curves are those of each class's mean and variance."""

import pytest
from scipy.stats import norm

from course_lib.plots.beyond_words import bell_curves

WORDING = {"title": "Title", "xlabel": "Length", "alt": "Alt"}


def test_each_class_gets_its_normal_density():
    (axes,) = bell_curves([1, 3, 4, 10], ["a", "a", "b", "b"], **WORDING).figure.axes
    for line, (mean, deviation) in zip(axes.lines, [(2, 1), (7, 3)], strict=True):
        assert line.get_ydata() == pytest.approx(norm.pdf(line.get_xdata(), mean, deviation), rel=1e-5)


def test_a_label_is_missing():
    with pytest.raises(ValueError, match="one label per document"):
        bell_curves([1, 2], ["a"], **WORDING)
