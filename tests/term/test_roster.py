import openpyxl
import pytest
from support.courses import invoke, stock_gradebook
from support.downloads import ROSTERS, WORKSHEET, collect, enrol, filed
from typer.testing import CliRunner

from bayescamp.cli import app
from bayescamp.course import Course
from bayescamp.errors import CourseError
from bayescamp.gradebook import people
from bayescamp.lms.shapes import Person
from bayescamp.term.collecting import owners
from bayescamp.term.roster import enrolling
from bayescamp.term.roster.enrolling import read_roster


def read(tmp_path, text, encoding="utf-8"):
    (path := tmp_path / "roster.csv").write_text(text, encoding=encoding)
    return [(one.id, one.first_name, one.last_name) for one in read_roster(path).people]


def students(course):
    with stock_gradebook(course) as gradebook:
        return {one.id: one.last_name for one in gradebook.students}


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffid,first_name,last_name\n007,Zoë,Sample\n",
        "Sample class, autumn\n\nStudent ID;Given name;Surname\n007;Zoë;Sample\n;;\n",
        'Username,Name\n 007 ,"Sample, Zoë"\n',
        "Student,Student number\nZoë Sample,007\n",
    ],
)
def test_rosters_as_people_save_them(tmp_path, text):
    assert read(tmp_path, text) == [("007", "Zoë", "Sample")]


def test_a_workbook_keeps_leading_zeros(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Sample class"], ["ID", "Name"], [7, "One Sample"], ["008", "Two Sample"]):
        book.active.append(row)
    book.active["A3"].number_format = "000"
    book.save(tmp_path / "class.xlsx")
    assert [one.id for one in read_roster(tmp_path / "class.xlsx").people] == ["007", "008"]


@pytest.mark.parametrize("system", ROSTERS)
def test_each_gradebook_export_is_a_roster(tmp_path, system):
    assert [one[0] for one in read(tmp_path, ROSTERS[system])] == ["007", "twin_a", "twin_b"]


def test_blackboards_tab_separated_export_and_moodles_worksheet(tmp_path):
    text = '"Last Name"\t"First Name"\t"Username"\t"Student ID"\n"Sample"\t"One"\t"007"\t""\n'
    assert read(tmp_path, text, "utf-16") == [("007", "One", "Sample")]
    assert read(tmp_path, WORKSHEET)[0] == ("one@example.org", "One", "Sample")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,name\n../up,A\nCON,B\n,C\n", "line 2: '../up' cannot name.*line 3: 'CON'.*line 4: there is no id"),
        ("id,name\nab,A\nAB,B\n", "line 3: AB is also on line 2"),
        ("id,name\n1.23E+11,A\n", "has rounded"),
        ("id,name\na,One\nb,Sample, Jr.\nc,Three\n", "line 3 has more cells"),
        ("name,age\nA,1\n", "needs a header row"),
        ("id,name\n", "no students"),
    ],
)
def test_faults_are_named(tmp_path, text, message):
    with pytest.raises(CourseError, match=message):
        read(tmp_path, text)


def test_init_takes_a_roster_and_a_bad_one_leaves_nothing(toy, tmp_path, monkeypatch):
    monkeypatch.setattr(Course, "stock", lambda: toy)
    command = ["init", str(tmp_path / "new"), "--roster", str(tmp_path / "roster.csv")]
    (tmp_path / "roster.csv").write_text("id\na/b\n")
    assert "a/b" in str(CliRunner().invoke(app, command).exception) and not (tmp_path / "new").exists()
    (tmp_path / "roster.csv").write_text(ROSTERS["canvas"])
    assert "3 students" in CliRunner().invoke(app, command).output
    assert students(Course(tmp_path / "new")) == {"007": "Sample, Jr.", "twin_a": "Sample", "twin_b": "Sample"}


def test_an_update_deletes_nobody_and_changes_no_id(toy):
    enrol(toy, "id,name\n0001,One Sample\ngone,Two Sample\n")
    printed = enrol(toy, "canvas")
    assert "2 new: twin_a, twin_b" in printed and "kept with their work: gone" in printed
    assert students(toy) == {"0001": "Sample, Jr.", "gone": "Sample", "twin_a": "Sample", "twin_b": "Sample"}
    assert "0 new" in enrol(toy, "canvas")
    assert "no file" in invoke(toy, "roster", "absent.csv")[1]


