"""Declarations as authors write them. Each builds, and tells a right answer from a wrong one."""

import json
from functools import partial

import pytest
from nbformat import v4
from support.courses import KINDS_LESSON, edit, graded, invoke

from bayescamp.authoring.lessons.build import Lesson
from bayescamp.notebook_files import notebook_text, read_notebook
from course_lib.checking.kinds import answer
from course_lib.checking.verdict import judge

HEAD = """
import datetime, re
from dataclasses import dataclass
import numpy as np, pandas as pd
from bayescamp import *
from course_lib import logistic_regression
def table(rng):
    days = [datetime.date(2024, 1, day) for day in rng.sample(range(1, 29), 4)]
    return pd.DataFrame(dict(g=list("baba"), v=rng.sample(range(99), 4), d=days))
"""
ON_A_TABLE = "@exercise(points=1%s)\ndef f(t):\n    return %s\nf.cases('some')(lambda rng: dict(t=table(rng)))"
STORE = """
@exercise(points=1)
@dataclass
class f:
    items: dict
    LIMIT = 50
    def get(self, key):
        return self.items.get(key)
    def small(self, more):
        return pd.Series([*more, *f(self.items).items.values()]).clip(upper=f.LIMIT)
    def __len__(self):
        return len(self.items)
@f.cases('some')
def _(rng):
    it = f({'a': rng.randint(1, 99)})
    it.get('a').get('b').small(np.array([1, 70]))
    it.items = {'x': 1, 'y': 2}
    len(it)
    return it
@f.mistake
class IgnoresTheKey(f):
    'Look the key up.'
    def get(self, key):
        return self.items['a']
"""
OWN_STORE = """
class f:
    def __init__(self, items): self.items = items
    def get(self, key): return self.items.get(key)
    def small(self, more): return [min(one, 50) for one in [*more, *self.items.values()]]
    def __len__(self): return %s
"""
RECURSIVE = """
DIGIT = re.compile('[0-9]')
@repair(points=1)
def f(text):
    return sum(map(str.isdigit, text))
@f.faulty
def digits(text):
    return digits(text[2:]) + bool(DIGIT.match(text)) if text else 0
f.cases('some')(lambda rng: dict(text=str(rng.randint(10, 10 ** rng.randint(2, 9)))))
"""
BUILT_ON = """
@exercise(points=1)
def g(z):
    return 1 / (1 + np.exp(-z))
@exercise(points=1, builds_on={g: logistic_regression.sigmoid})
def f(z):
    return 3 * g(z)
for one in g, f:
    one.cases('some')(lambda rng: dict(z=rng.uniform(-3, 3)))
"""
CAPTURED = "def g(z):\n    return z\nheld = np.vectorize(g)\ndef f(z):\n    return %s * held(z)"


def declare(course, declarations, *cells):
    course.tests(KINDS_LESSON).write_text(HEAD + declarations, encoding="utf-8")
    notebook = read_notebook(course.solution(KINDS_LESSON))
    checks = [v4.new_code_cell(f"check('{name}')") for name in "gf" if f" {name}(" in declarations or name == "f"]
    notebook.cells[1:] = [*cells, *checks]
    course.solution(KINDS_LESSON).write_text(notebook_text(notebook), encoding="utf-8")
    return invoke(course, "build")


def verdict_on(course, source):
    namespace = {"__name__": "__main__"}
    exec(f"import numpy as np, pandas as pd\n{source}", namespace)
    return judge(Lesson.read(course, KINDS_LESSON).exercises[-1].compile("seed"), partial(answer, namespace))


@pytest.mark.parametrize(
    ("declarations", "right", "wrong", "said"),
    [
        (
            ON_A_TABLE % (", ordered=False", "t.groupby('g', as_index=False).v.sum()"),
            "f = lambda t: t.groupby('g', sort=False).v.sum().reset_index()",
            "f = lambda t: t.groupby('g').v.sum().reset_index()[1:]",
            "lacks the row ['a', ",
        ),
        (
            ON_A_TABLE % ("", "t.groupby('g', as_index=False).v.sum()"),
            "f = lambda t: t.groupby('g').v.sum().reset_index()",
            "f = lambda t: t.groupby('g', sort=False).v.sum().reset_index()",
            "the right rows, in the wrong order",
        ),
        (
            ON_A_TABLE % ("", "t.set_index('g').v"),
            "f = lambda t: t.set_index('g').v.sort_values()",
            "f = lambda t: t.set_index('g').v + 1",
            "result.loc['b'] should be",
        ),
        (
            ON_A_TABLE % ("", "pd.to_datetime(t.d)"),
            "f = lambda t: t.d.map(lambda day: day.replace())",
            "f = lambda t: t.d.astype(str)",
            "should be a date",
        ),
        (
            ON_A_TABLE % ("", "pd.cut(t.v, [-1, 30, 99]).value_counts()"),
            "f = lambda t: t.groupby(pd.cut(t.v, [-1.0, 30.0, 99.0]), observed=False).size()",
            "f = lambda t: pd.cut(t.v, [-1, 30, 99], right=False).value_counts()",
            "lacks the label (",
        ),
        (
            ON_A_TABLE % ("", "t.d.max() if t.v[0] % 2 else None"),
            "f = lambda t: pd.Timestamp(max(t.d)) if t.v[0] % 2 else None",
            "f = lambda t: max(t.d)",
            "should be None",
        ),
        (
            ON_A_TABLE % ("", "t.v.groupby(t.v / 7).sum()"),
            "f = lambda t: t.v.groupby(t.v * (1 / 7)).sum()",
            "f = lambda t: t.v.groupby(t.v // 7).sum()",
            "lacks the label",
        ),
        (STORE, OWN_STORE % "len(self.items)", OWN_STORE % "1", "len(it)"),
        (RECURSIVE, "f = len", "f = lambda text: 1", "Expected"),
        (BUILT_ON, CAPTURED % 3, CAPTURED % 2, "Expected"),
    ],
    ids=lambda one: one[-40:],
)
def test_it_builds_and_judges(kinds, declarations, right, wrong, said):
    code, printed = declare(kinds, declarations)
    assert code == 0, printed
    assert invoke(kinds, "build", "--check")[0] == 0
    assert verdict_on(kinds, right).status == "passed"
    verdict = verdict_on(kinds, wrong)
    assert verdict.score(1) == 0 and said in " ".join([*verdict.evidence, *verdict.evidence.values()])


