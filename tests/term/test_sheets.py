"""Written answers out to sheets, and marks back."""

import csv
import shutil

import pytest
from openpyxl import load_workbook
from sqlalchemy import delete, select
from support.courses import TOY, feedback, grade, invoke, mark_in_formgrader, solved, standing, stock_gradebook, submit

from bayescamp.authoring.lessons.build import Lesson
from bayescamp.course import CONFIG, Course
from bayescamp.gradebook.tables import MarkReplaced, StoredResult
from bayescamp.term import scores

PRIOR, HOSTILE = "The prior, naïvely.", "=1+1 \x07" + "long " * 9000
ANSWERS = {"sample-a": PRIOR, "sample-b": "The prior,  naïvely.\n", "sample-c": HOSTILE, "sample-d": ""}


@pytest.fixture(scope="module")
def _graded(_toy_original, tmp_path_factory):
    course = Course(shutil.copytree(_toy_original.root, tmp_path_factory.mktemp("sheets") / "course"))
    for student, answer in ANSWERS.items():
        submit(course, student, solved(course, why=answer))
    grade(course)
    return course


@pytest.fixture
def course(_graded, tmp_path):
    return Course(shutil.copytree(_graded.root, tmp_path / "course"))


def export(course, *options, out="marking"):
    code, said = invoke(course, "mark", "export", 1, "--out", course.root / out, *options)
    assert code == 0, said
    return sorted((course.root / out).glob("*.xlsx"))


def rows(path):
    return [list(row) for row in load_workbook(path).active.values]


def fill(path, mark, comment=None, row=7, to=None):
    book = load_workbook(path)
    book.active.cell(row, 4).value, book.active.cell(row, 5).value = mark, comment
    book.save(to or path)
    return to or path


def why(course, student):
    item = standing(course, student).items[-1]
    return item.score, item.comment


def test_a_sheet_hides_names_joins_equal_answers_and_keeps_text(course):
    (sheet,) = export(course)
    _, question, model, scheme, _, hostile, prior = rows(sheet)
    assert "larger class" in question[1] and model[1] == "Because of the prior."
    assert scheme[1] == "Two points for the prior."
    assert prior[1:] == [PRIOR, "2 students", None, None]
    assert len(hostile[1]) < 32767 and f"{hostile[0]}.txt" in hostile[1]
    assert sheet.with_name(f"{hostile[0]}.txt").read_text(encoding="utf-8").count("long") == 9000
    before = sheet.read_bytes()
    assert export(course)[0].read_bytes() == before
    assert [rows(path)[5:] for path in export(course, "--markers", 3, out="shared")] == [[hostile], [prior]]


def test_marks_reach_nbgrader_and_the_feedback_once(course):
    sheet = fill(export(course)[0], 1.5, "Nearly there")
    assert "2 new marks and 2 new comments" in invoke(course, "mark", "import", sheet.parent)[1]
    assert [why(course, name) for name in ANSWERS] == [(1.5, "Nearly there")] * 2 + [(None, ""), (0, "")]
    with stock_gradebook(course) as gradebook:
        mark = gradebook.find_grade("why", TOY, TOY, "sample-b")
        assert (mark.manual_score, mark.needs_manual_grade) == (1.5, False)
    assert "Nearly there" in feedback(course, "sample-a")
    assert "0 new marks and 0 new comments" in invoke(course, "mark", "import", sheet)[1]
    code, said = invoke(course, "mark", "export", 1, "--out", sheet.parent)
    assert code == 1 and "new folder" in said and rows(sheet)[6][3] == 1.5


@pytest.mark.parametrize("headings", [True, False])
def test_a_sorted_european_csv_imports(course, headings):
    mark_in_formgrader(course, "sample-c", 1, "=см. выше")
    table = rows(fill(export(course)[0], "0,5", "Déjà vu; see above", row=6))
    path = course.root / "renamed.csv"
    with path.open("w", encoding="cp1252", errors="replace", newline="") as file:
        csv.writer(file, delimiter=";").writerows(sorted(table if headings else table[5:], key=lambda row: row[0]))
    assert invoke(course, "mark", "import", path)[0] == 0
    assert (why(course, "sample-b"), why(course, "sample-c")) == ((0.5, "Déjà vu; see above"), (1, "=см. выше"))


@pytest.mark.parametrize("mark", [2.5, -1, "nan", "1/2", "=1+1"])
def test_one_bad_mark_stops_them_all(course, mark):
    sheet = fill(fill(export(course)[0], 2), mark, row=6)
    code, said = invoke(course, "mark", "import", sheet)
    assert code == 1 and f"{sheet}, row 6: the mark" in said
    assert why(course, "sample-a") == (None, "")


