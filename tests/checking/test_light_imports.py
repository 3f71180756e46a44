"""Every kernel, grading worker and server pays for what checking imports."""

import ast
import os
import subprocess
import sys

import pytest
from support.courses import TOY

from bayescamp.course import Course

HEAVY = ["course_lib.datasets", "matplotlib", "nbformat", "nbgrader", "numpy", "pandas", "rich", "scipy", "sklearn"]
RIGHT = "def shares(labels): return {c: labels.count(c) / len(labels) for c in labels}\n"
WRONG = "def shares(labels): return {c: labels.count(c) for c in labels}\n"


def test_checking_imports_nothing_else_of_the_project():
    for path in (Course.stock().root / "course_lib" / "checking").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [f"{node.module}.{one.name}" if hasattr(node, "module") else one.name for one in node.names]
                ours = [name for name in names if name.startswith(("course_lib", "bayescamp"))]
                assert all(name.startswith("course_lib.checking.") for name in ours), path


@pytest.mark.parametrize(
    ("source", "printed"),
    [
        ("print('imported')", "imported"),
        (RIGHT + "check('shares')", "passes"),
        (WRONG + "try: check('shares')\nexcept AssertionError as error: print(error)", "Those are counts"),
        ("p_double, outcomes = 1 / 6, 36\ncheck('dice')", "passes"),
        (RIGHT + "from bayescamp import award\naward('shares')", "3.0"),
    ],
)
def test_a_check_of_plain_python_loads_nothing_heavy(toy, source, printed):
    declared = (
        toy.tests(TOY)
        .read_text(encoding="utf-8")
        .replace("from course_lib.text import tokenize", "tokenize = str.split")
    )
    toy.tests(TOY).write_text(declared, encoding="utf-8")  # `award` loads whatever the declarations import
    program = f"import sys\nfrom course_lib import check\n{source}\nprint([m for m in {HEAVY} if m in sys.modules])"
    output = subprocess.check_output(
        [sys.executable, "-c", program],
        cwd=toy.handout(TOY).parent,
        env=os.environ | {"PYTHONUTF8": "1"},
        encoding="utf-8",
    )
    assert printed in output and output.endswith("[]\n")
