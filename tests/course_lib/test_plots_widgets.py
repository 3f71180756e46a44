import nbformat
import pytest
from nbclient import NotebookClient

from course_lib.plots import bars
from course_lib.plots.widgets import slider, text_box


def test_a_slider_draws_each_value_once():
    drawn = []

    def draw(value):
        drawn.append(value)
        return f"<b>{value:.1f}</b>"

    control, view = slider(draw, [0.1, 0.1 + 0.2, 1.0], "α", start=0.3).children
    assert (control.label, view.value) == ("0.3", "<b>0.3</b>")
    for index in (2, 1, 2):
        control.index = index
    assert view.value == "<b>1.0</b>"
    assert drawn == [0.1 + 0.2, 1.0]


def test_a_text_box_redraws_and_escapes_the_alt_text():
    box, view = text_box(lambda text: bars([text], [1], title=text, xlabel="x", alt=text), "fine", "Review").children
    assert view.value.startswith('<img alt="fine"')
    box.value = '"<b>'
    assert view.value.startswith('<img alt="&quot;&lt;b&gt;"')


def test_an_error_is_shown_on_one_line_and_then_cleared():
    def draw(text):
        if not text:
            raise ValueError("type\n<something>")
        return "drawn"

    box, view = text_box(draw, "", "Review").children
    assert "ValueError: type &lt;something&gt;" in view.value
    box.value = "a"
    assert view.value == "drawn"


def test_a_draw_that_returns_nothing_is_explained():
    assert "must return a Picture" in slider(lambda value: None, [1], "n").children[1].value


@pytest.mark.parametrize(("values", "message"), [([], "at least one"), ([1, 2], "choose from 1, 2")])
def test_a_slider_explains_bad_values(values, message):
    with pytest.raises(ValueError, match=message):
        slider(str, values, "n", start=3)


def test_in_a_kernel_a_picture_and_a_widget_give_one_output_each_and_moving_gives_none():
    sources = [
        "from course_lib.plots import bars\n"
        "from course_lib.plots.widgets import slider\n"
        "draw = lambda n: bars(['a'], [n], title='t', xlabel='x', alt='One bar.')\n"
        "draw(1)",
        "panel = slider(draw, [1, 2], 'n')\npanel",
        "panel.children[0].index = 1",
    ]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for source in sources])
    NotebookClient(notebook, timeout=120).execute()
    shown = [[output.data["text/plain"] for output in cell.outputs] for cell in notebook.cells]
    assert shown == [["One bar."], ["A slider for n: run the notebook to move it."], []]
    assert notebook.cells[0].outputs[0].metadata["image/png"]["alt"] == "One bar."
