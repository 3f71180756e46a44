"""Rosters and downloads of a sample class, as each LMS writes them."""

import csv
import zipfile

from support.courses import TOY, invoke

ROSTERS = {
    "plain": 'id,first name,last name\n007,=One,"Sample, Jr."\ntwin_a,Twin,Sample\ntwin_b,Twin,Sample\n',
    "canvas": (
        "Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (54),Lesson 1: toy (55),Current Score\n"
        ",,,,,,Manual Posting,\n"
        "    Points Possible,,,,,3.00,8.00,(read only)\n"
        '"Sample, Jr., One",101,0001,007,Group A,,,\n'
        '"Sample, Twin",102,0002,twin_a,Group A,,,\n'
        '"Sample, Twin",103,0003,twin_b,Group B,,,\n'
        '"Student, Test",199,,0a1b2c,Group A,,,\n'
    ),
    "blackboard": (
        "Last Name,First Name,Username,Student ID,Last Access,A toy lesson [Total Pts: 8 Score] |55\n"
        '"Sample, Jr.",=One,007,0001,,\nSample,Twin,twin_a,0002,,\nSample,Twin,twin_b,0003,,\n'
    ),
    "brightspace": (
        "OrgDefinedId,Username,Last Name,First Name,01_toy Points Grade <Numeric MaxPoints:8>,End-of-Line Indicator\n"
        "#0001,#007,Sample,One,,#\n#0002,#twin_a,Sample,Twin,,#\n#0003,#twin_b,Sample,Twin,,#\n"
    ),
    "moodle": (
        "First name,Last name,Username,Email address\n"
        "One,Sample,007,one@example.org\nTwin,Sample,twin_a,a@example.org\nTwin,Sample,twin_b,b@example.org\n"
    ),
}
WORKSHEET = (
    "\ufeffIdentifier,Full name,Email address,Grade,Maximum Grade,Last modified (submission),Last modified (grade)\n"
    'Participant 31,One Sample,one@example.org,,8.00,"Friday, 25 December 2026, 9:05 AM",-\n'
    'Participant 32,Twin Sample,a@example.org,,8.00,"Friday, December 25, 2026, 1:30 PM",-\n'
    "Participant 33,Twin Sample,b@example.org,,8.00,-,-\n"
)


def written(course, name, text, encoding="utf-8"):
    (path := course.root.parent / name).write_text(text, encoding=encoding)
    return path


def enrol(course, roster):
    code, printed = invoke(course, "roster", written(course, "roster.csv", ROSTERS.get(roster, roster)))
    assert code == 0, printed
    return printed


def zipped(path, members, day=1):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            member = zipfile.ZipInfo(name, (2026, 12, day, 0, 0, 0)) if isinstance(name, str) else name
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return path


def collect(course, members, *options, day=1):
    download = zipped(course.root.parent / "download.zip", members, day)
    return invoke(course, "collect", "1", download, "--timezone", "UTC", *options)


def filed(course, part="submitted"):
    """Each file's text, by its path without the lesson."""
    root = course.root / part
    found = (path for path in root.rglob("*") if path.is_file())
    return {path.relative_to(root).as_posix().replace(f"/{TOY}/", "/", 1): path.read_text("utf-8") for path in found}


def exported(course, form, *options):
    out = course.root.parent / "grades.csv"
    code, printed = invoke(course, "export", "--format", form, "--out", out, *options)
    assert code == 0, printed
    with out.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file)), printed
