"""A term played through the commands alone, with its totals worked out on paper."""

import csv
import hashlib
import zipfile

from openpyxl import load_workbook
from support.courses import TOY, WRONG_SHARES, edit, invoke, solved

from bayescamp.notebook_files import notebook_text

TWO_CLASSES = "def shares(labels):\n    return {c: labels.count(c) / len(labels) for c in 'ab'}"
ROSTER = """Student,ID,SIS User ID,SIS Login ID,Section,01_toy (77)
    Points Possible,,,,,8
"Sample, Prompt",101,001,s1,A,
"Sample, Late",102,002,s2,A,
"Sample, Twin",103,003,s3,A,
"Sample, Twin",104,004,s4,B,
"Sample, Absent",105,005,s5,B,
"Sample, Excused",106,006,s6,B,
"""
MARKS = {"Because of the prior.": 2, "A guess.": 0.5, "Second thoughts.": 1.5}


def test_a_term(toy, tmp_path):
    def command(*arguments, ok=True):
        code, printed = invoke(toy, *arguments)
        assert (code == 0) == ok, printed
        return printed

    def download(name, work):
        with zipfile.ZipFile(tmp_path / f"{name}.zip", "w") as archive:
            for file_name, (notebook, _) in work.items():
                archive.writestr(file_name, notebook_text(notebook))
        times = [f"{file_name.replace('_LATE', '').split('_')[1]},{time}" for file_name, (_, time) in work.items()]
        (tmp_path / f"{name}.csv").write_text("\n".join(["student,time", *times]))
        return "collect", "1", tmp_path / f"{name}.zip", "--times", tmp_path / f"{name}.csv"

    def mark(folder):
        command("mark", "export", "1", "--out", tmp_path / folder)
        (path,) = (tmp_path / folder).glob("*.xlsx")
        book = load_workbook(path)
        for code, answer, _, points, *_ in book.active.rows:
            if str(code.value).startswith("ANS-"):
                points.value = MARKS[answer.value]
        book.save(path)
        command("mark", "import", path)

    def table(path):
        with path.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.reader(file))

    (tmp_path / "roster.csv").write_text(ROSTER)
    command("roster", tmp_path / "roster.csv")
    command("due", "1", "2027-03-01 17:00", "--percent-per-day", "10", "--grace", "15m", "--timezone", "Europe/Paris")
    first = download(
        "first",
        {
            "sampleprompt_101_9001_01_toy.ipynb": (solved(toy), "2027-03-01 17:10"),
            "samplelate_LATE_102_9002_01_toy.ipynb": (solved(toy, shares=TWO_CLASSES), "2027-03-03 09:00"),
            "sampletwin_LATE_103_9003_01_toy.ipynb": (solved(toy, why="A guess."), "2027-03-04 12:00"),
            "sampletwin_104_9004_01_toy.ipynb": (solved(toy, shares=WRONG_SHARES, why="A guess."), "2027-02-27 10:00"),
        },
    )
    command(*first)
    assert "2 missing" in command("grade", "1")
    command("export", "--out", tmp_path / "grades.csv")
    ids = dict(zip(range(101, 107), (row[0] for row in table(tmp_path / "grades.csv")[1:])))  # by Canvas's ids
    assert "--partial" in command("export", "--format", "canvas", "--out", tmp_path / "canvas.csv", ok=False)

    command("extend", "1", ids[103], "--days", "2")
    mark("sheets")
    again = solved(toy, dice="p_double, outcomes = 0.5, 36", why="Second thoughts.")
    command(*download("second", {"sampletwin_104_9005_01_toy-1.ipynb": (again, "2027-03-01 16:00")}))
    assert "grade" in command("return", "1", "--out", tmp_path / "feedback.zip", ok=False)
    assert "1 run, 3 unchanged" in command("grade", "1")
    mark("more sheets")

    edit(toy.tests(TOY), '["a", "b", "c"] + rng.choices("abc"', '["a", "b"] + rng.choices("ab"')
    assert f"{ids[102]}, {TOY}: 4.5 → 6" in command("grade", "1")
    closing = [
        first,
        ("adjust", "1", ids[101], "--points", "-0.25", "--reason", "Agreed"),
        ("adjust", "1", ids[106], "--excuse", "--reason", "Illness"),
        ("grade", "1"),
        ("report", "1"),
        ("return", "1", "--out", tmp_path / "feedback.zip"),
        ("export", "--out", tmp_path / "grades.csv"),
        ("export", "--format", "canvas", "--out", tmp_path / "canvas.csv"),
    ]
    states = []
    for _ in range(2):  # the second time changes nothing
        for arguments in closing:
            command(*arguments)
        kept = [path for path in tmp_path.rglob("*") if path.is_file() and path.suffix != ".db"]
        states.append({path: hashlib.sha256(path.read_bytes()).digest() for path in kept})
    assert states[0] == states[1]

    # 101: 6 + 2, within the grace period, less 0.25.          102: (6 + 2) less 20% for two days.
    # 103: (6 + 0.5) less 10%, one day past the extension.     104: 3 + 2 + 0.5 for code, and 1.5.
    expected = ["7.75", "6.4", "5.85", "7", "", ""]
    rows = table(tmp_path / "grades.csv")[1:]
    assert [row[2] for row in rows] == expected
    assert [row[4] for row in rows] == ["graded"] * 4 + ["missing", "excused"]
    header, _, *students = table(tmp_path / "canvas.csv")
    assert header == ROSTER.splitlines()[0].split(",")
    assert sorted(row[1:4] + row[5:] for row in students) == [
        [f"10{n}", f"00{n}", f"s{n}", score] for n, score in enumerate([*expected[:5], "EX"], 1)
    ]
    with zipfile.ZipFile(tmp_path / "feedback.zip") as archive:
        assert "5.85" in archive.read("sampletwin_LATE_103_9003_01_toy.ipynb").decode()
        assert "Second thoughts." in archive.read("sampletwin_104_9005_01_toy-1.ipynb").decode()
    assert any(b"A guess." in path.read_bytes() for path in (toy.root / "attempts").rglob("*.ipynb"))
