import stat
import zipfile
from pathlib import Path

import pytest
from support.courses import TOY, invoke
from support.downloads import ROSTERS, WORKSHEET, collect, enrol, filed, written, zipped

from bayescamp.course import CONFIG

MORNING = "2026-12-25 09:05:00.000000 UTC"


@pytest.mark.parametrize(
    ("system", "name", "timed"),
    [
        ("canvas", "samplejrone_101_900_a_1.ipynb", False),
        ("canvas", "submissions/samplejrone_LATE_101_900_a_1.ipynb", False),
        ("moodle", "One Sample_31_assignsubmission_file/a_1.ipynb", False),
        ("moodle", "all/One Sample_31_assignsubmission_file_/a_1.ipynb", False),
        ("moodle", "One Sample_31_assignsubmission_file_a_1.ipynb", False),
        ("blackboard", "My_title_007_attempt_2026-12-25-09-05-00_a_1.ipynb", True),
        ("brightspace", "71-5 - One Sample - Dec 25, 2026 905 AM/a_1.ipynb", True),
        ("brightspace", "71-5 - One Sample - Dec 25, 2026 905 AM - a_1.ipynb", True),
        ("brightspace", "71-5 - 0001 - Nick Name- 25 December, 2026 905 AM - a_1.ipynb", True),
        ("brightspace", "71-5 - 007 - One Sample - Dec 25, 2026 0905/a_1.ipynb", True),
        ("plain", "007/a_1.ipynb", False),
        ("plain", f"all\\007\\{TOY}\\a_1.ipynb", False),
    ],
)
def test_each_download_is_filed_and_repeating_changes_nothing(toy, system, name, timed):
    enrol(toy, system)
    members = {name: "work", f"__MACOSX/._{name}": "", ".DS_Store": ""}
    members |= {"index.html": ""} if system == "brightspace" else {}
    members |= {"My_title_007_attempt_2026-12-25-09-05-00.txt": "Name: One (007)"} if system == "blackboard" else {}
    for expected in ("filed 1 submission;", "filed 0 submissions; 1 collected before"):
        code, printed = collect(toy, members)
        assert code == 0 and expected in printed and ("holds no times" in printed) != timed
        assert filed(toy) == {"007/a_1.ipynb": "work"} | ({"007/timestamp.txt": MORNING} if timed else {})
    assert filed(toy, "attempts") == {}


def test_without_a_roster_the_ids_are_taken_as_they_come(toy):
    assert collect(toy, {"a.ipynb": "a", f"b/{TOY}.ipynb": "b", f"x/c/{TOY}/n.ipynb": "c"})[0] == 0
    assert filed(toy) == {f"a/{TOY}.ipynb": "a", f"b/{TOY}.ipynb": "b", "c/n.ipynb": "c"}
    assert collect(toy, {"all/d.ipynb": "", f"{TOY}.ipynb": ""})[1].count("Not filed") == 2


def test_what_cannot_be_filed_is_named_and_the_rest_is_filed(toy, tmp_path):
    enrol(toy, "plain")
    with (toy.root / CONFIG).open("a") as config:
        config.write("\nc.Bayescamp.file_megabytes = 1\n")
    link = zipfile.ZipInfo("007/link.ipynb")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    bomb = zipped(tmp_path / "own.zip", {"big": "0" * 3_000_000}).read_bytes()
    escape = zipped(tmp_path / "own.zip", {"../out.ipynb": ""}).read_bytes()
    bad = {"007/../../out.ipynb": "", f"{tmp_path}/007/out.ipynb": "", "stranger.ipynb": "", "notes.txt": ""}
    bad |= {"007/huge.ipynb": "0" * 1_000_001, "007/bomb.zip": bomb, "007/escape.zip": escape}
    code, printed = collect(toy, bad | {link: "elsewhere", "twin_a.ipynb": "a", "twin_b/essay.pdf": "b"})
    assert code == 1 and all(f"Not filed: {name}: " in printed for name in (*bad, link.filename))
    assert filed(toy) == {f"twin_a/{TOY}.ipynb": "a", "twin_b/essay.pdf": "b"}
    assert not list(tmp_path.rglob("out.ipynb"))


