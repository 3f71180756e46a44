"""The rules of docs/architecture.md, checked on the source's syntax trees."""

import ast
import re
from collections import defaultdict
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
TREES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts): ast.parse(path.read_bytes())
    for package in ("course_lib", "bayescamp", "autograde_tests")
    for path in sorted((ROOT / package).rglob("*.py"))
}
DATABASE = ["sqlalchemy", "sqlite3", "alembic", "nbgrader.api"]


def within(name, packages):
    return any(f"{name}.".startswith(f"{package}.") for package in packages)


def imports(module):
    """Every dotted name that the module imports, inside its functions too."""
    for node in ast.walk(TREES[module]):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = module.split(".")[: -node.level] + [node.module] * bool(node.module)
            yield from (".".join([*base, alias.name]) for alias in node.names)


def breaches(package, forbidden, allowed=()):
    modules = [module for module in TREES if within(module, [package]) and not within(module, allowed)]
    assert modules
    return [(module, name) for module in modules for name in imports(module) if within(name, forbidden)]


def test_the_three_packages_import_one_way():
    assert not breaches("course_lib", ["bayescamp", "autograde_tests", "nbgrader"])
    assert not breaches("bayescamp", ["autograde_tests"])


def test_each_folder_imports_only_from_those_above_it_in_the_manual():
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    layers = [f"bayescamp.{name}" for name in re.findall(r"^\| `bayescamp/(\w+)/`", page, re.MULTILINE)]
    assert set(layers) == {f"bayescamp.{path.parent.name}" for path in ROOT.glob("bayescamp/*/__init__.py")}
    for height, layer in enumerate(layers):
        assert not breaches(layer, layers[height + 1 :])
    # The loose modules lie below every folder, but for the three through which others enter the package.
    entrances = ["bayescamp.__init__", "bayescamp.__main__", "bayescamp.settings"]
    assert not breaches("bayescamp", layers, allowed=layers + entrances)


@pytest.mark.parametrize(
    ("package", "shared"), [("course_lib.checking", []), ("course_lib.cells", ["course_lib._decoding"])]
)
def test_checking_and_cells_stand_apart_from_the_library(package, shared):
    assert not [found for found in breaches(package, ["course_lib"]) if not within(found[1], [package, *shared])]


def test_only_the_gradebook_knows_the_database():
    assert not breaches("bayescamp", DATABASE, allowed=["bayescamp.gradebook"])


def test_grading_knows_neither_the_gradebook_nor_nbgrader():
    assert not breaches("bayescamp.grading", ["bayescamp.gradebook", "nbgrader"])


def test_one_module_commits():
    committers = {
        module
        for module, tree in TREES.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.Call) and getattr(node.func, "attr", None) in ("begin", "commit")
    }
    assert committers == {"bayescamp.gradebook.opening"}


def test_only_the_course_builds_paths_from_its_root():
    builders = {
        module
        for module, tree in TREES.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div) and getattr(node.left, "attr", "") == "root"
    }
    assert builders == {"bayescamp.course"}


def test_no_two_classes_share_a_name():
    homes = defaultdict(list)
    for module, tree in TREES.items():
        for node in tree.body:
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                homes[node.name].append(module)
    assert not {name: modules for name, modules in homes.items() if len(modules) > 1}
