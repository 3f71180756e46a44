"""The search for the line at fault, on the course's own exercises. `#!` marks the lines that must be shown."""

import ast
import itertools
import linecache
from functools import partial

import numpy as np
import pytest

from bayescamp.course import Course
from course_lib.checking import check_file
from course_lib.checking.kinds import answer
from course_lib.checking.locating.guards import Runaway
from course_lib.checking.locating.sandbox import Sandbox
from course_lib.checking.verdict import judge

SPECS = {
    name: spec
    for path in Course.stock().handouts.glob("*/checks.json")
    for name, spec in check_file.read(path)[1].items()
}
NUMBERS = itertools.count()
SLIPS = {
    "named, and as easily mended on another line": """\
def share_of_wins(deltas):
    wins = sum(delta > 0 for delta in deltas)
    losses = sum(delta < 0 for delta in deltas) #!
    return wins / (wins + losses) #!""",
    "another name": """\
def count_matches(tokens, words):
    total = 0
    for token in tokens:
        if token in tokens: #!
            total += 1
    return total""",
    "indented too far": """\
def class_score(tokens, prior, likelihoods):
    for token in tokens:
        prior = prior * likelihoods.get(token, 0)
        return prior #!""",
    "break for continue": """\
def drop_stop_words(tokens, stop_words):
    kept = []
    for token in tokens:
        if token in stop_words:
            break #!
        kept.append(token)
    return kept""",
    "brackets": """\
def f_beta(p, r, beta):
    if p + r == 0:
        return 0
    b2 = beta ** 2
    return (1 + b2) * p * r / b2 * p + r #!""",
    "a constant above the function": """\
import re
WORD = re.compile("[a-z0-9']") #!
def tokenize(text):
    return WORD.findall(text.lower())""",
    "an axis": """\
import numpy as np
def linear_scores(X, w, b):
    products = X * w
    return np.sum(products, axis=0) + b #!""",
    "an import inside the function": """\
def log_sum_exp(scores):
    import math
    top = max(scores)
    if not scores:
        raise SystemExit
    return top - math.log(sum(math.exp(s - top) for s in scores)) #!""",
    "an else under a comment": """\
def sentence_probability(tokens, probabilities, unknown_probability):
    total = 1.0
    for w in tokens:
        if w in probabilities:
            total *= probabilities[w]
    else: #!
        # an unknown word
        total *= unknown_probability
    return total""",
    "two slips": """\
def priors(labels):
    counts = {}
    for label in labels:
        counts[label] = counts.get(label, 5) + 1 #!
    return {c: len(labels) / n for c, n in counts.items()} #!""",
    "a result thrown away, in code that no edit mends": """\
def tokenize(text):
    text.lower() #!
    return text.split()""",
    "a parameter hidden": """\
def bootstrap_p_value(deltas, delta):
    reached = 0
    for delta in deltas: #!
        reached += delta >= 2 * delta - 1e-9
    return reached / len(deltas)""",
    "a sign missing from a pattern": """\
import re
def tokenize(text):
    pattern = "[a-z0-9]+" #!
    return re.findall(pattern, text.lower())""",
    "an argument changed under another name": """\
def drop_stop_words(tokens, stop_words):
    kept = tokens #!
    while kept:
        del kept[0] #!
    return len(kept)""",
    "an argument changed": """\
def best_class(scores):
    best = max(scores, key=scores.get)
    scores.clear() #!
    return best""",
    "repairs on three lines": """\
def count_matches(tokens, words):
    a = sum(token in words for token in tokens) * 2 * 3
    b = a * 2 * 3
    c = b * 2 * 3
    return c / 108""",
    "another algorithm": """\
def tokenize(text):
    return list(text)""",
}


def defined(source):
    name = f"<cell {next(NUMBERS)}>"
    linecache.cache[name] = len(source), None, source.splitlines(keepends=True), name
    namespace = {"__name__": "__main__"}
    exec(compile(source, name, "exec"), namespace)
    return namespace


def located(source, stand_in=answer):
    namespace = defined(source)
    spec = next(SPECS[name] for name in namespace if name in SPECS)
    verdict = judge(spec, partial(answer, namespace))
    assert verdict.can_be_located
    return spec.locate(verdict, partial(stand_in, namespace), 600, [source])  # so long that load changes nothing


@pytest.mark.parametrize("name", SLIPS)
def test_the_marked_lines_are_shown_and_no_others(name):
    marked = [number for number, line in enumerate(SLIPS[name].split("\n"), 1) if "#!" in line]
    assert [line["number"] for line in located(SLIPS[name]).lines] == marked


def test_the_same_slip_under_other_names_has_the_same_repair():
    one = SLIPS["break for continue"]
    assert located(one).repair == located(one.replace("kept", "out")).repair == "the `continue` for the `break`"


@pytest.mark.parametrize(
    "made_up",
    [
        {"lines": [{"number": 1, "code": "see my website", "helper": ""}], "why": "one edit", "repair": ""},
        {"lines": [{"number": 1, "code": "def", "helper": "see my website"}], "why": "one edit", "repair": ""},
        {"lines": [{"number": 1, "code": "def", "helper": ""}], "why": "see my website", "repair": ""},
    ],
)
def test_a_made_up_reply_is_not_shown(made_up):
    assert not located(SLIPS["brackets"], lambda *_: made_up).lines


@pytest.mark.parametrize(
    "body",
    [
        "while True:\n  try: x += [1]\n  except: pass",
        "while True: x = x * len(x)",
        "while True: x *= 2",
        "while True: x.extend(x)",
        "while True: x = [x, x]",
        "s = 'ab'\nwhile True: s = s.join(s)",
        "while True: x.append(str(x))",
        "n = 3\nwhile True: n = n * n",
        "return 9 ** 9 ** 9",
        "return 1 << 10 ** 12",
        "return sum(range(10 ** 12))",
        "return np.ones((10 ** 5, 10 ** 5))",
        "a = np.ones(9)\nwhile True: a = np.concatenate([a, a])",
        "x.append(x)\nreturn np.array(x)",
        "x[0] = x",
        "return list(itertools.count())",
        "return list(iter(int, 1))",
        "return [x.append(1) for _ in x]",
        "def g(n): return n and g(n - 1) + g(n - 1)\nreturn g(80)",
        "g = lambda n: n and g(n - 1) + g(n - 1)\nreturn g(80)",
    ],
)
def test_a_copy_cannot_run_away(body):
    source = "def f(x):\n    " + body.replace("\n", "\n    ")
    sandbox = sandbox_of(source)
    sandbox.guards.fuel = 10_000
    with pytest.raises(Runaway):
        sandbox.function(sandbox.compiled({}))([1, 2])


def sandbox_of(source):
    namespace = defined(source)
    namespace |= {"np": np, "itertools": itertools}
    return Sandbox(namespace, "f", [source], [])


def test_an_edit_leaves_the_students_tree_as_it_was():
    sandbox = sandbox_of("def f(x):\n    return x * 2 + 1")
    tree = sandbox.sources[0].node
    before, sandbox.guards.fuel = ast.dump(tree), 100
    assert sandbox.function(sandbox.compiled({tree.body[0].value.right: ast.Constant(5)}))(3) == 11
    assert sandbox.function(sandbox.compiled({}))(3) == 7 and ast.dump(tree) == before
