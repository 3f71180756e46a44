"""The lock, the transaction, where the gradebook is, and what a short command imports."""

import re
import subprocess
import sys
from importlib.metadata import version

import pytest
from support.courses import TOY, grade, invoke, run, solved, stock_gradebook, submit

from bayescamp.course import Course
from bayescamp.gradebook.opening import changing
from bayescamp.gradebook.tables import Setting

HOLD_THE_LOCK = """
import pathlib
from bayescamp.course import Course
from bayescamp.gradebook.opening import changing
with changing(Course.find(pathlib.Path())):
    print("held", flush=True)
    input()
"""


def with_lines(course, *lines):
    with course.config_file.open("a", encoding="utf-8") as file:
        file.write("\n".join(lines) + "\n")
    return Course(course.root)


def imported_by(course, *arguments):
    command = [sys.executable, "-X", "importtime", "-m", "bayescamp", *arguments]
    done = subprocess.run(command, cwd=course.root, capture_output=True, text=True, check=True)
    return set(re.findall(r"\| +(\w+)", done.stderr))


def test_a_command_waits_for_the_lock_and_gets_it_when_its_holder_is_killed(toy):
    def start(*arguments):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        return subprocess.Popen([sys.executable, *arguments], cwd=toy.root, text=True, **pipes)

    with start("-c", HOLD_THE_LOCK) as holder:
        assert holder.stdout.readline() == "held\n"
        with start("-m", "bayescamp", "due", "1") as waiter:
            try:
                assert waiter.stdout.readline().startswith("Waiting for another bayescamp command")
                assert waiter.poll() is None
            finally:
                holder.kill()
            assert waiter.stdout.read() == f"{TOY} has no deadline.\n"


def test_only_a_transaction_that_ends_well_is_stored(toy):
    with changing(toy) as db:
        with db.transaction():
            db.save(Setting(name="kept", value=""))
        with pytest.raises(KeyboardInterrupt), db.transaction():
            db.save(Setting(name="interrupted", value=""))
            assert db.find(Setting, "interrupted")
            raise KeyboardInterrupt
        db.save(Setting(name="outside", value=""))
    with changing(toy) as db:
        assert [setting.name for setting in db.rows(Setting)] == ["kept"]


def test_a_refused_command_stores_none_of_its_changes(toy):
    assert invoke(toy, "due", "1", "2027-03-01 17:00", "--timezone", "Asia/Tokyo", "--grace", "soon")[0] == 1
    assert invoke(toy, "due", "1")[1] == f"{TOY} has no deadline.\n"


def test_a_student_whom_nbgrader_removed_can_be_graded_again(toy):
    submit(toy, "a", solved(toy))
    grade(toy)
    with stock_gradebook(toy) as gradebook:
        gradebook.remove_student("a")
    assert [one.code_score for one in grade(toy).summaries] == [6]


def test_commands_that_change_one_row_import_nothing_heavy(toy):
    submit(toy, "a", solved(toy))
    grade(toy)
    invoke(toy, "due", "1", "2027-03-01")
    for arguments in ("extend", "1", "a", "--days", "1"), ("adjust", "1", "a", "--points", "1", "--reason", "Why"):
        imported = imported_by(toy, *arguments)
        assert "sqlalchemy" in imported and not imported & {"nbgrader", "alembic", "nbformat", "pandas", "scipy"}


def test_the_version_needs_no_course_and_no_gradebook(toy, tmp_path):
    assert run("bayescamp", "--version", cwd=tmp_path) == f"bayescamp {version('bayescamp')}\n"
    assert not imported_by(toy, "--version") & {"sqlalchemy", "traitlets", "course_lib"}


@pytest.mark.parametrize(
    "own_line",
    [
        "",
        "c.GenerateAssignment.preprocessors.append(STEP)",
        "c.GenerateAssignment.preprocessors = [*c.GenerateAssignment.preprocessors, STEP]",
    ],
)
def test_the_instructors_own_settings_count_for_us_and_for_nbgrader(toy, own_line):
    usual = toy.config.GenerateAssignment.preprocessors
    toy.gradebook_file.rename(toy.root / "elsewhere.db")
    course = with_lines(
        toy,
        "STEP = 'nbgrader.preprocessors.ClearOutput'",
        own_line,
        "c.CourseDirectory.db_url = 'sqlite:///elsewhere.db'",
    )
    assert "is due at" in run("bayescamp", "due", "1", "2027-03-01 17:00", "--timezone", "UTC", cwd=course.root)
    assert "2027-03-01 17:00" in run("nbgrader", "db", "assignment", "list", cwd=course.root)
    assert not (course.root / "gradebook.db").exists()
    added = ["nbgrader.preprocessors.ClearOutput"] * bool(own_line)
    assert course.config.GenerateAssignment.preprocessors == usual + added
