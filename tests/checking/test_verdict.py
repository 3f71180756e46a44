import json
import linecache
import math
from functools import partial

import numpy as np
import pytest
from support import toy_tests

from bayescamp import exercise
from course_lib.checking import check_file
from course_lib.checking.cards import verdict_card
from course_lib.checking.kinds import answer
from course_lib.checking.properties import any_order, one_of, zeros_optional
from course_lib.checking.verdict import judge

RIGHT = "{c: labels.count(c) / len(labels) for c in labels}"


def verdict_on(source, declared=toy_tests.shares, seed="test"):
    namespace = {"math": math, "__name__": "__main__"}
    linecache.cache["<cell>"] = (len(source), None, source.splitlines(keepends=True), "<cell>")
    exec(compile(source, "<cell>", "exec"), namespace)
    return judge(declared.compile(seed), partial(answer, namespace))


def each_share(expression):
    return f"def shares(labels):\n    return {{c: {expression} for c, p in {RIGHT}.items()}}"


@pytest.mark.parametrize(
    ("source", "mistake"),
    [
        (f"def shares(labels):\n    print({RIGHT})", "no return value"),
        (f"def shares(labels):\n    return list({RIGHT}.values())", "wrong type or shape"),
        (f"def shares(labels, n):\n    return {RIGHT}", "parameters changed"),
        (f"def shares(labels):\n    labels.sort()\n    return {RIGHT}", "changes its input"),
        (f"def shares(new, labels=[]):\n    labels += new\n    return {RIGHT}", "differs from call to call"),
        (f"labels = ['a', 'b']\ndef shares(ls):\n    return {RIGHT}", "reads a notebook variable"),
        ("def shares(labels):\n    return {'a': 0.5}", "ignores its input"),
        (
            "def shares(labels):\n    for c in labels:\n        return {c: labels.count(c) / len(labels)}",
            "return inside the loop",
        ),
        ("def shares(labels):\n    return Counter(labels)", "raises NameError"),
        ("def shares(labels):\n    raise SystemExit", "raises SystemExit"),
        ("shares = {'a': 1}", "name reused"),
        ("import random\n" + each_share("random.uniform(0, 1)"), "draws its own random numbers"),
        ("import numpy as np\n" + each_share("np.random.default_rng(0).uniform(0, p)"), "draws its own random numbers"),
        (each_share("-p"), "sign"),
        (each_share("p / 2"), "constant factor"),
        (each_share("p * 100"), "percentage"),
        (each_share("1 / p"), "upside down"),
        (each_share("math.log(p)"), "log for probability"),
        (each_share("round(p, 4)"), "rounding"),
        (each_share("math.nan if p > 0.6 else p"), "not a number"),
        (each_share("labels.count(c) / len(set(labels))"), "divided by classes"),
    ],
)
def test_slips_are_named(source, mistake):
    verdict = verdict_on(source)
    assert (verdict.status, verdict.mistake) == ("failed", mistake)
    assert verdict.hint and verdict.score(3) < 3


@pytest.mark.parametrize(
    ("body", "mistake"),
    [
        ("math.log2(a / b)", "log base 2"),
        ("math.log10(a / b)", "log base 10"),
        ("a / b", "probability for log"),
        ("math.log(b / a)", "a and b swapped"),
    ],
)
def test_slips_with_logarithms_are_named(body, mistake):
    @exercise(points=1)
    def log_ratio(a, b):
        return math.log(a) - math.log(b)

    log_ratio.example(1, 2)
    log_ratio.cases("typical")(lambda rng: dict(a=rng.random(), b=rng.random()))
    assert verdict_on(f"def log_ratio(a, b):\n    return {body}", log_ratio).mistake == mistake


