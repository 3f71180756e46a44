"""Tests and notebook cells that need downloaded data run only on a local copy. The suite never downloads anything."""

import os

import pytest

_REASON = "needs downloaded data: set BAYESCAMP_DATA to a folder that holds it (see docs/data.md)"


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    if os.environ.get("BAYESCAMP_DATA"):
        return
    for item in items:
        cell = getattr(item, "cell", None)  # nbval's items are cells
        if item.get_closest_marker("download") or (cell and "download" in cell.metadata.get("tags", ())):
            item.add_marker(pytest.mark.skip(reason=_REASON))
