"""Titles and points come from what Jupyter shows as a heading, and from nothing else."""

import pytest
from support.courses import TOY, edit, position

from bayescamp.authoring.lessons.build import Lesson
from bayescamp.authoring.lessons.headings import headings_in
from bayescamp.authoring.lessons.outline import outline_of
from bayescamp.course import CONFIG, Course
from bayescamp.notebook_files import notebook_text, read_notebook


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("## A (2 points)\n```python\n# 0.541\n```", [("A", "2 points")]),
        ("~~~\n# not (1 point)\n~~~\n\n    # nor this", []),
        ("<!--\n# hidden\n-->\n#hashtag", []),
        ("A (1.5 points)\n---\n", [("A", "1.5 points")]),
        ("  ### `f` in C# (1 point) ###\r\ntext", [("`f` in C#", "1 point")]),
        ("$$\na\n=\nb\n$$\n\n# After", [("After", "")]),
    ],
)
def test_what_is_a_heading(text, expected):
    assert [(heading.title, heading.points) for heading in headings_in(text)] == expected


def test_a_comment_in_an_example_is_neither_a_title_nor_rewritten(toy):
    example = "\n\n```python\n# a comment (9 points)\n```"
    notebook = read_notebook(toy.solution(TOY))
    for name in ("ask_shares", "ask_why"):
        notebook.cells[position(notebook, name)].source += example
    toy.solution(TOY).write_text(notebook_text(notebook), encoding="utf-8")
    edit(toy.tests(TOY), "points=3", "points=4")
    edit(
        toy.root / CONFIG, "configure(c, __file__)", 'configure(c, __file__)\nc.Bayescamp.written_answers = "ungraded"'
    )
    text = "\n".join(cell.source for cell in Lesson.read(Course(toy.root), TOY).versions.handout.cells)
    assert "labels (4 points)" in text and "why? (not graded)" in text and text.count(example) == 2
    first, *_, last = outline_of(toy, TOY).parts
    assert (first.title, last.title) == ("Exercise 1 · shares of the labels", "Question 1 · why?")
    assert last.question == "Why does the larger class win?" + example
