import csv
import datetime
import io
import json
import random
import subprocess
import sys
import zipfile

import openpyxl
import pytest

from course_lib._tables import TableError, limits, read_grid
from course_lib.datasets import read_table

ROWS = [("Café, warm; fun", "good"), ("NA", "007"), ('She said "no"\nand left', "1"), ("a dull plot", "good")]
HEADER = ("text", "label")


def written(rows=(HEADER, *ROWS), **dialect):
    out = io.StringIO()
    csv.writer(out, **{"lineterminator": "\r\n", **dialect}).writerows(rows)
    return out.getvalue()


def workbook(*sheets, formats=None):
    book = openpyxl.Workbook()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet(f"Part {number}")
        for row in rows:
            sheet.append(row)
        for cell, number_format in (formats or {}).items():
            sheet[cell].number_format = number_format
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def archive(name, content):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr(name, content)
    return out.getvalue()


@pytest.fixture
def save(tmp_path):
    def save(content):
        path = tmp_path / "mine.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def read(save):
    def read(content, **options):
        data = read_table(save(content), **options)
        return list(zip(data.texts, data.labels))

    return read


SAME = {
    **{name: written().encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252")},
    "semicolons": written(delimiter=";"),
    "tabs": written(delimiter="\t"),
    "sep line": "sep=|\r\n" + written(delimiter="|"),
    "all quoted": written(quoting=csv.QUOTE_ALL),
    "space after separator": written(quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "old Mac": written().replace("\r\n", "\n").replace("\n", "\r"),
    "no last line end": written().rstrip(),
    "titles": "Reviews, spring\r\nExported;today\r\n\r\n" + written(delimiter=";"),
    "header case": written([(" Review ", "LABEL\xa0"), *ROWS]),
    "empty rows and columns": written([("", a, "", b, "") for a, b in [("", ""), HEADER, *ROWS, (" ", "")]]),
    "more columns": written([("", "label", "text", "topic"), *[(n, b, a, "x") for n, (a, b) in enumerate(ROWS)]]),
    "separate accents": written().replace("é", "e\u0301"),
    "no-break spaces": written().replace(" ", "\xa0"),
    "sheet of notes": workbook([("Read me",), ("Labels are invented",)], [HEADER, *ROWS]),
    "joined files": written([HEADER, *ROWS[:2], HEADER, *ROWS[2:]]),
    "no header": written(ROWS),
    "no header, label first": written([row[::-1] for row in ROWS], delimiter="\t"),
    "jsonl": "\n\n".join(json.dumps({"Label": b, "text": a, "meta": [{}]}) for a, b in ROWS),
    "xlsx": workbook([("Reviews",), (), (None, *HEADER), *[(None, *row) for row in ROWS]]),
}


@pytest.mark.parametrize("form", SAME)
def test_how_a_table_is_saved_changes_nothing(read, form):
    assert read(SAME[form]) == ROWS


def test_columns_by_name_or_position(read):
    content = written([("Spring survey",), ("id", "Answer", "Mood"), *[(n, *row) for n, row in enumerate(ROWS)]])
    assert read(content, text="answer", label=" MOOD") == ROWS
    assert read(content, text=1, label=2, header=True) == ROWS
    assert read("a,x\nb,y\n", text=0, label=1, header=False) == [("a", "x"), ("b", "y")]


@pytest.mark.parametrize(
    "texts",
    [['"Great film', "dull", 'he said"'], ['"Great" film', '"so so"', 'a 12" single'], ['"never closed', "b", "c"]],
)
@pytest.mark.parametrize("step", [1, -1])
def test_stray_quotes_in_a_tsv_are_text(read, texts, step):
    rows = [(text, "x") for text in texts]
    assert read("".join("\t".join(row[::step]) + "\n" for row in [HEADER, *rows])) == rows


def test_numbers_are_read_as_they_are_shown(read):
    values = [7, 1.0, 2.5, True, datetime.date(2024, 3, 1)]
    content = workbook([HEADER, *[("NA", value) for value in values]], formats={"B2": "000"})
    assert [label for _, label in read(content)] == ["007", "1", "2.5", "TRUE", "2024-03-01"]
    assert read('{"text": "a", "label": 1.0}\n{"text": "b", "label": 0}') == [("a", "1"), ("b", "0")]


def test_options_settle_what_the_file_leaves_open(read):
    assert read(workbook([HEADER, ("a", "x")], [HEADER, ("b", "y")]), sheet="part 1") == [("b", "y")]
    assert read("text,label\nскучно,x".encode("cp1251"), encoding="cp1251") == [("скучно", "x")]
    assert read("text|label\na,b|x", separator="|") == [("a,b", "x")]
    with pytest.warns(UserWarning, match="line 3 has no label. Left out 1 of 2 rows"):
        assert read("text,label\na,x\nb,\n", skip_incomplete=True) == [("a", "x")]


REFUSED = {
    "line 4 has no label.*skip_incomplete": 'text,label\n"a\nb",x\nc\n',
    "line 1 has no label": "lost its label\nso good,x\nso bad,x\nso so,x\n",
    "line 2 has no label": '{"text": "a", "label": "x"}\n{"text": "b", "label": null}',
    "row 3 has no text": workbook([HEADER, ("a", "x"), (None, "y")]),
    "line 3 has 3 cells": "text,label\na,x\nwarm, fun,x\n",
    "line 4 has 3 cells": "text,label\na,x\nb,x\nwarm, fun,\n",
    "line 3 seems to have no label": "text,label\na,x\nwarm, fun\nb,x\n",
    "line 1 .* names or data": "the plot was dull,review\nbuy it now,advert\n",
    "line 3 has 4 cells": "text,label,note\na,x,\nwarm, fun,x,\n",
    "line 3 has 2 cells": "text,label,marker\na,x,m1\nb,m1\n",
    "line 2: a cell opens with a quote": 'text,label\n"a,x\nb,y\n',
    "line 3 has the label 'Spam'": "text,label\na,spam\nb,Spam\n",
    "line 3 has the label '1.0'": "text,label\na,1\nb,1.0\n",
    "the label is the error #N/A": workbook([HEADER, ("a", "#N/A")]),
    "the label is a formula": workbook([HEADER, ("a", "=1+1")]),
    "line 2: the label is the error #DIV/0!": "text,label\na,#DIV/0!\n",
    "line 4 .* row of totals": "text,label\na,1\nb,2\nTotal,3\n",
    "the label is a list": '{"text": "a", "label": ["x", "y"]}',
    "line 2 is not valid JSON": '{"text": "a", "label": "x"}\n{"text": "b',
    "several columns.*label=1 for 'topic'": "text,topic,sentiment\na,b,c\n",
    "which column.*holds the label": "id,text\n1,so good\n2,so bad\n",
    "could be column names or data": "Answer,Mood\nso good,x\nso bad,x\n",
    "commas or by semicolons.*separator=": "a,b;x\nc,d;x\n",
    "several sheets.*sheet='Part 0'": workbook([HEADER], [HEADER]),
    "not a text file in UTF-8.*encoding=": "text,label\nочень скучно,x".encode("cp1251"),
    "Windows-1252. Save the table as CSV UTF-8": "text,label\nскучно,x\n".encode() + "é,x\n".encode("cp1252"),
    "only one column": "text\nwarm\n",
    "no rows under them": "text,label\n",
    "is empty": b"",
    "mine.csv is empty": workbook([]),
    r"\.xls\)": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
    "a PDF": b"%PDF-1.7",
    "not a text file": bytes(range(256)),
    "not JSON Lines": '[{"text": "a"}]',
    "code fence": "```csv\ntext,label\na,x\n```",
    "zip archive": archive("mine.csv", "text,label"),
    "damaged": workbook([HEADER])[:900],
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_doubtful_file_is_refused_with_its_cause(read, message):
    with pytest.raises(TableError, match=message):
        read(REFUSED[message])


@pytest.mark.parametrize(
    "options, message",
    [
        (dict(label="mood"), "no column called 'mood'.*'text', 'label'"),
        (dict(label=2), "from 0 to 1"),
        (dict(text=-1), "position from 0"),
        (dict(text="label"), "both text and label"),
        (dict(text="text", header=False), "no names"),
        (dict(header=0), "True or False"),
        (dict(encoding="plain"), "no encoding called"),
        (dict(separator="tab"), "one character"),
    ],
)
def test_wrong_arguments(read, options, message):
    with pytest.raises(ValueError, match=message):
        read(written(), **options)


def test_a_path_must_be_a_file(tmp_path):
    with pytest.raises(TableError, match="is a folder"):
        read_table(tmp_path)
    with pytest.raises(TableError, match="no file at"):
        read_table(tmp_path / "absent.csv")


@pytest.mark.parametrize(
    "limit, content, message",
    [
        ("MAX_BYTES", "a,b\n" * 300, "holds more than the limit of 0.001 MB"),
        ("MAX_BYTES", archive("xl/workbook.xml", " " * 2000), "unzips to more than"),
        ("MAX_CELLS", "a,b\n" * 501, "1,000 cells"),
        ("MAX_ROWS", "\n" * 1001, "1,000 rows"),
    ],
    ids=["file", "unzipped", "cells", "rows"],
)
def test_limits(read, monkeypatch, limit, content, message):
    monkeypatch.setattr(limits, limit, 1000)
    with pytest.raises(TableError, match=message):
        read(content)


def test_the_grid_keeps_cells_and_line_numbers(save):
    grid = read_grid(save('sep=;\nAutumn\n\n Student_ID ;Mark\n007;" 1,5\r\n"\n;\nNA;\n'))
    assert [row.line for row in grid.rows] == [2, 3, 4, 5, 7, 8]
    table = grid.table(["student id", "MARK"])
    assert table == grid.find_table(lambda cells: "mark" in cells)
    assert [row.cells for row in table.rows] == [("007", " 1,5\r\n"), ("NA", "")]
    assert (table.column("mark"), table.columns("grade")) == (1, [])


@pytest.mark.parametrize("separator", ",;\t")
def test_the_grid_holds_what_the_csv_module_wrote(save, separator):
    draw = random.Random(0)
    letters = 'ab é,;"\n\r\u2028'
    for _ in range(50):
        rows = [HEADER, *[tuple("".join(draw.choices(letters, k=draw.randrange(6))) for _ in HEADER) for _ in range(5)]]
        assert [row.cells for row in read_grid(save(written(rows, delimiter=separator))).rows] == rows


def test_a_long_text_is_read_whole(read):
    assert read(written([HEADER, ("a, b" * 300_000, "x")])) == [("a, b" * 300_000, "x")]


@pytest.mark.parametrize("heading", ["Feedback,Stars", "What they said,Out of five", "Details,Values\nFeedback,Stars"])
@pytest.mark.parametrize("options", [{}, dict(text=0, label=1)])
def test_a_heading_above_numbers_is_no_class(read, heading, options):
    rows = [("so good", "5"), ("so bad", "1"), ("very good", "5"), ("very bad", "1")]
    assert read(f"{heading}\n{written(rows)}", **options) == rows


def test_the_advice_on_a_doubtful_first_row_can_be_followed(read):
    content = "Answer,Mood\nso good,x\nso bad,x\n"
    with pytest.raises(TableError, match="If it names the columns, pass header=True"):
        read(content)
    assert read(content, header=True) == [("so good", "x"), ("so bad", "x")]
    with pytest.warns(UserWarning, match="line 1 .* is read as data. If these are column names, pass header=True"):
        read("Feedback,Stars\nso good,5\nso bad,1\n", text=0, label=1, header=False)


def test_a_rating_does_not_compete_with_a_usual_name(read):
    assert read("review,rating,sentiment\nso good,5,x\n") == [("so good", "x")]


def test_a_notebook_shows_the_message_without_a_traceback(tmp_path):
    code = "from course_lib.datasets import read_table; read_table('absent.csv')"
    command = [sys.executable, "-m", "IPython", "--ipython-dir", str(tmp_path), "-c", code]
    (line,) = subprocess.run(command, capture_output=True, text=True).stdout.strip().splitlines()
    assert "There is no file at" in line
