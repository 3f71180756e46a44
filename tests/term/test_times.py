"""A time is read as it was meant, or refused."""

from datetime import UTC, date, datetime, time
from zoneinfo import ZoneInfo

import openpyxl
import pytest
from support.courses import invoke, solved, submit

from bayescamp.errors import CourseError
from bayescamp.gradebook.opening import open_gradebook
from bayescamp.lms.shapes import Person
from bayescamp.term.collecting.owners import Owners
from bayescamp.term.collecting.submission_times import read_times, times_in
from bayescamp.term.deadlines.timestamps import set_zone, submission_time
from bayescamp.times import read_time

PARIS = ZoneInfo("Europe/Paris")
READ = {
    "2027-03-01 16:45:00": [
        *("2027-03-01 17:45", "2027-03-01T17:45:00", "2027-03-01 17.45", "2027/03/01 17:45:00", "2027.3.1 17h45"),
        *("2027-03-01 5:45 PM", "2027-03-01 5.45pm", "2027-03-01 5:45\u202fp.m.", "20270301T1745", "2027-W09-1 17:45"),
        *("Monday, 1 March 2027, 5:45 PM", "Mar 1st, 2027 at 5:45pm", "01-Mar-2027 17:45", "17:45, 1 March 2027"),
        *("2027-03-01 16:45 GMT", "2027-03-01T16:45Z", "2027-03-01 17:45 CET", "2027-03-01 18:45 UTC+2"),
        *("2027-03-01T11:45:00-05:00", "2027-03-01 11:45 America/New_York", "Mon, 01 Mar 2027 22:15:00 +0530"),
        *("Mon Mar  1 16:45:00 UTC 2027", "Mon Mar 01 2027 17:45:00 GMT+0100 (Central European Standard Time)"),
    ],
    "2027-03-08 22:59:00": ["2027-03-08 23.59"],
    "2027-03-01 22:59:59": ["2027-03-01", "1 March 2027"],
    "2027-03-01 23:59:59": ["2027-03-01 UTC", "2027-03-01Z", "2027-03-01 +00:00"],
    "2027-03-01 23:00:00": ["2027-03-01 24:00", "2027-03-02 12:00 AM", "2027-03-02 00:00"],
    "2027-03-14 11:00:00": ["14/03/2027 12pm", "3/14/2027 12:00", "14.03.2027 12.00", "2027-03-14 12"],
    "2027-10-31 01:30:00": ["2027-10-31 02:30 CET", "2027-10-31 02:30 +0100"],
}
REFUSED = {
    "can be read": [
        *("March 2027 17:00", "1 March 17:00", "17:00", "1/3/27 17:00", "2027-02-30", "2027-03-01 17.5"),
        *("2027-03-01 09-10", "2027-03-01 17,45", "2027-03-01 13:00 AM", "2027-03-01 0.25", "2027-03-01 17:00-18:00"),
        *("2027-03-01 5", "2027-03-01 25:00", "1 Marsh 2027", "0027-03-01", "9" * 5000),
    ],
    "day or the month first": ["01/03/2027 17:00"],
    "wrong day of the week": ["Tuesday, 1 March 2027 17:00"],
    "count of days": ["46447.74"],
    "clocks go forward": ["2027-03-28 02:30", "28 March 2027, 2:30 AM"],
    "happens twice": ["2027-10-31 02:30"],
    "not the course's time zone": ["2027-03-01 17:00 CST", "2027-07-01 17:00 CET"],
    "no known time zone": ["2027-03-01 17:00 Europe/Nowhere"],
}


@pytest.mark.parametrize("utc", READ)
def test_every_spelling_of_a_deadline_gives_the_same_time(utc):
    assert {text: str(read_time(text, PARIS, whole_day=True)) for text in READ[utc]} == dict.fromkeys(READ[utc], utc)


@pytest.mark.parametrize("message", REFUSED)
def test_a_time_that_leaves_anything_open_is_refused(message):
    for text in REFUSED[message]:
        with pytest.raises(CourseError, match=message) as error:
            read_time(text, PARIS, whole_day=True)
        assert text[:20] in str(error.value) and len(str(error.value)) < 250


def times(path, text=None, zone=UTC):
    if text is not None:
        (path := path / "times.csv").write_text(text, encoding="utf-8")
    owners = Owners({student: Person(student) for student in ("a", "b", "0041")}, False)
    found, strays = times_in(read_times(path), owners, zone)
    return {student: str(moment) for student, moment in found.items()} | dict.fromkeys(strays)


@pytest.mark.parametrize(
    "text",
    [
        "student,Date,Time submitted\na,2027-03-01,09:45\n",
        "Time;Student;Due date;Submission date\n9.45;a;2027-02-01;1 Mar 2027\n",
        "student,date,time\na,2027-03-01 00:00:00,09:45:00\n",
        "student,initials,time,half\na,PM,2027-03-01 9:45,am\n",
        "student,date,timestamp\na,2027-03-01,2027-03-01 09:45\n",
        "student,submitted,time\na,Yes,2027-03-01 09:45\nb,No,\n",
        "student,time,time zone\na,2027-03-01 04:45,America/New_York\n",
        "student,time,Time zone (IANA)\na,2027-03-01 04:45,America/New_York\n",
        "student,time,GMT offset\na,2027-03-01 04:45,-05:00\n",
        "student,time,tz name\na,2027-03-01 10:45,Europe/Paris\n",
        "student,time\na,2027-03-01 9:45 AM\nb,-\n0041,N/A\nTotal,1\n",
        "student,time\na,2027/03/01 09:45:00\na,2027-02-01 09:45\n",
    ],
)
def test_tables_of_times_as_people_save_them(tmp_path, text):
    assert times(tmp_path, text) == {"a": "2027-03-01 09:45:00"}


