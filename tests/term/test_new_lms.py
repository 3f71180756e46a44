"""An LMS that is one module and its name in the list takes a lesson from the roster to the grades."""

import re
import sys
import zipfile
from types import SimpleNamespace

import pytest
from support.courses import TOY, grade, invoke, solved
from support.downloads import collect, enrol, exported

from bayescamp import lms
from bayescamp.lms.shapes import Column, Person, Upload, cell, has
from bayescamp.notebook_files import notebook_text


def _upload(path):
    found = re.fullmatch(r"pupil(\d+)~(.+)", path.name)
    return found and Upload("slate", found[1], found[2], feedback=f"pupil{found[1]}~feedback.html")


SLATE = SimpleNamespace(
    NAME="slate",
    EXCUSED="",
    is_roster=lambda header: has(header, "Pupil", "Handle"),
    person=lambda cells: Person(cell(cells, "Handle"), known_as={"slate": cell(cells, "Pupil")}),
    upload=_upload,
    column=lambda title, below: Column(title[1:], title, 80) if title.startswith("#") else None,
    grade_rows=lambda people, columns: (
        [["Pupil", *(column.title for column in columns)]]
        + [[one.known_as["slate"], *(column.grades[one.id] for column in columns)] for one in people]
    ),
)


@pytest.fixture
def slate(monkeypatch):
    monkeypatch.setitem(sys.modules, "bayescamp.lms.slate", SLATE)
    monkeypatch.setattr(lms, "NAMES", ("slate", *lms.NAMES))
    monkeypatch.setattr(lms, "FORMATS", (*lms.FORMATS, "slate"))
    lms.systems.cache_clear()
    yield
    lms.systems.cache_clear()


def test_a_new_lms_needs_no_other_change(toy, slate, tmp_path):
    enrol(toy, f"Pupil,Handle,#{TOY}\n71,ann,\n72,bo,\n")
    assert collect(toy, {"pupil71~mine.ipynb": notebook_text(solved(toy))})[0] == 0
    grade(toy)
    assert exported(toy, "slate", "--partial")[0] == [["Pupil", f"#{TOY}"], ["71", "60"], ["72", ""]]
    assert invoke(toy, "return", "1", "--out", tmp_path / "back.zip")[0] == 0
    with zipfile.ZipFile(tmp_path / "back.zip") as archive:
        assert archive.namelist() == ["pupil71~feedback.html"]
