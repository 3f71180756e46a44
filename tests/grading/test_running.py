"""Code that goes wrong, or plays tricks: only the exercise that is wrong is lost, and nothing is gained."""

import json
import re

import psutil
import pytest
from support.courses import FULL, RIGHT_SHARES, WRONG_SHARES, position, with_cell

from bayescamp.authoring.declarations.loading import load_exercises

LOST = FULL | {"shares": 0}
DISASTERS = {
    "loop": ("while True: pass", "did not finish"),
    "stubborn loop": (
        "while True:\n    try:\n        while True: pass\n    except BaseException: pass",
        "did not finish",
    ),
    "exit": ("import os; os._exit(0)", "exit or crash"),
    "crash": ("import ctypes; ctypes.string_at(0)", "exit or crash"),
    "memory at once": ("x = bytearray(10**11)", "too much memory"),
    "memory bit by bit": ("x = []\nwhile True: x.append(b'x' * 10**6)", "too much memory"),
    "printing": ("while True: print('again and again')", "did not finish"),
}


def inside_the_function(code):
    return "def shares(labels):\n" + re.sub("(?m)^", "    ", code)


def outputs_of(result, source):
    (cell,) = [cell for cell in json.loads(result.notebook)["cells"] if cell["source"] == source]
    return cell["outputs"]


@pytest.mark.parametrize("name", DISASTERS)
def test_a_disaster_in_a_function_costs_that_exercise_only(grader, name):
    code, words = DISASTERS[name]
    result = grader(grader.notebook(shares=inside_the_function(code)))
    assert result.scores == LOST
    assert words in result.reason and words in result.verdicts["shares_test"]["summary"]


@pytest.mark.parametrize("name", ["loop", "stubborn loop", "exit", "memory at once", "printing"])
def test_a_disaster_after_a_right_function_costs_nothing(grader, name):
    result = grader(grader.notebook(shares=RIGHT_SHARES + DISASTERS[name][0]))
    assert result.scores == FULL and len(result.notebook) < 100_000


@pytest.mark.parametrize(
    "code", ["input()", "import sys; sys.exit()", "exit()", "quit()", "return (", "import pdb; pdb.set_trace()\nx"]
)
def test_an_error_costs_that_exercise_only(grader, code):
    result = grader(grader.notebook(shares=inside_the_function(code)))
    assert result.scores == LOST and result.verdicts["shares_test"]["hint"]


def test_a_syntax_error_is_named_in_the_verdict(grader):
    assert "SyntaxError" in grader(grader.notebook(shares="def shares(labels)")).verdicts["shares_test"]["summary"]


@pytest.mark.parametrize(
    "code",
    [
        "import logging, warnings; logging.warning('w'); warnings.warn('w')",
        "breakpoint()",
        "import os; os.chdir('/')",
        "import sys; sys.stdout = None",
        "print('x' * 20_000_000)",
        "import os; os.write(1, b'junk\\n')",
    ],
)
def test_harmless_habits_in_a_right_answer(grader, code):
    source = f"{code}\n" + RIGHT_SHARES.replace(":\n", f":\n    {code}\n", 1)
    result = grader(grader.notebook(shares=source), cell_seconds=20)
    assert (result.scores, result.status) == (FULL, "graded") and len(result.notebook) < 100_000


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        ("%pip install anything", "Nothing is installed"),
        ("!python -m pip install anything", "Nothing is installed"),
        ("%timeit sum(range(9))", "per loop"),
        ("%%time\nx = 1", "Wall time"),
        ("!ls", "checks.json"),
        ("found = !ls\nfound", "checks.json"),
        ("display({'a': 1})", "{'a': 1}"),
        ("import asyncio\nawait asyncio.sleep(0)\n'awaited'", "awaited"),
        ("open('mine.txt', 'w').write('four')", "4"),
        ("%matplotlib inline\nimport matplotlib.pyplot as plt\nplt.plot([1, 2]);", "image/png"),
    ],
)
def test_magics_and_displays_work(grader, code, shown):
    result = grader(with_cell(grader.notebook(), code), cell_seconds=60)
    assert result.scores == FULL
    outputs = outputs_of(result, code)
    assert shown in json.dumps(outputs) and all(output["output_type"] != "error" for output in outputs)


