import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_each_folder_imports_only_from_those_above_it_in_the_manual():
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    layers = re.findall(r"^\| `bayescamp/(\w+)/`", page, re.MULTILINE)
    assert set(layers) == {path.parent.name for path in ROOT.glob("bayescamp/*/__init__.py")}
    for height, layer in enumerate(layers):
        for path in (ROOT / "bayescamp" / layer).rglob("*.py"):
            imported = re.findall(r"(?:from|import) bayescamp(?:\.| import )(\w+)", path.read_text(encoding="utf-8"))
            assert not set(imported) & set(layers[height + 1 :]), path