def test_a_folder_is_collected_without_following_links(toy, tmp_path):
    enrol(toy, "plain")
    (folder := tmp_path / "in" / "007").mkdir(parents=True)
    (folder / "a.ipynb").write_text("work")
    (folder / "b.ipynb").symlink_to(toy.solution(TOY))
    code, printed = invoke(toy, "collect", "1", folder.parent)
    assert code == 1 and "b.ipynb: it is a link" in printed and filed(toy) == {"007/a.ipynb": "work"}


def test_a_students_own_files_set_no_time_and_pose_as_nobody(toy, tmp_path):
    enrol(toy, "canvas")
    own = zipped(tmp_path / "own.zip", {"work/a.ipynb": "a", "Timestamp.txt": "2000", "__MACOSX/x": ""}).read_bytes()
    members = {"one_101_900_own.zip": own, "twin_102_901_timestamp.txt": "2000", "twin_b/one_101_999_a.ipynb": "b"}
    assert collect(toy, members)[0] == 0
    assert set(filed(toy)) == {
        "007/work/a.ipynb",
        "007/student-Timestamp.txt",
        "twin_a/student-timestamp.txt",
        "twin_b/one_101_999_a.ipynb",
    }


def test_moodles_namesakes_and_times_need_its_own_worksheet(toy):
    enrol(toy, "moodle")
    members = {f"Twin Sample_{number}_assignsubmission_file/a.ipynb": str(number) for number in (32, 33)}
    code, printed = collect(toy, members)
    assert code == 1 and "could be twin_a or twin_b" in printed and filed(toy) == {}
    other = written(toy, "other.csv", WORKSHEET.replace("Participant 3", "Participant 4"))
    assert "this assignment's own" in collect(toy, members, "--times", other)[1]
    assert collect(toy, members, "--times", written(toy, "sheet.csv", WORKSHEET))[0] == 0
    time = "2026-12-25 13:30:00.000000 UTC"
    assert filed(toy) == {"twin_a/a.ipynb": "32", "twin_a/timestamp.txt": time, "twin_b/a.ipynb": "33"}


def test_brightspaces_namesakes_need_their_ids(toy):
    enrol(toy, "brightspace")
    members = {f"{user}-5 - Twin Sample - Dec 25, 2026 1205 AM/a.ipynb": str(user) for user in (72, 73)}
    assert "LMS ID" in collect(toy, members)[1] and filed(toy) == {}
    enrol(toy, "id,LMS ID\ntwin_a,72\ntwin_b,73\n")
    assert collect(toy, members)[0] == 0 and filed(toy)["twin_b/a.ipynb"] == "73"
    assert filed(toy)["twin_a/timestamp.txt"].startswith("2026-12-25 00:05")
    members = {f"{user}-5 - One Sample - Dec 25, 2026 905 AM/a.ipynb": "" for user in (71, 79)}
    assert collect(toy, members)[1].count("two people") == 2


def test_blackboards_usernames_may_hold_underscores(toy):
    enrol(toy, "blackboard")
    assert collect(toy, {f"T_1_twin_{x}_attempt_2026-12-25-09-05-00_a.ipynb": x for x in "ab"})[0] == 0
    assert (filed(toy)["twin_a/a.ipynb"], filed(toy)["twin_b/a.ipynb"]) == ("a", "b")


def test_blackboards_receipt_says_where_the_username_begins(toy):
    enrol(toy, "blackboard")
    stem = "T_x_007_attempt_2026-12-25-09-05-00"

    def download(username):
        return {f"{stem}_a.ipynb": "work", f"{stem}.txt": f"Name: One (1) Sample ({username})\r\nAssignment: T\r\n"}

    code, printed = collect(toy, download("x_007"))
    assert code == 1 and "x_007 is not on the roster" in printed and filed(toy) == {}
    assert collect(toy, download("007"))[0] == 0 and filed(toy)["007/a.ipynb"] == "work"