def test_disagreements_unknown_codes_and_split_marks_are_named(course):
    (sheet,) = export(course)
    fill(fill(sheet, 1), 2, to=sheet.with_name("second.xlsx"))
    text = f"Code,Answer,Given by,Mark,Comment\nANS-AAAAAAAAAA,x,,1,\n,x,,1,\n{rows(sheet)[5][0]},x,,1,5\n"
    sheet.with_name("third.csv").write_text(text, encoding="utf-8")
    code, said = invoke(course, "mark", "import", sheet.parent)
    assert code == 1 and f"second.xlsx, row 7: the mark is 2, but {sheet}, row 7 gives 1" in said
    assert said.count("gave out no code") == 2 and "line 4: a cell seems to be split" in said


def test_newer_marks_survive_unless_overwritten_and_are_then_logged(course):
    mark_in_formgrader(course, "sample-c", 0.5, "Old")
    (sheet,) = export(course)
    assert rows(sheet)[6][3:] == [0.5, "Old"]
    mark_in_formgrader(course, "sample-c", 1, "New")
    assert invoke(course, "mark", "import", sheet)[0] == 0
    code, said = invoke(course, "mark", "import", fill(sheet, 2))
    assert code == 1 and "--overwrite" in said and why(course, "sample-c") == (1, "New")
    assert invoke(course, "mark", "import", sheet, "--overwrite")[0] == 0
    assert why(course, "sample-c") == (2, "New")
    with stock_gradebook(course) as gradebook:
        assert [(row.student, row.mark) for row in gradebook.db.scalars(select(MarkReplaced))] == [("sample-c", 1)]


def test_a_changed_answer_takes_no_old_mark(course):
    sheet = fill(export(course)[0], 2)
    submit(course, "sample-b", solved(course, why="No idea."))
    for command in ("import", sheet), ("export", 1, "--out", course.root / "again"):
        assert f"bayescamp grade {TOY}" in invoke(course, "mark", *command)[1]
    grade(course)
    assert "row 7: the answer has changed" in invoke(course, "mark", "import", sheet, "--overwrite")[1]
    assert why(course, "sample-b") == (None, "")


def test_export_refuses_the_handouts_folder_and_answers_that_were_never_stored(course):
    assert "course's own files" in invoke(course, "mark", "export", 1, "--out", course.root / "notebooks" / TOY)[1]
    with stock_gradebook(course) as gradebook:
        gradebook.db.execute(delete(StoredResult))
        gradebook.db.commit()
    assert "bayescamp grade" in invoke(course, "mark", "export", 1, "--out", course.root / "marking")[1]


def test_written_answers_can_be_left_ungraded(course):
    source = course.solution(TOY).read_bytes()
    with (course.root / CONFIG).open("a", encoding="utf-8") as file:
        file.write('c.Bayescamp.written_answers = {1: "ungraded"}\n')
    course = Course(course.root)
    grade(course, student="sample-a")
    summary = standing(course, "sample-a").summary
    assert (summary.status, summary.score, summary.max_score, summary.unmarked) == ("graded", 6, 6, 0)
    Lesson.read(course, TOY).write()
    assert "why? (not graded)" in course.handout(TOY).read_text(encoding="utf-8")
    assert course.solution(TOY).read_bytes() == source and export(course) == []


def test_a_mark_stops_counting_when_its_question_does(course):
    mark_in_formgrader(course, "sample-a", 2)
    with (course.root / CONFIG).open("a", encoding="utf-8") as file:
        file.write('c.Bayescamp.written_answers = "ungraded"\n')
    grade(Course(course.root), student="sample-a")
    assert standing(course, "sample-a").summary.score == 6


def test_importing_a_mark_writes_the_feedback_of_only_those_whom_it_marks(course, monkeypatch):
    sheet, written = fill(export(course)[0], 1, row=6), []
    monkeypatch.setattr(scores, "write_feedback", lambda _, __, one, *___: written.append(one.summary.student))
    assert "2 answers left to mark" in invoke(course, "mark", "import", sheet)[1] and written == ["sample-c"]


def test_a_percentage_is_not_taken_for_points(course):
    (sheet,) = export(course)
    book = load_workbook(fill(sheet, 0.5))
    book.active["D7"].number_format = "0%"
    book.save(sheet)
    assert "row 7: the mark '50%' is not a number" in invoke(course, "mark", "import", sheet)[1]


def test_titles_and_totals_are_passed_over_and_other_faults_are_few_lines(course):
    code, path = rows(export(course)[0])[6][0], course.root / "marks.csv"
    text = f"Details,Values,\nCode,Mark,Comment\n{code},1.5,\nTotal,1.5,\n"
    for more, message in [
        (f"Code,Comment,Mark\n{code},,1\n", "different orders"),
        ("x,1,\n" * 1000, "And 980 more problems"),
        (f"{code},1, 5\n", "seems to be split"),
        ("", "2 new marks"),
    ]:
        path.write_text(text + more, encoding="utf-8")
        said = invoke(course, "mark", "import", path)[1]
        assert message in said and len(said.splitlines()) < 25
    assert why(course, "sample-a") == (1.5, "")