@pytest.mark.parametrize("title", ["AM/PM", "Meridiem"])
def test_a_column_of_am_and_pm_counts_under_any_title(tmp_path, title):
    assert times(tmp_path, f"student,time,{title}\na,2027-03-01 9:45,PM\n") == {"a": "2027-03-01 21:45:00"}


@pytest.mark.parametrize("title", ["Time (UTC)", "UTC time", "gmt_timestamp"])
def test_a_title_can_name_the_zone(tmp_path, title):
    assert times(tmp_path, f"student,{title}\na,2027-03-01 09:45\n", PARIS) == {"a": "2027-03-01 09:45:00"}


@pytest.mark.parametrize("student", ["41", "41.0", "4.1E+01", "'0041"])
def test_an_id_that_a_spreadsheet_took_for_a_number(tmp_path, student):
    found = times(tmp_path, f"student,time\n{student},2027-03-01 09:45\n42,2027-03-01 09:45\n")
    assert found == {"0041": "2027-03-01 09:45:00", "times.csv, line 3": None}


@pytest.mark.parametrize(("other", "month"), [("14/03/2027", "03-01"), ("03/14/2027", "01-03")])
def test_a_columns_other_dates_show_whether_the_day_comes_first(tmp_path, other, month):
    assert times(tmp_path, f"id,time\na,01/03/2027 09:45\nb,{other} 09:45\n")["a"] == f"2027-{month} 09:45:00"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("student,date\na,2027-03-01\n", "line 2: '2027-03-01' has no time of day"),
        ("student,date,time\na,2027-03-01,\n", "no time of day"),
        ("student,date,time\na,2027-03-01 00:00:00,\n", "no time of day"),
        ("student,time\na,March 2027 17:00\n", "line 2: 'March 2027 17:00' is not a whole date"),
        ("student,time\na,yesterday\n", "line 2: 'yesterday'"),
        ("student,time\na,01/03/2027 9:45\nb,14/03/2027 9:45\nb,03/14/2027 9:45\n", "line 2.*month first"),
        ("student,date,submitted at\na,2027-03-05 10:00,2027-03-01 09:45\n", "line 2 has several dates"),
        ("id,student,time\nb,a,2027-03-01 09:45\n", "both a and b"),
        pytest.param("student,time\n" + "a,soon\n" * 1000, "And 990 more rows.$", id="many"),
    ],
)
def test_a_doubtful_row_is_named(tmp_path, text, message):
    with pytest.raises(CourseError, match=message):
        times(tmp_path, text)


def test_a_workbooks_midnight_is_a_time_and_its_bare_date_is_not(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "times.xlsx"
    for row in ["student", "date", "time"], ["a", None, datetime(2027, 3, 1)], ["b", date(2027, 3, 1), time(9, 45)]:
        book.active.append(row)
    book.save(path)
    assert times(path) == {"a": "2027-03-01 00:00:00", "b": "2027-03-01 09:45:00"}
    book.active["C3"] = None
    book.save(path)
    with pytest.raises(CourseError, match="row 3.*no time of day"):
        times(path)


@pytest.mark.parametrize(
    "text",
    ["17:00:00.000000 UTC", "17:00\n", "5:00 PM", "18:00:00.000000 +0100", "13:00:00.000000 EDT", "20:00:00.0 +03"],
)
def test_a_timestamp_is_in_the_zone_that_it_names(tmp_path, text):
    (tmp_path / "timestamp.txt").write_text(f"2027-07-01 {text}")
    assert submission_time(tmp_path) == datetime(2027, 7, 1, 17)


def test_the_courses_zone_settles_an_abbreviation_with_several_meanings(toy, tmp_path):
    (tmp_path / "timestamp.txt").write_text("2027-01-15 11:00:00.000000 CST")
    with open_gradebook(toy) as db:
        set_zone(db, "UTC")
        assert submission_time(tmp_path, db) is None
        set_zone(db, "America/Chicago")
        assert submission_time(tmp_path, db) == datetime(2027, 1, 15, 17)


def test_grade_names_a_timestamp_that_it_cannot_read(toy):
    for student, content in {"a": b"March 2027", "b": b"2027-03-01", "c": b"\xff\xfe2\x00"}.items():
        (path := submit(toy, student, solved(toy)).with_name("timestamp.txt")).write_bytes(content)
        assert submission_time(path.parent) is None
    printed = invoke(toy, "grade", "1", "--jobs", "1")[1]
    assert all(f"timestamp.txt of {student} is not used" in printed for student in "abc")