@pytest.mark.parametrize(
    ("who", "student"), [("T_x_007", None), (f"{TOY}_x_007", None), (f"{TOY}_007", "007"), ("T_twin_a", "twin_a")]
)
def test_without_a_receipt_the_end_of_a_username_is_not_taken_for_another(toy, who, student):
    enrol(toy, "blackboard")
    code, printed = collect(toy, {f"{who}_attempt_2026-12-25-09-05-00_a.ipynb": "work"})
    assert {name.partition("/")[0] for name in filed(toy)} == {student} - {None}
    assert bool(code) == ("x_007 is not on the roster" in printed) == (student is None)


def test_canvass_number_on_a_resubmission_is_dropped_from_the_lessons_name(toy):
    enrol(toy, "canvas")
    assert collect(toy, {f"one_101_950_{TOY}-1.ipynb": "work", "one_101_951_data-2.csv": "data"})[0] == 0
    assert filed(toy) == {f"007/{TOY}.ipynb": "work", "007/data-2.csv": "data"}


ATTEMPTS = {
    "canvas": ("one_101_900_a.ipynb", "one_101_950_a-1.ipynb"),
    "blackboard": ("T_007_attempt_2026-12-24-09-00-00_a.ipynb", "T_007_attempt_2026-12-25-09-00-00_a.ipynb"),
    "brightspace": tuple(f"71-5 - One Sample - Dec 25, 2026 {time}/a.ipynb" for time in ("1105 AM", "105 PM")),
    "moodle": ("One Sample_31_assignsubmission_file/a.ipynb",) * 2,
}


def work(course, part):
    return [text for name, text in filed(course, part).items() if name.endswith(".ipynb")]


@pytest.mark.parametrize("system", ATTEMPTS)
@pytest.mark.parametrize("order", [(0, 1, 0, 1), (1, 0, 0)])
def test_the_latest_attempt_counts_in_whatever_order_downloads_come(toy, system, order):
    enrol(toy, system)
    for at in order:
        assert collect(toy, {ATTEMPTS[system][at]: ("old", "new")[at]}, day=1 + at)[0] == 0
    assert (work(toy, "submitted"), work(toy, "attempts")) == (["new"], ["old"])


@pytest.mark.parametrize("system", ["canvas", "blackboard", "brightspace"])
def test_several_attempts_in_one_download(toy, system):
    enrol(toy, system)
    for _ in range(2):
        collect(toy, dict(zip(ATTEMPTS[system][::-1], ("new", "old"))))
        assert (work(toy, "submitted"), work(toy, "attempts")) == (["new"], ["old"])


def test_times_can_be_given_afterwards_in_any_zone(toy):
    enrol(toy, "canvas")
    members = {"one_101_900_a.ipynb": "a"}
    times = written(toy, "times.csv", "student,time\n101,01/02/2026 10:05\n")
    assert "line 2" in collect(toy, members, "--times", times)[1] and filed(toy) == {}
    collect(toy, members)
    times.write_text("student,time\n101,2026-12-25 10:05\nstranger,2026-12-25 10:05\n")
    code, printed = collect(toy, members, "--times", times, "--timezone", "Europe/Paris")
    assert code == 0 and "nobody on the roster: times.csv, line 3" in printed and "no times" not in printed
    assert "filed 0 submissions; 1 collected before" in printed
    assert filed(toy)["007/timestamp.txt"] == MORNING and filed(toy, "attempts") == {}


def test_a_wrong_download_or_zone_gets_one_line(toy):
    assert "not a zip" in invoke(toy, "collect", "1", written(toy, "cut.zip", "PK"))[1]
    assert "no zip or folder" in invoke(toy, "collect", "1", "absent.zip")[1]
    assert "course's own" in invoke(toy, "collect", "1", toy.root)[1]
    assert "no time zone" in collect(toy, {"a.ipynb": ""}, "--timezone", "Nowhere")[1]


