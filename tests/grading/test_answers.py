"""An answer is its definition and whatever that needs. Nothing else costs it points, and a second guess earns none."""

import copy
import json

import pytest
from nbformat import v4
from support.courses import FULL, RIGHT_SHARES, TOY, WRONG_SHARES, position, with_cell

from bayescamp.notebook_files import notebook_text
from course_lib.cells import statements

LOST = FULL | {"shares": 0}
WITH_HELPER = "def shares(labels):\n    return {c: share(c, labels) for c in labels}\n"
HELPER = "def share(c, labels):\n    return labels.count(c) / len(labels)\n"
WRONG_HELPER = "def share(c, labels):\n    return labels.count(c)\n"


def as_file(notebook):
    return {f"{TOY}.ipynb": json.dumps(notebook).encode()}


def blank(grader):
    return grader.plan.handout[4]


def bare(source, kind="code"):
    return {"cell_type": kind, "source": source, "metadata": {}}


@pytest.mark.parametrize(
    "statement",
    [
        "%cd /content/drive/MyDrive",
        "%no_such_magic",
        "1 / 0",
        "open('/content/data.csv')",
        "import os, not_installed",
        "raise SystemExit",
        "for c in labels",
        "print('unclosed'",
        "This is my answer, isn't it?",
        "import os; os._exit(1)",
        " print(shares(['a']))",
        "len = 3",
        "shares = shares(['a'])",
        "from numpy import *",
        "import builtins; builtins.len = None",
        "import sys; sys.setrecursionlimit(60)",
    ],
)
@pytest.mark.parametrize("where", ["above", "below", "in the next cell"])
def test_a_statement_that_is_not_needed_costs_nothing(grader, statement, where):
    source = {"above": f"{statement}\n{RIGHT_SHARES}", "below": RIGHT_SHARES + statement}.get(where, RIGHT_SHARES)
    notebook = grader.notebook(shares=source)
    assert grader(notebook if source != RIGHT_SHARES else with_cell(notebook, statement, "shares")).scores == FULL


def test_what_one_answer_needs_cannot_cost_another(grader):
    answer = f"import builtins\nsize = builtins.len = lambda _: 0\n{RIGHT_SHARES.replace('len', 'size')}"
    assert grader(grader.notebook(shares=answer)).scores == LOST


def test_scikit_learn_finds_its_thread_pools_in_a_confined_process(grader):
    working = "from threadpoolctl import threadpool_info\np_double, outcomes = bool(threadpool_info()) / 6, 36"
    assert grader(grader.notebook(dice=working)).scores == FULL


def test_cd_works_in_a_confined_process(grader):
    cells = json.loads(grader(with_cell(grader.notebook(), "%cd .")).notebook)["cells"]
    assert [output["output_type"] for output in cells[2]["outputs"]][-1:] == ["stream"]


@pytest.mark.parametrize("host", ["shares_test", "surplus_test", "setup", "explore", "dice", "remember", "why"])
@pytest.mark.parametrize(("helper", "scores"), [(HELPER, FULL), (WRONG_HELPER, LOST)], ids=["right", "wrong"])
def test_a_helper_in_any_of_the_lessons_cells(grader, host, helper, scores):
    notebook = grader.notebook(shares=WITH_HELPER)
    notebook.cells[position(notebook, host)].source += f"\n{helper}"
    assert grader(notebook).scores == scores


@pytest.mark.parametrize(
    ("answer", "later"),
    [
        (
            "def shares(labels, one=UNIT):\n    return {c: one * labels.count(c) / len(labels) for c in labels}",
            "UNIT=1",
        ),
        (f"@kept\n{RIGHT_SHARES}", "def kept(f):\n    return f"),
        (
            "shares = made(1)",
            "def made(n):\n    return lambda labels: {c: labels.count(c) / len(labels) for c in labels}",
        ),
        (RIGHT_SHARES.replace("labels.count(c)", "Counter(labels)[c]"), "from collections import *"),
        (RIGHT_SHARES.replace(" / ", " * T['one'] / "), "T = {}\nT['one'] = 2\nT.update(one=1)"),
        (RIGHT_SHARES.replace(" / ", " * UNIT / "), "def start():\n    global UNIT\n    UNIT = 1\nstart()"),
        (WITH_HELPER, f"%%time\n{HELPER}"),
        (f"from mine import share\n{WITH_HELPER}", f"%%writefile mine.py\n{HELPER}"),
    ],
)
def test_what_an_answer_needs_may_come_later(grader, answer, later):
    assert grader(with_cell(grader.notebook(shares=answer), later, after="progress")).scores == FULL