def test_groups_share_the_points_and_the_smallest_failure_is_shown():
    verdict = verdict_on("def shares(labels):\n    return {c: labels.count(c) / len(labels) for c in 'ab'}")
    assert verdict.groups == {"two classes": True, "three classes": False}
    assert verdict.score(3) == 1.5
    failing = [case.arguments[0] for case in toy_tests.shares.compile("test").cases if "c" in case.arguments[0]]
    assert verdict.evidence["Call"] == f"shares(labels={min(failing, key=len)})"


def test_failing_only_an_example_still_costs_points():
    verdict = verdict_on(f"def shares(labels):\n    return {{}} if labels == ['a', 'a', 'b'] else {RIGHT}")
    assert verdict.score(3) == 1.5


def test_noise_on_the_way_is_harmless_and_stays_off_stderr(capsys):
    noise = "import logging, sys, warnings; warnings.warn('w'); logging.error('e'); print('p', file=sys.stderr)"
    assert verdict_on(f"def shares(labels):\n    {noise}\n    return {RIGHT}").status == "passed"
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize("source", ["", "def shares(labels):\n    raise NotImplementedError()"])
def test_unwritten(source):
    assert (verdict_on(source).status, verdict_on(source).score(3)) == ("unwritten", 0)


@pytest.mark.parametrize(
    "borrow",
    [
        "from course_lib.text import tokenize; tokenize('a')",
        "from course_lib.features import BagOfWords; BagOfWords().fit(['a'])",
        "from sklearn.preprocessing import LabelEncoder; LabelEncoder().fit(labels)",
    ],
)
def test_calling_a_library_earns_nothing_even_in_the_visible_check(borrow):
    verdict = verdict_on(f"def shares(labels):\n    {borrow}\n    return {RIGHT}", seed=None)
    assert (verdict.mistake, verdict.score(3)) == ("calls the library", 0)


def test_an_offered_helper_is_fine():
    source = (
        "from course_lib.text import tokenize as t\ndef surplus(text, other):\n    return len(t(text)) - len(t(other))"
    )
    assert verdict_on(source, toy_tests.surplus).status == "passed"


def test_a_table_of_the_visible_answers_passes_the_check_and_earns_nothing():
    table = {tuple(case.arguments[0]): case.value for case in toy_tests.shares.compile().cases}
    source = f"from fractions import Fraction\ndef shares(labels):\n    return {table!r}.get(tuple(labels))"
    assert verdict_on(source, seed=None).status == "passed"
    assert verdict_on(source).score(3) == 0


@pytest.mark.parametrize(
    ("accept", "expected", "right", "wrong"),
    [
        (one_of, lambda n: [n, -n], "-n", "n + 0.5"),
        (any_order, lambda n: [n, n, 0], "(0, n, n)", "[0, n]"),
        (zeros_optional, lambda n: {"a": n / 7, "b": 0.0}, "{'a': n / 7, 'c': 0}", "{'b': 0}"),
    ],
)
def test_properties(accept, expected, right, wrong):
    @exercise(points=1, accept=accept)
    def f(n):
        return expected(n)

    f.example(1)
    f.cases("typical")(lambda rng: dict(n=rng.randint(1, 99)))
    assert verdict_on(f"f = lambda n: {right}", f).status == "passed"
    assert verdict_on(f"f = lambda n: {wrong}", f).status == "failed"


@pytest.mark.parametrize(
    ("source", "score", "mistake"),
    [
        ("p_double, outcomes = 1 / 6, 36", 1, ""),
        ("p_double, outcomes = 0.167, 36.0", 1, ""),
        ("p_double, outcomes = 0.17, 36", 0.5, "rounding"),
        ("p_double, outcomes = 16.7, 36", 0.5, "percentage"),
        ("p_double, outcomes = '1/6', 36", 0.5, "wrong type or shape"),
        ("p_double, outcomes = (0, 167), 36", 0.5, "wrong type or shape"),
        ("p_double, outcomes = math.nan, 36.04", 0, ""),
        ("p_double, outcomes = 0.0278, 36", 0.5, "only double six"),
        ("p_double, outcomes = 1 / 6, ...", 0.5, "left blank"),
    ],
)
def test_pencil(source, score, mistake):
    verdict = verdict_on(source, toy_tests.dice)
    assert (verdict.score(1), verdict.mistake) == (score, mistake)


