"""The manual says what the code does."""

import importlib
import re

import pytest
from support.courses import TOY, exercise_cells

from bayescamp.course import Course
from bayescamp.lessons.build import Lesson
from bayescamp.lessons.cells import notebook_text, read_notebook

ROOT = Course.stock().root
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def python_in(page):
    return re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.DOTALL)


def test_the_librarys_example_runs(capsys):
    exec(python_in("library.md")[0], {})
    assert re.fullmatch(r"\d\d\.\d% against \d\d\.\d%, p = 0\.\d+\n", capsys.readouterr().out)


def test_the_librarys_table_lists_what_is_public():
    rows = re.findall(r"^\| `(\w+)` \| (.*) \|$", (ROOT / "docs" / "library.md").read_text(encoding="utf-8"), re.M)
    assert {name for name, _ in rows} >= {path.stem for path in (ROOT / "course_lib").glob("[!_]*.py")}
    for name, listed in rows:
        if name not in ("examples", "plots"):
            assert set(re.findall(r"`(\w+)`", listed)) == set(importlib.import_module(f"course_lib.{name}").__all__)


def test_the_authoring_guides_exercise_builds(toy):
    declaration, answer, test, _ = python_in("authoring.md")[:4]
    with toy.tests(TOY).open("a", encoding="utf-8") as module:
        module.write(declaration)
    notebook = read_notebook(toy.solution(TOY))
    notebook.cells += exercise_cells("type_token_ratio", answer)
    notebook.cells[-1].source = test
    toy.solution(TOY).write_text(notebook_text(notebook), encoding="utf-8")
    lesson = Lesson.read(toy, TOY)
    lesson.prove()
    lesson.write()
    assert "def type_token_ratio" in toy.handout(TOY).read_text(encoding="utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
