import re

from course_lib.plots.rules import marked_cues


def test_cues_are_told_apart_without_colour():
    html = marked_cues(["good", "cast", "dull", "goodness"], {"good"}, {"dull"}, {})
    assert re.sub("<.*?>", "", html) == "+good cast −dull goodness"


def test_everything_typed_is_escaped():
    html = marked_cues(["<i>", "<u>"], {"<i>"}, set(), {"<p>": "<s>"})
    assert set(re.findall(r"<(\w+)", html)) == {"div", "b"}
    assert html.count("&lt;") == 4


def test_an_empty_box_says_so():
    assert "(no words)" in marked_cues([], {"good"}, {"dull"}, {"The rule": "negative"})