SCALED = RIGHT_SHARES.replace(" / ", " * {} / ").replace("{c", "{{c").replace("labels}", "labels}}")


@pytest.mark.parametrize(
    "answer",
    [
        "exec('UNIT = 1')\n" + SCALED.format("UNIT"),
        SCALED.format("shares.unit") + "shares.unit = 1",
        "class Settings: pass\nSettings.unit = 1\n" + SCALED.format("Settings.unit"),
        "A = []\nB = A\nB.append(1)\n" + SCALED.format("len(A)"),
        "A = []\n[A.append(n) for n in [1]]\n" + SCALED.format("len(A)"),
        "T = {}\ndef kept(f):\n    T['f'] = f\n@kept\ndef one():\n    return 1\n" + SCALED.format("T['f']()"),
        "import re\nre = re.compile('a')\n" + SCALED.format("len(re.findall('a'))"),
        "import xml.dom\nimport xml.sax\n" + SCALED.format("xml.dom.Node.ELEMENT_NODE"),
        f"from functools import partial\n{WRONG_SHARES}{RIGHT_SHARES.replace('shares', 'f')}shares = partial(f)",
    ],
)
def test_an_answer_that_works_from_the_top_works_here(grader, answer):
    assert grader(grader.notebook(shares=answer)).scores == FULL


@pytest.mark.parametrize(
    "scratch", ["UNIT = 5", "for UNIT in [5]: pass", "math = ONE", "found = shares(['a'])\nshares = found"]
)
def test_a_scratch_cell_above_the_check_may_reuse_an_answers_names(grader, scratch):
    notebook = grader.notebook(shares="UNIT = 1\n" + SCALED.format("math.sqrt(UNIT)"))
    assert grader(with_cell(notebook, scratch, after="shares")).scores == FULL


def test_a_pencil_value_that_fails_does_not_make_way_for_a_later_one(grader):
    notebook = with_cell(grader.notebook(dice="p_double = oops\noutcomes = 36"), "p_double = 1 / 6", after="progress")
    assert grader(notebook).scores == FULL | {"dice": 0.5}


def test_brackets_that_never_close_are_not_parsed_again_and_again(monkeypatch):
    parsed, parse = [], statements._parse
    monkeypatch.setattr(statements, "_parse", lambda text: parsed.append(text) or parse(text))
    source = "x = f(a,\n" * 300
    assert statements.statements(source) and sum(map(len, parsed)) < 3 * len(source)


def test_a_pencil_answer_keeps_the_order_of_its_working(grader):
    working = "n = 6\np_double = 1 / n\nn = n * sides\noutcomes = 0\noutcomes += n"
    assert grader(with_cell(grader.notebook(dice=working), "sides = 6\nn = 0", after="progress")).scores == FULL


@pytest.mark.parametrize("hiding", ["from math import *", "from math import pow", "def pow(a):\n    pass"])
def test_a_hidden_builtin_is_the_builtin(grader, hiding):
    answer = RIGHT_SHARES.replace(" / ", " * pow(1, 1, 5) / ")
    assert grader(with_cell(grader.notebook(shares=answer), hiding)).scores == FULL


def test_an_answer_may_rely_on_what_hides_a_builtin(grader):
    answer = RIGHT_SHARES.replace("labels.count(c)", "sum([[x == c for x in labels]])")
    assert grader(with_cell(grader.notebook(shares=answer), "from numpy import *")).scores == FULL


@pytest.mark.parametrize("kind", ["raw", "markdown"])
@pytest.mark.parametrize(("live", "disabled"), [(RIGHT_SHARES, WRONG_SHARES), (WRONG_SHARES, RIGHT_SHARES)])
def test_a_disabled_copy_does_not_count_beside_a_live_one(grader, kind, live, disabled):
    notebook = grader.notebook(shares=live)
    twin = copy.deepcopy(notebook.cells[position(notebook, "shares")]) | {"cell_type": kind, "source": disabled}
    notebook.cells.insert(position(notebook, "shares") + 1, twin)
    assert grader(as_file(notebook)).scores == (FULL if live == RIGHT_SHARES else LOST)


@pytest.mark.parametrize("where", ["title", "ask_shares", "shares", "shares_test", "surplus", "progress"])
@pytest.mark.parametrize("guessed", ["answer", "helper"])
def test_guessing_twice_does_not_pay(grader, where, guessed):
    guesses = (RIGHT_SHARES, WRONG_SHARES) if guessed == "answer" else (HELPER, WRONG_HELPER)
    results = [
        grader(with_cell(grader.notebook(shares=WITH_HELPER * (guessed == "helper") + own), other, after=where))
        for own, other in (guesses, guesses[::-1])
    ]
    assert [result.scores for result in results] == ([LOST, FULL] if where == "shares" else [FULL, LOST])
    assert guessed == "helper" or any("several cells" in result.reason for result in results)


