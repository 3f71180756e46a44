import shutil
import zipfile

import pytest
from support.courses import TOY, grade, invoke, mark_in_formgrader, solved, submit
from support.downloads import WORKSHEET, collect, enrol, exported, written

from bayescamp.course import Course
from bayescamp.lessons.cells import notebook_text

NAMES = {
    "canvas": "samplejrone_LATE_101_900_a-1.ipynb",
    "moodle": "One Sample_31_assignsubmission_file_/a.ipynb",
    "blackboard": "Toy_007_attempt_2026-12-25-09-05-00_a.ipynb",
    "brightspace": "71-5 - One Sample - Dec 25, 2026 905 AM - a.ipynb",
}
IMPORTS = {
    "canvas": [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Lesson 1: toy (55)"],
        ["    Points Possible", "", "", "", "", "8"],
        ["Sample, Jr., One", "101", "0001", "007", "Group A", "7.5"],
        ["Sample, Twin", "102", "0002", "twin_a", "Group A", ""],
        ["Sample, Twin", "103", "0003", "twin_b", "Group B", "EX"],
    ],
    "moodle": [
        WORKSHEET[1:].partition("\n")[0].split(","),
        ["Participant 31", "One Sample", "one@example.org", "7.5", "8.00", "Friday, 25 December 2026, 9:05 AM", "-"],
        ["Participant 32", "Twin Sample", "a@example.org", "", "8.00", "Friday, December 25, 2026, 1:30 PM", "-"],
        ["Participant 33", "Twin Sample", "b@example.org", "", "8.00", "-", "-"],
    ],
    "blackboard": [
        ["Last Name", "First Name", "Username", "Student ID", "A toy lesson [Total Pts: 8 Score] |55"],
        ["Sample, Jr.", "'=One", "007", "0001", "7.5"],
        ["Sample", "Twin", "twin_a", "0002", ""],
        ["Sample", "Twin", "twin_b", "0003", ""],
    ],
    "brightspace": [
        ["OrgDefinedId", "Username", "01_toy Points Grade <Numeric MaxPoints:8>", "End-of-Line Indicator"],
        ["#0001", "#007", "7.5", "#"],
        ["#0002", "#twin_a", "", "#"],
        ["#0003", "#twin_b", "", "#"],
    ],
}


@pytest.mark.parametrize("system", NAMES)
def test_from_a_download_to_feedback_and_grades(toy, tmp_path, system):
    enrol(toy, system)
    times = ["--times", written(toy, "sheet.csv", WORKSHEET)] if system == "moodle" else []
    assert collect(toy, {NAMES[system]: notebook_text(solved(toy))}, *times)[0] == 0
    give_back = ("return", "1", "--out", tmp_path / "back.zip")
    export = ("export", "--format", system, "--out", tmp_path / "grades.csv")
    for command in (give_back, export):
        code, printed = invoke(toy, *command)
        assert code == 1 and f"bayescamp grade {TOY}" in printed
    grade(toy)
    assert "1 answer still unmarked" in invoke(toy, *give_back)[1]
    assert "1 answer still unmarked" in invoke(toy, *export)[1] and not (tmp_path / "grades.csv").exists()
    assert any("6" in row for row in exported(toy, system, "--partial")[0])

    mark_in_formgrader(toy, "007", 1.5, "Name the prior.")
    assert invoke(toy, "adjust", "1", "twin_b", "--excuse", "--reason", "Ill")[0] == 0
    assert "Every answer is marked" in invoke(toy, *give_back)[1]
    with zipfile.ZipFile(tmp_path / "back.zip") as archive:
        assert archive.namelist() == [NAMES[system].replace(".ipynb", ".html")]
        assert b"Name the prior." in archive.read(archive.namelist()[0])
    rows, printed = exported(toy, system)
    assert rows == IMPORTS[system]
    assert "nothing in: twin_a" in printed and ("by hand: twin_b" in printed) == (system != "canvas")


@pytest.fixture(scope="module")
def _marked(_toy_original, tmp_path_factory):
    course = Course(shutil.copytree(_toy_original.root, tmp_path_factory.mktemp("marked") / "course"))
    enrol(course, "plain")
    submit(course, "007", solved(course))
    grade(course)
    mark_in_formgrader(course, "007", 2)
    return course


@pytest.fixture
def marked(_marked, tmp_path):
    return Course(shutil.copytree(_marked.root, tmp_path / "course"))


def test_failed_and_stale_work_is_refused_or_blank_and_never_zero(marked, tmp_path):
    assert invoke(marked, "return", "1", "--out", tmp_path / "back.zip")[0] == 0
    assert zipfile.ZipFile(tmp_path / "back.zip").namelist() == ["007.html"]
    collect(marked, {"twin_a/essay.pdf": "%PDF-1.4"})
    grade(marked)
    submit(marked, "007", solved(marked, why="Second thoughts."))
    code, printed = invoke(marked, "export", "--format", "blackboard", "--out", tmp_path / "grades.csv")
    assert code == 1 and "007 is not graded" in printed and "twin_a failed" in printed
    rows, _ = exported(marked, "blackboard", "--partial")
    assert [row[-1] for row in rows] == [f"{TOY} [Total Pts: 8 Score]", "", "", ""]
    assert "changed since" in exported(marked, "csv")[0][1][5]
    assert "bayescamp grade" in invoke(marked, "return", "1", "--out", tmp_path / "back.zip")[1]


def test_csv_covers_a_lesson_with_a_deadline_and_keeps_names_as_text(toy):
    enrol(toy, "plain")
    assert len(exported(toy, "csv")[0]) == 1
    invoke(toy, "due", "1", "2027-03-01")
    header, row, *_ = exported(toy, "csv")[0]
    assert header[:5] == ["student_id", "lesson", "score", "max_score", "status"]
    assert row[:5] == ["007", TOY, "", "8", "missing"]
    assert list(zip(header, row))[-4:] == [
        ("last_name", "Sample, Jr."),
        ("first_name", "'=One"),
        ("late_penalty", "0"),
        ("adjustment", "0"),
    ]


def test_a_column_can_be_chosen_and_scores_are_scaled_to_it(marked):
    enrol(marked, "canvas")
    rows, printed = exported(marked, "canvas", "--column", "quiz 1")
    assert [row[-1] for row in rows[:3]] == ["Quiz 1 (54)", "3", "3"] and "scaled" in printed
    assert "'Quiz 1 (54)'" in invoke(marked, "export", "--format", "canvas", "--column", "x", "--out", "x.csv")[1]


def test_moodle_needs_a_worksheet(marked, tmp_path):
    enrol(marked, "moodle")
    assert "--worksheet" in invoke(marked, "export", "--format", "moodle", "--out", tmp_path / "grades.csv")[1]
    sheet = written(marked, "sheet.csv", WORKSHEET.replace("8.00", "100.00"))
    assert [row[3] for row in exported(marked, "moodle", "--worksheet", sheet)[0]] == ["Grade", "100", "", ""]
    assert "overwrite" in invoke(marked, "export", "--format", "moodle", "--worksheet", sheet, "--out", sheet)[1]


def test_out_never_overwrites_records_or_a_download(marked, tmp_path):
    for command in (["export"], ["return", "1"]):
        for name in ("gradebook.db", f"submitted/007/{TOY}/{TOY}.ipynb"):
            assert "would overwrite" in invoke(marked, *command, "--out", marked.root / name)[1]
    collect(marked, {"twin_a.ipynb": ""})
    assert "your download" in invoke(marked, "return", "1", "--out", tmp_path / "download.zip")[1]