def test_a_pencil_answer_is_shown_nowhere():
    card = verdict_card(verdict_on("p_double, outcomes = 0.5, 12", toy_tests.dice))
    assert "36" not in card.text and "167" not in card.text
    (compiled,) = json.loads(check_file.dumps("toy", [toy_tests.dice.compile()]))["exercises"]
    assert all(len(digest) == 12 for case in compiled["cases"] for digest in case["expected"]["right"])


def test_what_a_student_returns_stays_text():
    html = verdict_card(verdict_on("def shares(labels):\n    print('<b>')\n    return '<script>'")).html
    assert "<script>" not in html and "&lt;script&gt;" in html and "&lt;b&gt;" in html


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        ("0.5 ^ 2", "not a power"),
        ("sum([[1]])", "list of lists"),
        ("len(labels)(2)", "`*` missing"),
        ("{labels: 1}", "cannot be a dict's key"),
        ("max(np.ones(2), 0)", "whole array"),
        ("math.exp(np.ones(2))", "take one number"),
        ("np.ones(2) @ np.ones(3)", "shapes that do not fit"),
        ("math.log(-1)", "logarithm of zero"),
        ("[a for a, b in labels]", "`.items()`"),
    ],
)
def test_common_error_messages_are_put_into_words(expression, words):
    assert words in verdict_on(f"import numpy as np\ndef shares(labels):\n    return {expression}").hint


def test_drawing_from_a_generator_that_was_passed_in_is_no_mistake():
    @exercise(points=1)
    def jitter(x, rng):
        return x + rng.random()

    jitter.example(1, np.random.default_rng(0))
    jitter.cases("any")(lambda rng: dict(x=rng.randint(1, 9), rng=np.random.default_rng(rng.randrange(100))))
    verdict = verdict_on("def jitter(x, rng):\n    return x + rng.random() / 2", jitter)
    assert verdict.status == "failed" and verdict.mistake != "draws its own random numbers"


@pytest.mark.parametrize(
    ("result", "mistake", "certain"),
    [
        ("n if n != 2 else -n", "", True),  # wrong on one number, which proves nothing
        ("n if n else xs.append(0) or n", "changes its input", True),
        ("n if n else 1 / 0", "raises ZeroDivisionError", True),
        ("xs.append(0) or n if n < 2 else 1 / 0", "", True),  # Its numbers are right, and so not rounded.
        ("-n", "sign", False),  # 0 says nothing, so there are two witnesses
        ("xs.append(1) or (n if n else 'none')", "wrong type or shape", True),
    ],
)
def test_a_general_hint_needs_more_evidence_than_chance_gives(result, mistake, certain):
    @exercise(points=1)
    def size(xs):
        return len(xs)

    size.example([])
    size.cases("short")(lambda rng: dict(xs=[rng.random()] * rng.randint(1, 2)))
    verdict = verdict_on(f"def size(xs):\n    n = len(xs)\n    return {result}", size)
    assert (verdict.status, verdict.mistake, verdict.certain) == ("failed", mistake, certain)


def test_a_return_that_a_continue_skips_is_not_blamed():
    source = "def shares(labels):\n  for c in labels:\n    if c == 'a':\n      continue\n    return {c: 0.5}"
    assert verdict_on(source).mistake != "return inside the loop"


@pytest.mark.parametrize(("written", "mistake", "certain"), [("6", "upside down", False), ("16.7", "percentage", True)])
def test_a_pencil_slip_of_one_figure_is_only_a_guess(written, mistake, certain):
    verdict = verdict_on(f"p_double, outcomes = {written}, 36", toy_tests.dice)
    assert (verdict.mistake, verdict.certain) == (mistake, certain)
