import math

import pytest

from course_lib.features import BagOfWords
from course_lib.naive_bayes import MultinomialNB
from course_lib.plots.log_space import word_pulls


def fitted(texts, labels):
    bag = BagOfWords()
    return MultinomialNB().fit(bag.fit_transform(texts), labels), bag


def bars_of(picture):
    return picture.figure.axes[0].patches


def test_each_step_starts_where_the_last_ended():
    model, bag = fitted(["dull dull film", "fun fun", "film"], ["negative", "positive", "positive"])
    picture = word_pulls(model, bag, "Dull, dull fun with a zebra")
    two, three = math.log(2), math.log(3)
    assert [bar.get_width() for bar in bars_of(picture)] == pytest.approx([two, -2 * three, three, two - three])
    assert [bar.get_x() for bar in bars_of(picture)] == pytest.approx([0, two, two - 2 * three, 0])
    assert "says negative, with probability 0.600" in picture.alt


def test_a_long_text_keeps_its_total_in_few_bars():
    words = " ".join(f"w{number}" for number in range(40))
    model, bag = fitted([words, "fun " * 40], ["negative", "positive"])
    picture = word_pulls(model, bag, words)
    assert len(bars_of(picture)) == 15
    assert bars_of(picture)[-1].get_width() == pytest.approx(-40 * math.log(2))
    assert "(28 other words)" in picture.alt
    assert "above 0.999" in picture.alt


@pytest.mark.parametrize("text", ["", "zebra", "$5 or $6"])
def test_a_text_without_known_words_says_so(text):
    picture = word_pulls(*fitted(["dull", "fun"], ["negative", "positive"]), text)
    assert "the bias decides alone" in picture.alt


def test_three_classes_are_refused():
    with pytest.raises(ValueError, match="needs two classes"):
        word_pulls(*fitted(["dull", "fine", "fun"], ["negative", "neutral", "positive"]), "fun")
