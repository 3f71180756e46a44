import math

import pytest

from course_lib.features import BagOfWords
from course_lib.logistic_regression import LogisticRegression
from course_lib.naive_bayes import MultinomialNB
from course_lib.plots.logistic import descent_map, weights_compared

COUNTS, Y = [0, 0, 0, 1, 1, 1], [0, 0, 1, 0, 1, 1]  # odds of 1 to 2 without the word, and 2 to 1 with it


def test_newton_ends_at_the_star_and_descent_starts_down_the_gradient():
    descent, newton, star = descent_map(COUNTS, Y, rate=0.6, newton=True).figure.axes[0].lines
    assert descent.get_xydata()[1] == pytest.approx([0.6 / 12, 0])
    assert newton.get_xydata()[-1] == pytest.approx([math.log(4), -math.log(2)])
    assert star.get_xydata()[0] == pytest.approx(newton.get_xydata()[-1], abs=1e-3)


def test_the_frame_stays_still_as_the_rate_changes():
    slow, wild = (descent_map(COUNTS, Y, rate).figure.axes[0] for rate in (0.1, 100))
    assert slow.axis() == wild.axis()


def test_a_labelled_word_sits_at_its_two_weights():
    bag, labels = BagOfWords(), ["bad", "good"]
    X = bag.fit_transform(["dull dull", "fun fun"])
    bayes, logistic = MultinomialNB().fit(X, labels), LogisticRegression().fit(X, labels)
    (label,) = weights_compared(bayes, logistic, bag, ["fun"], title="Two words").figure.axes[0].texts
    assert label.xy == pytest.approx((math.log(3), logistic.coef_[0, 1]))
    with pytest.raises(ValueError, match="'zebra' is not in"):
        weights_compared(bayes, logistic, bag, ["zebra"], title="Two words")
    with pytest.raises(ValueError, match="this bag's counts"):
        weights_compared(bayes, logistic, BagOfWords().fit(["fun"]), [], title="One word")
