"""What the first release, commit 7ea7623, offered still works: its lessons and declarations, names and commands.

`first_release.json` is what `support/public_surface.py` prints under that release. It must never be made again.
"""

import ast
import io
import json
import pkgutil
import subprocess
import tarfile
from functools import partial
from pathlib import Path

import pytest
from IPython.core.inputtransformer2 import TransformerManager
from support.public_surface import commands, parameters_of

from bayescamp.authoring.kinds import function_exercise
from bayescamp.authoring.lessons.build import Lesson
from bayescamp.authoring.lessons.run_solutions import solved_names
from bayescamp.course import Course
from bayescamp.notebook_files import read_notebook
from course_lib.checking import check_file
from course_lib.checking.kinds import answer
from course_lib.checking.verdict import judge

RELEASE = "7ea7623"
OFFERED = json.loads(Path(__file__).with_name("first_release.json").read_text(encoding="utf-8"))
each_lesson = pytest.mark.parametrize("number", range(12))


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """The course as that release has it, from the repository's history."""
    command = ["git", "archive", RELEASE, "solutions", "notebooks", "autograde_tests", "nbgrader_config.py"]
    try:
        archived = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        pytest.skip(f"`git archive {RELEASE}` fails here: it needs git, and a clone with its history")
    root = tmp_path_factory.mktemp("released")
    with tarfile.open(fileobj=io.BytesIO(archived)) as archive:
        archive.extractall(root, filter="data")
    return Course(root)


@each_lesson
def test_its_lessons_are_proved_and_build_to_the_same_files(released, number, monkeypatch):
    monkeypatch.setattr(function_exercise, "PROOF_SEEDS", 1)  # the stock lessons' own test tries them all
    lesson = Lesson.read(released, released.lessons[number])
    lesson.prove()
    assert lesson.exercises and list(lesson.outdated()) == []


@each_lesson
def test_its_stored_checks_pass_its_solutions(released, number):
    name = released.lessons[number]
    _, specs = check_file.read(released.handout(name).with_name(check_file.FILE_NAME))
    solved = solved_names(read_notebook(released.solution(name)), released.solution(name))
    assert {judge(spec, partial(answer, solved)).status for spec in specs.values()} == {"passed"}


@each_lesson
def test_what_its_notebooks_import_is_there_with_what_they_use_of_it(released, number):
    cells = read_notebook(released.solution(released.lessons[number])).cells
    code = "\n".join(TransformerManager().transform_cell(cell.source) for cell in cells if cell.cell_type == "code")
    nodes, imported = list(ast.walk(ast.parse(code))), {}
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            imported |= {one.asname or one.name: prefix + one.name for one in node.names}
    ours = {name: path for name, path in imported.items() if path.startswith(("course_lib", "bayescamp"))}
    used = [node for node in nodes if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") in ours]
    paths = {*imported.values(), *(f"{ours[node.value.id]}.{node.attr}" for node in used)}
    assert "course_lib.check" in paths and all(pkgutil.resolve_name(path) is not None for path in paths)


def test_its_public_names_take_the_same_parameters():
    for name, before in ((name, before) for name, before in OFFERED.items() if ":" in name):
        now = parameters_of(pkgutil.resolve_name(name))
        if before is not None:
            (positional, named), (now_positional, now_named) = before, now
            assert now_positional[: len(positional)] == positional, name
            others = set(now_positional[len(positional) :] + now_named)
            assert all(one in others or f"{one}=" in " ".join(others) for one in named), name  # or gained a default
            assert all("=" in one or "*" in one for one in others - set(named)), f"{name} needs a new argument"


def test_its_commands_take_the_same_arguments_and_flags():
    now = dict(commands())
    for name, before in ((name, before) for name, before in OFFERED.items() if ":" not in name):
        assert now[name]["arguments"] >= before["arguments"] and set(now[name]["flags"]) >= set(before["flags"]), name