@pytest.mark.parametrize("written", ["4101.0", '"4,101"', "4\xa0101", "4.101E+03", "'4101", '"=""4101"""', "４１０１"])
def test_an_id_that_a_spreadsheet_took_for_a_number(tmp_path, written):
    assert read(tmp_path, f"id,name\n{written},One\xa0Sample\n") == [("4101", "One", "Sample")]


def test_a_workbook_cannot_hold_a_very_long_id_as_a_number(tmp_path):
    book = openpyxl.Workbook()
    for row in ["ID"], [123456789012345678]:
        book.active.append(row)
    book.save(tmp_path / "class.xlsx")
    with pytest.raises(CourseError, match="row 2: a spreadsheet has rounded"):
        read_roster(tmp_path / "class.xlsx")


@pytest.mark.parametrize("last", ["Total,2", "TOTAL:,2 students", ",Total: 2", "Average,", "2 students,"])
def test_a_row_of_totals_is_no_student(tmp_path, last):
    assert [one[0] for one in read(tmp_path, f"id,name\nmax,One Sample\ns2,Two Sample\n{last}\n")] == ["max", "s2"]


@pytest.mark.parametrize(
    ("last", "message"),
    [
        ("Count,2", "row of totals"),
        ("Yhteensä,2", "row of totals"),
        ("Mean,", "row of totals"),
        ("Total,2 enrolled", "row of totals"),
        ("NaN,Three Sample", "no id"),
        ("4.103,Three Sample", "points between its thousands"),
    ],
)
def test_a_row_that_is_unlike_a_students_is_named(tmp_path, last, message):
    with pytest.raises(CourseError, match=f"line 4: .*{message}"):
        read(tmp_path, f"id,name\n4101,One Sample\n4102,Two Sample\n{last}\n")


@pytest.mark.parametrize("text", ["id\ns1\ns2\nCount\n", "name,id\nOne,101\nMax,102\nCount,2\n"])
def test_a_summary_is_named_whichever_column_has_its_label(tmp_path, text):
    with pytest.raises(CourseError, match="^[^:]*line 4: [^:]*row of totals[^:]*$"):
        read(tmp_path, text)


def test_a_thousand_bad_ids_get_a_short_message(tmp_path):
    with pytest.raises(CourseError, match="995 more rows") as error:
        read(tmp_path, "id\n" + "".join(f"{n}/{'x' * 200}\n" for n in range(1000)))
    assert len(str(error.value)) < 800


def test_canvas_keeps_its_points_in_any_order_and_its_ids_without_a_point(toy, tmp_path):
    text = "Lesson 1 (55),Section,SIS Login ID,ID,Student\n50.00,,,,  Points Possible\n,A,one,101.0,One Sample\n"
    enrol(toy, text)
    assert read_roster(tmp_path / "roster.csv").form[0]["points"] == 50
    assert collect(toy, {"sampleone_101_900_a.ipynb": "work"})[0] == 0 and filed(toy) == {"one/a.ipynb": "work"}


def test_moodles_gradebook_need_not_give_everyone_an_id_number(tmp_path):
    text = "First name,Last name,ID number,Email address\nOne,Sample,S1,a@example.org\nTwo,Sample,,b@example.org\n"
    assert read(tmp_path, text) == [("S1", "One", "Sample"), ("b@example.org", "Two", "Sample")]


@pytest.mark.parametrize("ids", [("0041", "41"), ("41", "0041")])
def test_lost_leading_zeros_make_no_second_student(toy, ids):
    for student in ids:
        enrol(toy, f"id,name\n{student},One Sample\n")
    assert list(students(toy)) == [ids[0]]
    assert collect(toy, {"0041.ipynb": "work"})[0] == 0


def test_a_repeated_roster_compares_each_student_with_few_and_rewrites_none(toy, monkeypatch):
    text = "id,email\n" + "".join(f"s{n},office@example.org\n" for n in range(200))
    enrol(toy, text)
    compared, same_student = [], enrolling.same_student
    monkeypatch.setattr(
        enrolling, "same_student", lambda one, known: compared.extend(known) or same_student(one, known)
    )
    monkeypatch.delattr(people, "save")
    assert "0 new" in enrol(toy, text) and len(compared) == 200


def test_a_worksheets_row_is_compared_with_few_students(monkeypatch):
    known = {f"s{n}": Person(f"s{n}", known_as={"email": f"{n}@example.org"}) for n in range(200)}
    compared, found = [], owners.Owners(known, is_open=False)
    monkeypatch.setattr(
        owners, "same_student", lambda one, few: compared.extend(few) or enrolling.same_student(one, few)
    )
    assert [found.of_row({"Email address": f"{n}@Example.org"}) for n in range(200)] == list(known) == compared