@pytest.mark.parametrize("roster", ["canvas", None])
def test_canvass_test_student_is_skipped_and_anonymous_work_is_refused_as_such(toy, roster):
    if roster:
        enrol(toy, roster)
    code, printed = collect(toy, {"studenttest_199_900_a.ipynb": ""})
    assert code == 0 and "Test Student" in printed
    code, printed = collect(toy, {f"anon_aB3xZ_101_{TOY}.ipynb": "", f"LATE_anon_54321_102_{TOY}.ipynb": ""})
    assert code == 1 and printed.count("graded anonymously") == 2 and filed(toy) == {}


def test_canvass_groups_text_entries_and_ids_with_a_point(toy):
    enrol(toy, ROSTERS["canvas"].replace(",101,", ",101.0,"))
    members = {"2cats_101_900_a.ipynb": "a", "team_b2_LATE_102_901_b.ipynb": "b", "sampletwin_103_text.html": "c"}
    code, printed = collect(toy, members)
    assert code == 0 and "a group's work: 2cats under 007, team_b2 under twin_a." in printed
    assert filed(toy) == {"007/a.ipynb": "a", "twin_a/b.ipynb": "b", "twin_b/text.html": "c"}


def test_canvass_columns_may_come_in_any_order(toy):
    enrol(toy, 'Lesson 1 (55),Section,ID,Student\n8,,,Points Possible\n,A,101,"Sample, One"\n')
    assert collect(toy, {"sampleone_101_900_a.ipynb": "a"})[0] == 0 and filed(toy) == {"101/a.ipynb": "a"}


def test_moodles_anonymous_work_waits_for_a_worksheet_with_names(toy):
    enrol(toy, "moodle")
    members = {"Participant_32_assignsubmission_file/a.ipynb": "a"}
    blind = written(toy, "blind.csv", "Identifier,Grade,Last modified (submission)\nParticipant 32,,2026-12-25 09:05\n")
    for code, printed in (collect(toy, members), collect(toy, members, "--times", blind), invoke(toy, "roster", blind)):
        assert code == 1 and "Reveal student identities" in printed and filed(toy) == {}
    assert collect(toy, members, "--times", written(toy, "sheet.csv", WORKSHEET))[0] == 0
    assert filed(toy)["twin_a/a.ipynb"] == "a"


def test_a_moodle_group_is_not_taken_for_the_participant_with_its_number(toy):
    enrol(toy, "moodle")
    sheet = written(toy, "sheet.csv", WORKSHEET)
    invoke(toy, "roster", sheet)
    for options in ((), ("--times", sheet)):
        code, printed = collect(toy, {"Owls_31_assignsubmission_file/a.ipynb": "a"}, *options)
        assert code == 1 and "group's work" in printed and filed(toy) == {}


def test_moodles_gradebook_is_a_roster_though_some_have_no_id_number(toy):
    header = "First name,Last name,ID number,Email address,Course total (Real),Last downloaded from this course\n"
    enrol(toy, f"{header}One,Sample,n1,one@example.org,-,1\nTwo,Sample,,two@example.org,-,1\n")
    members = {f"{name} Sample_3{at}_assignsubmission_file/a.ipynb": name for at, name in enumerate(("One", "Two"))}
    assert "grading worksheet" in collect(toy, members, "--times", toy.root.parent / "roster.csv")[1]
    assert collect(toy, members)[0] == 0 and filed(toy) == {"n1/a.ipynb": "One", "two@example.org/a.ipynb": "Two"}


def test_brightspaces_student_number_tells_namesakes_apart(toy):
    enrol(toy, "brightspace")
    names = {"72-5 - 0002 - Twin Sample": "a", "73-5 - 0003 - Twin Sample": "b", "79-5 - 0009 - One Sample": "c"}
    code, printed = collect(toy, {f"{name}- 1 May, 2027 905 AM - a.ipynb": text for name, text in names.items()})
    assert code == 1 and "0009 is not on the roster" in printed and work(toy, "submitted").count("c") == 0
    assert (filed(toy)["twin_a/a.ipynb"], filed(toy)["twin_b/a.ipynb"]) == ("a", "b")


