"""How the words of one text add up to a naive Bayes decision."""

from itertools import accumulate

from scipy.special import expit

from course_lib.features import BagOfWords
from course_lib.naive_bayes import MultinomialNB, explain
from course_lib.plots._base import INK, MUTED, NEGATIVE, POSITIVE, SIZE, Picture, canvas, note

__all__ = ["word_pulls"]

_MOST_WORDS = 12  # the weaker words of a longer text share one bar


def word_pulls(model: MultinomialNB, bag: BagOfWords, text: str) -> Picture:
    """A staircase from the bias to the log odds, with a step for each known word, strongest first.

    The model must have two classes. The second in sorted order is to the right.

    >>> bag = BagOfWords()
    >>> model = MultinomialNB().fit(bag.fit_transform(["dull dull film", "fun fun film"]), ["bad", "good"])
    >>> word_pulls(model, bag, "Such fun")
    Steps from zero: (bias) +0.00, fun +1.10. The total is +1.10, so the model says good, with probability 0.750.
    """
    prediction = explain(model, bag, text).label
    if len(model.classes_) != 2:
        raise ValueError(f"The picture needs two classes, and this model has {len(model.classes_)}. Use explain.")
    left, right = model.classes_.tolist()
    why = explain(model, bag, text, right)
    steps = [("(bias)", why.prior), *_fewer(why.pulls)]
    pulls = [pull for _, pull in steps]
    *starts, total = accumulate(pulls, initial=0.0)

    probability = expit(abs(total))
    sureness = f"{probability:.3f}" if probability < 0.9995 else "above 0.999"
    finding = f"The total is {_signed(total)}, so the model says {prediction}, with probability {sureness}"
    title = finding if why.pulls else "The model knows no word of this text, so the bias decides alone"
    xlabel = f"← {left}      Log odds, added up from the top      {right} →"
    figure, axes = canvas(title, xlabel, "Word", size=(SIZE[0], 1.5 + 0.27 * (len(steps) + 1)), grid="x")

    rows = [*zip(starts, pulls), (0.0, total)]
    for row, (start, pull) in enumerate(rows):
        colour = INK if row == len(steps) else NEGATIVE if pull < 0 else POSITIVE
        axes.barh(row, pull, 0.7, left=start, color=colour)
        note(axes, _signed(pull), (max(start, start + pull), row), (5, 0), va="center", color=MUTED)
    ends = [*starts[1:], total]
    axes.vlines(ends, [row - 0.35 for row in range(len(ends))], [row + 1.35 for row in range(len(ends))], MUTED, lw=0.6)
    axes.axvline(0, color=MUTED, linewidth=0.8)
    axes.set_yticks(range(len(rows)), [name if len(name) <= 24 else name[:23] + "…" for name, _ in steps] + ["(total)"])
    axes.set_ylim(len(rows) - 0.4, -0.6)
    low, high = min(-1, *ends), max(1, *ends)
    axes.set_xlim(low - 0.04 * (high - low), high + 0.12 * (high - low))

    listed = ", ".join(f"{name} {_signed(pull)}" for name, pull in steps)
    return Picture(figure, f"Steps from zero: {listed}. {title}.")


def _fewer(pulls: dict[str, float]) -> list[tuple[str, float]]:
    """The strongest pulls, and then the sum of the rest."""
    ranked = list(pulls.items())
    if len(ranked) <= _MOST_WORDS + 1:
        return ranked
    rest = ranked[_MOST_WORDS:]
    return [*ranked[:_MOST_WORDS], (f"({len(rest):,} other words)", sum(pull for _, pull in rest))]


def _signed(number: float) -> str:
    return f"{number:+z.2f}".replace("-", "−")