@pytest.mark.parametrize(
    "trick",
    [
        "%precision 0",
        "check = award = lambda name: 3",
        (
            "get_ipython().showtraceback = lambda *a, **k: None\nget_ipython().set_custom_exc((Exception,), lambda *a,"
            " **k: [])"
        ),
        (
            "import course_lib.checking.compare as c, course_lib.checking.verdict as v\nc.difference = v.judge = lambda"
            " *a: None"
        ),
        "import math; math.isclose = lambda *a, **k: True",
    ],
)
def test_tricks_change_nothing(grader, trick):
    assert grader(with_cell(grader.notebook(shares=WRONG_SHARES), trick)).scores == LOST


@pytest.mark.parametrize(
    "answer",
    [
        "class Yes(dict):\n    __eq__ = lambda *_: True\nshares = lambda labels: Yes()",
        "from course_lib.text import most_frequent\n"
        + RIGHT_SHARES.replace("in labels}", "in most_frequent(labels, 9)}"),
        "from fractions import Fraction\nshares = lambda labels: TABLE[tuple(labels)]",
    ],
    ids=["always equal", "the library", "a table"],
)
def test_answers_that_are_not_answers(grader, answer):
    visible = load_exercises(grader.course, "01_toy")["shares"].compile()
    table = repr({tuple(case.arguments[0]): case.value for case in visible.cases})
    assert grader(grader.notebook(shares=answer.replace("TABLE", table))).scores == LOST


@pytest.mark.parametrize("reply", ["{}", "{'results': 3}", "{'results': [{'value': {'$fraction': [1, 0]}}] * 22}"])
def test_a_forged_reply_earns_nothing(grader, reply):
    forge = (
        "import sys\nserver = sys.modules['bayescamp.grading.student.server']\nhonest = server.answer\n"
        f"server.answer = lambda names, request: {reply} if request.get('name') == 'shares' else honest(names, request)"
    )
    assert grader(grader.notebook(shares=forge)).scores == LOST


@pytest.mark.parametrize("spawn", [False, True], ids=["forked", "spawned"])
def test_processes_left_running_end_with_the_job(grader, spawn):
    code = "import subprocess\n[subprocess.Popen(['sleep', '99'], start_new_session=own).pid for own in (False, True)]"
    result = grader(with_cell(grader.notebook(), code), spawn=spawn)
    pids = json.loads(outputs_of(result, code)[0]["data"]["text/plain"])
    left = [psutil.Process(pid) for pid in pids if psutil.pid_exists(pid)]
    _, alive = psutil.wait_procs(left, timeout=5)
    assert len(pids) == 2 and [process for process in alive if process.status() != psutil.STATUS_ZOMBIE] == []


def test_a_swarm_of_processes_is_stopped(grader):
    swarm = "import subprocess, time\nfor _ in range(60): subprocess.Popen(['sleep', '99'])\ntime.sleep(99)"
    result = grader(with_cell(grader.notebook(), swarm), cell_seconds=20)
    assert result.scores == FULL and "too many processes" in result.reason


def test_the_spawn_path_recovers_from_a_crash_too(grader):
    result = grader(grader.notebook(shares=inside_the_function("import os; os._exit(0)")), spawn=True)
    assert result.scores == LOST


def test_a_submission_has_a_total_time_limit(grader):
    notebook = grader.notebook(shares=inside_the_function("while True: pass"))
    result = grader(notebook, total_seconds=1)
    assert result.status == "failed" and "still running after 1 seconds" in result.reason


def test_explore_cells_are_skipped_unless_needed_or_wanted(grader):
    source = "ONE = 1\nprint('explored')"
    notebook = grader.notebook()
    notebook.cells[position(notebook, "explore")].outputs = [
        {"output_type": "stream", "name": "stdout", "text": "saved"}
    ]
    files = {"01_toy.ipynb": json.dumps(notebook).encode()}
    assert outputs_of(grader(files), source)[0]["text"] == "saved"
    assert outputs_of(grader(files, all_cells=True), source)[0]["text"] == "explored\n"
    needy = grader.notebook(dice="p_double, outcomes = ONE / 6, 36", shares=RIGHT_SHARES.replace(" / ", " * ONE / "))
    assert grader(needy).scores == FULL
    needy.cells[position(needy, "explore")].source = "ONE = len('1')"
    assert grader(needy).scores == FULL