def test_files_that_were_zipped_together_stay_together(toy, tmp_path):
    def own(members):
        return zipped(tmp_path / "own.zip", members).read_bytes()

    enrol(toy, "id\nnested\ndeep\ntwice\nclash\n")
    pair, deep = {"work/a.ipynb": "a", "work/helpers.py": "h"}, "1/2/3/4/5/6/7"
    members = {
        "nested/in/own.zip": own({"outer/inner.zip": own(pair), "outer/data.zip": own({"rows.csv": ""})}),
        "nested/more.zip": own({"b.ipynb": "b", "many.zip": own({f"{number}.ipynb": "" for number in range(201)})}),
        "deep/own.zip": own({f"{deep}/a.ipynb": "a", f"{deep}/data/rows.csv": ""}),
        "twice/first.zip": own(pair),
        "twice/second.zip": own(pair | {"work/a.ipynb": "newer"}),
        "clash/own.zip": own(pair | {"work/A.ipynb": "A"}),
    }
    assert collect(toy, members)[0] == 0
    root = toy.root / "submitted"
    assert {path.relative_to(root).as_posix().replace(f"/{TOY}", "") for path in root.rglob("*.*")} == {
        *(f"{folder}/{name}" for folder in ("nested/in/outer", "twice", "twice/second", "clash") for name in pair),
        *("nested/b.ipynb", "nested/many.zip"),
        *("nested/in/outer/data.zip", f"deep/{deep}/a.ipynb", f"deep/{deep}/data/rows.csv", "clash/work/A (2).ipynb"),
    }


def test_without_a_roster_a_subfolder_stays_with_its_notebook_and_is_no_student(toy):
    members = {f"a/{TOY}.ipynb": "a", "a/data/rows.csv": "rows", f"b/work/{TOY}.ipynb": "b", f"c/work/{TOY}.ipynb": "c"}
    assert collect(toy, members)[1].count("several folders are called work") == 2
    assert filed(toy) == {f"a/{TOY}.ipynb": "a", "a/data/rows.csv": "rows"}


def test_a_python_environment_is_no_part_of_the_work(toy, tmp_path):
    enrol(toy, "plain")
    environment = {f"env/lib/site-packages/{number}.py": "" for number in range(300)}
    environment |= {"env/pyvenv.cfg": "", "env/bin/pip": "", "venv/bin/pip": "", "a.ipynb": "a"}
    members = {f"007/{name}": text for name, text in environment.items()}
    members |= {"twin_a/own.zip": zipped(tmp_path / "own.zip", environment).read_bytes(), "twin_b/venv/a.ipynb": "b"}
    assert collect(toy, members)[0] == 0
    assert filed(toy) == {"007/a.ipynb": "a", "twin_a/a.ipynb": "a", "twin_b/venv/a.ipynb": "b"}


def test_many_unfiled_files_take_a_few_lines_and_are_all_listed_in_a_file(toy):
    enrol(toy, "plain")
    members = {f"007/data/{number}.txt": "" for number in range(400)} | {"007/z.ipynb": "", "007/z.py": ""}
    code, printed = collect(toy, members | {f"{number}{'x' * 2000}.ipynb": "" for number in range(100)})
    assert code == 1 and len(printed.splitlines()) < 40 and max(map(len, printed.splitlines())) < 700
    assert len((toy.root / "reports" / f"{TOY}-not-filed.txt").read_text("utf-8").splitlines()) == 302
    assert {"007/z.ipynb", "007/z.py"} <= filed(toy).keys()


def test_what_a_killed_run_left_is_cleared_and_a_filed_giant_is_not_read(toy, monkeypatch):
    collect(toy, {"a.ipynb": "old"})
    (toy.root / ".collecting-left" / TOY).mkdir(parents=True)
    giant = toy.root / "submitted" / "a" / TOY / f"{TOY}.ipynb"
    giant.write_text("much longer")
    read, opened = Path.open, []
    monkeypatch.setattr(Path, "open", lambda path, *rest, **more: opened.append(path) or read(path, *rest, **more))
    assert "Handed in again" in collect(toy, {"a.ipynb": "new"}, day=2)[1]
    assert opened and giant not in opened and not list(toy.root.glob(".collecting-*"))