def test_what_is_lacking_is_only_advised(kinds):
    code, printed = declare(kinds, ON_A_TABLE % ("", "t.sort_values('v')"))
    assert code == 0 and all(words in printed for words in ("ordered=True", "an example", "3 or more mistakes"))


def test_a_table_that_format_1_compiled_without_its_labels_is_judged_as_it_was(kinds):
    declarations = "@exercise(points=1)\ndef f(n):\n    return pd.DataFrame({'a': [n]})%s\n"
    cases = "f.cases('some')(lambda rng: dict(n=rng.randint(1, 999)))"
    assert declare(kinds, declarations % ".to_numpy()" + cases)[0] == 0
    checks = kinds.solution(KINDS_LESSON).with_name("checks.json")
    assert json.loads(checks.read_bytes())["format"] == 1
    assert declare(kinds, declarations % "" + cases)[0] == 0
    assert verdict_on(kinds, "f = lambda n: [[n]]").status == "passed"
    checks.unlink()
    assert declare(kinds, declarations % "" + cases)[0] == 0 and json.loads(checks.read_bytes())["format"] == 2
    assert verdict_on(kinds, "f = lambda n: [[n]]").status == "failed"


def test_an_authors_own_cells_are_never_overwritten(kinds):
    mine = v4.new_code_cell("### BEGIN SOLUTION\nmine = 1\n### END SOLUTION", metadata=graded("mine", solution=True))
    assert declare(kinds, "@choice(points=1)\ndef f():\n    'Why?'\n    return {'a': True, 'b': 'No.'}", mine)[0] == 0
    assert mine.source in [cell.source for cell in read_notebook(kinds.solution(KINDS_LESSON)).cells]
    code, printed = declare(kinds, ON_A_TABLE % ("", "t.v"), v4.new_code_cell("def f(t):\n    return t.v"))
    assert code == 1 and "between ### BEGIN SOLUTION" in printed


def test_a_faulty_function_that_never_ends_is_refused(kinds, monkeypatch):
    monkeypatch.setattr("course_lib.checking.spec.Spec.extra_seconds", -9.5)
    code, printed = declare(
        kinds, RECURSIVE.replace("    return digits(", "    while text:\n        pass\n    return digits(")
    )
    assert code == 1 and "does not finish" in printed


def test_an_exercise_is_renamed_in_its_declaration_and_its_check(kinds):
    path = kinds.tests(KINDS_LESSON)
    for old, new in ("largest", "greatest"), ("why_logs", "which"):
        edit(path, old, new)
        edit(kinds.solution(KINDS_LESSON), f'check(\\"{old}', f'check(\\"{new}')
    before = len(read_notebook(kinds.handout(KINDS_LESSON)).cells)
    code, printed = invoke(kinds, "build")
    assert code == 0, printed
    cells = read_notebook(kinds.handout(KINDS_LESSON)).cells
    assert len(cells) == before and not [one for one in cells if one.cell_type == "code" and "largest" in one.source]


def test_a_class_mistake_may_raise_too_early(kinds):
    declarations = """
@exercise(points=1, raises=ValueError)
class f:
    def take(self, n):
        if n > 5:
            raise ValueError
        return 5 - n
f.cases('some')(lambda rng: f().take(5).take(rng.randint(0, 7)).take(rng.randint(-99, 0)))
@f.mistake
class Strict(f):
    'Five is allowed.'
    def take(self, n):
        if n >= 5:
            raise ValueError
"""
    code, printed = declare(kinds, declarations)
    assert code == 0, printed


def test_an_unmarked_key_and_a_variable_of_two_questions_are_refused(kinds):
    question = "@pencil(points=1)\ndef %s(rng):\n    p = Problem('?')\n    p.ask('y', %d)\n    return p\n"
    declarations = question % ("g", 1) + question % ("f", 2)
    code, printed = declare(kinds, declarations, v4.new_code_cell("y = 1"))
    assert code == 1 and "between ### BEGIN SOLUTION" in printed
    assert "Two questions of 02_kinds ask for `y`" in declare(kinds, declarations)[1]