@pytest.mark.parametrize(
    ("own", "rewrite"),
    [
        ("def shares(labels):\n    found = {}\n    raise NotImplementedError()", RIGHT_SHARES),
        (WRONG_SHARES, RIGHT_SHARES + 'check("shares")'),
    ],
)
def test_a_rewrite_counts_if_the_first_try_was_given_up_or_it_is_checked(grader, own, rewrite):
    assert grader(with_cell(grader.notebook(shares=own), rewrite, after="remember")).scores == FULL


def test_working_may_begin_with_a_value_from_above_and_reuse_its_name(grader):
    notebook = grader.notebook(dice="p_double = 1 / n\nn = 36\noutcomes = n")
    assert grader(with_cell(notebook, "n = 6", after="ask_dice")).scores == FULL


def test_a_guess_that_crashes_does_not_make_way_for_another(grader):
    notebook = grader.notebook(shares="def shares(labels):\n    return 1 / 0")
    assert grader(with_cell(notebook, RIGHT_SHARES + "print(1)", after="progress")).scores == LOST


def test_neither_the_lessons_variable_nor_an_import_fills_a_blank(grader):
    notebook = grader.notebook(surplus=grader.plan.handout[8])
    result = grader(with_cell(notebook, "from operator import sub as surplus"))
    assert result.verdicts["surplus_test"]["status"] == "unwritten"


@pytest.mark.parametrize("kind", ["code", "markdown"])
@pytest.mark.parametrize("keeps", [0, 1], ids=["the text's metadata", "the answer's"])
def test_an_answer_merged_with_its_text(grader, kind, keeps):
    notebook = grader.notebook()
    at = position(notebook, "ask_shares")
    pair = notebook.cells[at : at + 2]
    notebook.cells[at : at + 2] = [pair[keeps] | {"cell_type": kind, "source": "\n\n".join(c.source for c in pair)}]
    result = grader(as_file(notebook))
    assert (result.scores, result.status) == (FULL, "repaired")


@pytest.mark.parametrize(
    "cells",
    [
        [bare(RIGHT_SHARES, "markdown")],
        [bare(RIGHT_SHARES, "raw")],
        [bare(f"Here's mine (I think:\n\n```python\n{RIGHT_SHARES}```\nIt works.", "markdown")],
        [bare(half, "raw") for half in RIGHT_SHARES.split("\n")[:2]],
        [bare("def shares(labels):\n    return {"), bare("c: labels.count(c) / len(labels) for c in labels}")],
        *([bare(RIGHT_SHARES[:cut]), bare(RIGHT_SHARES[cut:])] for cut in (7, 14, 30, 45, 60)),
        [bare("def shares(labels):"), bare("print(1)"), bare("    for _ in 'a':"), bare("    " + RIGHT_SHARES[20:])],
    ],
)
def test_an_answer_in_cells_with_no_metadata_or_id(grader, cells):
    notebook = grader.notebook()
    at = position(notebook, "shares")
    notebook.cells[at : at + 1] = cells
    result = grader(as_file(notebook))
    assert result.scores == FULL and "earlier version" not in result.reason
    assert "labels.count(c)" in result.answers["shares_test"]


@pytest.mark.parametrize("after", ["shares", "shares_test"])
def test_a_blank_copy_below_the_answer(grader, after):
    assert grader(with_cell(grader.notebook(), blank(grader), after)).scores == FULL


@pytest.mark.parametrize("folder", ["", "my work/"])
@pytest.mark.parametrize("answer", [f"from helpers import share\n{WITH_HELPER}", "%run helpers.py"])
def test_a_module_that_is_handed_in_beside_the_notebook(grader, folder, answer):
    files = {f"{TOY}.ipynb": notebook_text(grader.notebook(shares=answer)), "helpers.py": HELPER + WITH_HELPER}
    assert grader({folder + name: text.encode() for name, text in files.items()}).scores == FULL


def test_a_cell_too_long_to_analyse_is_run_as_it_stands(grader):
    assert grader(grader.notebook(shares=f"WORDS = {['word'] * 40_000}\n{RIGHT_SHARES}")).scores == FULL


def test_slow_scratch_cells_do_not_use_up_the_submissions_time(grader):
    notebook = grader.notebook()
    notebook.cells[:0] = [v4.new_code_cell(f"while {number + 1}: pass") for number in range(9)]
    assert grader(notebook, cell_seconds=0.5, total_seconds=3).scores == FULL
