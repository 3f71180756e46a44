"""A picture of what Gaussian naive Bayes believes about one measurement."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from course_lib.naive_bayes import GaussianNB
from course_lib.plots._base import Picture, canvas, colours, legend

__all__ = ["bell_curves"]


def bell_curves(values: Iterable[float], labels: Iterable[Any], *, title: str, xlabel: str, alt: str) -> Picture:
    """Each class's histogram of one measurement, under the bell curve that `GaussianNB` fits to it.

    >>> bell_curves([1, 2, 6, 8], ["a", "a", "b", "b"], title="Apart", xlabel="Length", alt="Two bells.")
    Two bells.
    """
    column, classes = np.array(list(values), dtype=float).reshape(-1, 1), list(labels)
    model = GaussianNB().fit(column, classes)
    edges = np.histogram_bin_edges(column, 45)
    x = np.linspace(edges[0], edges[-1], 400)
    densities = np.exp(model.predict_joint_log_proba(x[:, None]) - model.class_log_prior_)
    figure, axes = canvas(title, xlabel, "Density")
    for label, density, colour in zip(model.classes_, densities.T, colours(model.classes_)):
        heights, _ = np.histogram(column[np.array(classes) == label], edges, density=True)
        axes.stairs(heights, edges, fill=True, facecolor=(colour, 0.25))
        axes.plot(x, density, color=colour, linewidth=2, label=str(label))
    legend(axes)
    return Picture(figure, alt)
