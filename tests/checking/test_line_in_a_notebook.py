"""The card's `Line` row and its steps, in a real kernel."""

import re

import pytest
from bs4 import BeautifulSoup

OFF_BY_ONE = """\
def shares(labels):
    counts = {}
    for label in labels:
        counts[label] = counts.get(label, 1) + 1
    return {c: n / len(labels) for c, n in counts.items()}"""
CHECK = 'check("shares")'


def words(html):
    return " ".join(BeautifulSoup(html, "html.parser").get_text(" ").split())


@pytest.mark.parametrize(
    ("above", "number"),
    [
        ("", 4),
        ("\n\n", 6),
        ("%%time\n", 5),
        ("\n%%capture\n\n", 7),
        ("# a note\n%pwd\nimport math\n", 7),
        ("\nfiles = !echo\nif 1:\n    %pwd\n", 8),
    ],
)
def test_the_line_has_the_number_that_the_cell_shows(cells, above, number):
    shown = cells("def shares(labels): return 0", above + OFF_BY_ONE, CHECK)
    row = f"Line: {number} counts[label] = counts.get(label, 1) + 1"
    assert row in " ".join(shown.text.split()) and row in words(shown.html)
    assert "get(label, 0)" not in shown.text + shown.html


def test_a_later_cell_that_did_not_run_is_not_taken_for_the_answer(cells):
    assert "Line: 4 " in cells(OFF_BY_ONE, "1 / 0\n\n" + OFF_BY_ONE.replace("1) + 1", "0) + 2"), CHECK).text


def test_a_helper_in_another_cell_is_named(cells):
    helper = "import math\ndef portion(part, whole):\n    return part // whole"
    shown = cells(
        helper, "def shares(labels):\n    return {c: portion(labels.count(c), len(labels)) for c in labels}", CHECK
    )
    assert re.search(r"Line: 3 +return part // whole +# in your portion, which is in another cell", shown.text)


def test_the_steps_follow_the_call_that_is_shown(cells):
    fold = BeautifulSoup(cells(OFF_BY_ONE, CHECK).html, "html.parser").details
    rows = [words(str(row)) for row in fold.div.children][1:]
    update = "4 counts[label] = counts.get(label, 1) + 1 counts = "
    assert rows == [
        "1 def shares(labels): labels = ['a', 'a', 'b']",
        "2 counts = {} counts = {}",
        "3 for label in labels: label = 'a'",
        update + "{'a': 2}",
        "3 for label in labels: label = 'a'",
        update + "{'a': 3}",
        "3 for label in labels: label = 'b'",
        update + "{'a': 3, 'b': 2}",
        "3 for label in labels: no more items",
        "5 return {c: n / len(labels) for c, n in counts.items()} returns {'a': 1.0, 'b': 0.66666667}",
    ]


def test_the_steps_go_into_a_helper_and_say_where_a_return_is_missing(cells):
    helper = "def count(c, labels):\n    'A docstring.'\n    n = labels.count(c)\n"
    fold = BeautifulSoup(
        cells(helper + "def shares(labels):\n    return count('a', labels)", CHECK).html, "html.parser"
    )
    assert [words(str(row)) for row in fold.details.div.children][2:] == [
        "5 return count('a', labels) returns None",
        "1 def count(c, labels): c = 'a' labels = ['a', 'a', 'b']",
        "3 n = labels.count(c) n = 2 the function ends without a return returns None",
    ]


def test_the_steps_of_a_generator_and_of_a_statement_on_one_line(cells):
    answer = "def shares(labels):\n    for c in labels[:2]:\n        yield c\n    if not labels: return"
    fold = BeautifulSoup(cells(answer, CHECK).html, "html.parser").details
    assert [words(str(row)) for row in fold.div.children][2:] == [
        *["2 for c in labels[:2]: c = 'a'", "3 yield c yields 'a'"] * 2,
        "2 for c in labels[:2]: no more items",
        "4 if not labels: return",
    ]


def test_a_copy_that_gives_another_result_says_nothing(cells):
    answer = "START = 1\n" + OFF_BY_ONE.replace("label, 1)", "label, START)")
    shown = cells(answer, "START = 5", CHECK)
    assert "Received" in shown.text and "Line" not in shown.text and "<details" not in shown.html


def test_the_search_prints_nothing(cells):
    answer = OFF_BY_ONE.replace("    counts = {}", "    pd.Series(labels).info()\n    counts = {}")
    assert cells("import pandas as pd", answer, CHECK).outputs == 2  # the card, and the line under it


def test_a_long_loop_is_cut_short_and_code_stays_text(cells):
    answer = """def shares(labels):
        n = 0
        while n < 500:
            n += 1
        tag = '<script>$x$</script>'
        return n / 0"""
    html = cells(answer, CHECK).html
    page = BeautifulSoup(html, "html.parser")
    assert not page.find("script") and "'<script>$x$</script>'" in page.get_text()
    assert len(list(page.details.div.children)) < 20
    assert re.search(r"n = 4 … \d+ more steps … .*n = 500 .*false .*raises ZeroDivisionError$", words(html))


STATE = """\
drawn = random.getstate(), np.random.get_state()[1].sum(), np.random.get_state()[2], rng.bit_generator.state
repr((drawn, seen, table, weights, box.n, sorted(os.listdir()), log.read_text()))"""
SETUP = """\
import os, random, numpy as np, pandas as pd
from pathlib import Path
class Box: n = 0
random.seed(1); np.random.seed(1); rng = np.random.default_rng(1)
seen, table, box, log = [], {"k": [0]}, Box(), Path("log.txt")
weights, draw, note = np.zeros(3), rng.random, seen.append
log.write_text("")"""


@pytest.mark.parametrize(
    ("effect", "is_searched"),
    [
        ("seen.append(len(labels))", True),
        ("table['k'].append(1)", True),
        ("random.random(), np.random.rand(), rng.random()", True),
        ("weights[0] += 1", True),
        ("draw(), note(1)", False),
        ("box.n += 1", False),
        ("open('log.txt', 'a').write('x')", False),
        ("log.write_text(log.read_text() + 'x')", False),
        ("np.savetxt(f'{len(os.listdir())}.csv', [1])", False),
        ("pd.Series(labels).to_csv('log.txt', mode='a')", False),
        ("import subprocess; subprocess.run('echo x >> log.txt', shell=True)", False),
        ("!echo x >> log.txt", False),
    ],
)
def test_a_check_leaves_everything_as_the_answers_own_calls_do(cells, effect, is_searched):
    answer = OFF_BY_ONE.replace("    counts = {}", f"    {effect}\n    counts = {{}}")
    tidy = "for name in Path().glob('*.csv'): name.unlink()"
    shown = cells(SETUP, tidy, answer, CHECK)
    after_check = cells(STATE).text
    cells(SETUP, tidy, answer, 'needs("shares")')  # the same calls, and no search
    assert cells(STATE).text == after_check and len(after_check) > 1000
    assert ("Line: 5" in shown.text) == is_searched and "Received" in shown.text


def test_a_variable_too_large_to_copy_is_only_ever_edited_away(cells):
    answer = "def shares(labels):\n    return {c: labels.count(c) / len(corpus) for c in labels}"
    shown = cells("corpus = [str(n) for n in range(10**6)]", answer, CHECK)
    assert "Line: 2" in shown.text and "<details" not in shown.html
