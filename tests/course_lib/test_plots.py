import base64
import io
import subprocess
import sys

import numpy as np
import pytest
from matplotlib.colors import to_hex
from matplotlib.text import Text
from PIL import Image

from course_lib.plots import bars, curves, histogram
from course_lib.plots._base import NEGATIVE, POSITIVE

WORDS = {"title": "A finding", "xlabel": "Across", "ylabel": "Up", "alt": "What it shows."}
CHARTS = {
    "bars": lambda name, **words: bars([name, "b"], {name: [1, -2], "other": [2, 3]}, **words),
    "curves": lambda name, **words: curves(
        [0.01, 1, 100], {name: [1, 3, 2]}, log_x=True, mark=(1, 3, name), reference=(2, name), **words
    ),
    "histogram": lambda name, **words: histogram({name: [1, 2, 2], "other": [2, 3]}, marks={name: 2}, **words),
}


def pixels(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB"), dtype=int)


@pytest.mark.parametrize("chart", CHARTS.values(), ids=CHARTS)
def test_a_picture_is_a_small_faithful_png_with_alt_text(chart):
    picture = chart("one", **WORDS)
    data, metadata = picture._repr_mimebundle_()
    png, full = base64.b64decode(data["image/png"]), io.BytesIO()
    picture.figure.savefig(full, format="png")
    assert data["text/plain"] == metadata["image/png"]["alt"] == WORDS["alt"]
    assert len(png) < 40_000
    assert pixels(png)[0, 0].tolist() == [255, 255, 255]
    assert np.abs(pixels(png) - pixels(full.getvalue())).mean() < 0.5


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("chart", CHARTS.values(), ids=CHARTS)
def test_any_text_is_drawn_as_typed(chart, tmp_path):
    awkward = r"_$\oops{$ 好"
    picture = chart(awkward, **dict.fromkeys(WORDS, awkward))
    picture.save(tmp_path / "chart.png")
    assert (tmp_path / "chart.png").read_bytes().startswith(b"\x89PNG")
    assert picture.figure.axes[0].get_legend().get_texts()[0].get_text() == awkward
    assert not any("mathdefault" in text.get_text() for text in picture.figure.findobj(Text))


def test_a_long_title_wraps_inside_the_picture():
    figure = curves([1, 2], [1, 2], **{**WORDS, "title": "Common words swamp the Rotten Tomatoes model " * 4}).figure
    figure.draw_without_rendering()
    assert figure.texts[0].get_window_extent().x1 < figure.bbox.x1


def test_bars_run_from_the_top_and_are_coloured_by_sign():
    axes = bars(["warm", "dull"], [0.5, -0.25], fmt=".0%", **WORDS).figure.axes[0]
    assert [(bar.get_width(), to_hex(bar.get_facecolor()).upper()) for bar in axes.patches] == [
        (0.5, POSITIVE),
        (-0.25, NEGATIVE),
    ]
    assert axes.yaxis_inverted()
    assert [text.get_text() for text in axes.texts] == ["50%", "−25%"]


def test_curves_draw_the_data_and_the_band_in_the_colour_of_the_class():
    band = {"negative": [0, 1]}, {"negative": [2, 5]}
    axes = curves([1, 2], {"negative": [1, 3], "positive": [4, 4]}, band=band, **WORDS).figure.axes[0]
    assert axes.lines[0].get_xydata().tolist() == [[1, 1], [2, 3]]
    assert [line.get_color() for line in axes.lines] == [NEGATIVE, POSITIVE]
    assert set(map(tuple, axes.collections[0].get_paths()[0].vertices)) == {(1, 0), (2, 1), (1, 2), (2, 5)}


@pytest.mark.parametrize("values", [[0, 0], [0.1 + 0.2, 0.3, 0.4], np.random.default_rng(0).normal(size=500)])
def test_a_histogram_counts_every_value(values):
    assert sum(bar.get_height() for bar in histogram(values, **WORDS).figure.axes[0].patches) == len(values)


def test_evenly_spaced_values_make_no_comb():
    assert {bar.get_height() for bar in histogram(np.arange(44) / 77, **WORDS).figure.axes[0].patches} == {1}


def test_drawing_leaves_pyplot_and_the_settings_alone():
    code = (
        "import sys, matplotlib; before = dict(dict.items(matplotlib.rcParams))\n"
        "from course_lib.plots import bars\n"
        "bars(['a'], [1], title='t', xlabel='x', alt='a')._repr_mimebundle_()\n"
        "print('matplotlib.pyplot' in sys.modules, before == dict(dict.items(matplotlib.rcParams)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["False", "True"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bars(["a"], [1, 2], **WORDS), "should have 1, not 2"),
        (lambda: bars(["a"], ["many"], **WORDS), "list of numbers"),
        (lambda: bars(["a"], [1], **{**WORDS, "alt": ""}), "needs alt text"),
        (lambda: curves([0, 1], [1, 2], log_x=True, **WORDS), "cannot show x = 0"),
        (lambda: curves([1], {"a": [1]}, band=([0], [2]), **WORDS), "same names"),
        (lambda: histogram({"a": [1, np.nan]}, **WORDS), "'a': remove the NaN"),
        (lambda: histogram([], **WORDS), "at least one number"),
        (lambda: histogram({}, **WORDS), "at least one series"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(ValueError, match=message):
        call()
