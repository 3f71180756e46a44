"""DataFrames and Series reach an answer as they were made, and are compared by label."""

import json

import numpy as np
import pandas as pd
import pytest

from course_lib.checking.compare import Tolerance, difference
from course_lib.checking.plain import as_typed, decode_answer, decode_argument, encode_answer, encode_argument
from course_lib.checking.tables import BY_LABEL, IN_ORDER

FRAME = pd.DataFrame({"n": [3, 1, 2], "share": [0.5, np.nan, 1 / 3], "word": ["a", None, "$c"]}, index=list("xyz"))
DAYS = pd.to_datetime(["2024-01-01", None, "2024-03-01"])
TABLES = [
    FRAME,
    FRAME.head(0),
    FRAME[[]],
    FRAME.reset_index(drop=True).iloc[[2, 0]],
    FRAME.rename_axis(index="row", columns="what"),
    FRAME.set_axis(["n", "n", 7], axis=1).set_axis(["x", "x", "z"]),
    FRAME.set_index(["word", "n"]),
    FRAME.groupby("word").agg({"n": ["min", "max"]}),
    FRAME.assign(when=DAYS, zoned=DAYS.tz_localize("Europe/Paris"), gap=DAYS - DAYS[0], flag=[True, False, True]),
    FRAME.assign(kind=pd.Categorical(["lo", "hi", None], ["lo", "mid", "hi"], ordered=True), tokens=[["a"], [], ["b"]]),
    FRAME.astype({"n": "Int64", "share": "Float64", "word": "string"}),
    FRAME["share"],
    FRAME.assign(day=DAYS.fillna(DAYS[0]).date, bin=pd.cut(FRAME["n"], [0, 2, 9])),
    pd.Series([1, 2], index=pd.date_range("2024-01-01", periods=2)),
    pd.Series([1, 2], index=pd.period_range("2024-01", periods=2, freq="M")),
    pd.Series([], dtype=float),
]


def as_answer(value, order=BY_LABEL):
    return decode_answer(json.loads(json.dumps(encode_answer(value, order), allow_nan=False)))


def flaw(expected, received, order=BY_LABEL):
    found = difference(as_answer(expected, order), as_answer(received, order), Tolerance())
    return found and found.text


@pytest.mark.parametrize("table", TABLES)
def test_an_argument_arrives_as_it_was_made_and_equals_itself(table):
    sent = json.loads(json.dumps(encode_argument(table), allow_nan=False))
    arrived = decode_argument(sent)
    same = pd.testing.assert_frame_equal if table.ndim == 2 else pd.testing.assert_series_equal
    same(arrived, table)
    assert encode_argument(arrived) == sent
    assert flaw(table, arrived) is None and as_typed(as_answer(table))


@pytest.mark.parametrize("table", [FRAME, *TABLES[8:10], FRAME.set_index(["n", "share"]).head(1)])
def test_the_call_on_a_card_can_be_pasted(table):
    pd.testing.assert_frame_equal(eval(as_typed(table)), table, rtol=1e-7)


@pytest.mark.parametrize(
    ("received", "said"),
    [
        (FRAME.iloc[::-1, ::-1].astype({"n": float}), None),
        (FRAME.convert_dtypes(), None),
        (FRAME.reset_index(drop=True), "The result lacks the row with the label 'x'."),
        (FRAME.rename(columns={"n": "N"}), "The result lacks the column 'n'."),
        (FRAME.assign(more=1), "The result has a column 'more' too many."),
        (FRAME.set_axis(list("yxz")), "result.loc['x', 'n'] should be 3, not 1."),
        (FRAME.fillna({"share": 0}), "result.loc['y', 'share'] should be nan, not 0.0."),
        (pd.concat([FRAME, FRAME.head(1)]), "The result has a row with the label 'x' too many."),
        (FRAME["n"], "The result should be a DataFrame, not a Series."),
        (FRAME.to_numpy(), "The result should be a DataFrame, not a list or array."),
    ],
)
def test_frames_are_compared_by_label(received, said):
    assert flaw(FRAME, received) == said
    assert bool(flaw({"a": (1, FRAME)}, {"a": [1, received]})) == bool(said)


def test_a_series_may_be_a_dict_and_a_list_only_if_its_labels_are_positions():
    assert flaw(FRAME["n"], {"z": 2, "y": 1, "x": 3}) is None and flaw(FRAME["n"], [3, 1, 2])
    assert flaw(pd.Series([3, 1]), np.array([3, 1])) is None and flaw(pd.Series([3, 1]), [1, 3])
    assert flaw([3, 1], pd.Series([3, 1])) is None and flaw({"x": 3, "y": 1, "z": 2}, FRAME["n"]) is None
    assert flaw([3, 1, 2], FRAME["n"])


def test_order_counts_only_where_it_is_asked_for():
    assert flaw(FRAME, FRAME.iloc[:, ::-1], IN_ORDER) is None
    assert flaw(FRAME, FRAME.iloc[::-1], IN_ORDER) == "The result has the right rows, in the wrong order."
