"""Trouble that is the grader's is never recorded as the student's."""

import errno
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from support.courses import (
    FULL,
    RIGHT_SHARES,
    TOY,
    auto_scores,
    edit,
    grade,
    invoke,
    position,
    solved,
    standing,
    stock_gradebook,
    submit,
)
from support.processes import is_gone, wait_until

from bayescamp import files
from bayescamp.authoring.lessons.build import Lesson
from bayescamp.grading.planning import make_plan
from bayescamp.grading.student import stopwatch

linux = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's signals and process states")


def configure(course, line):
    with (course.root / "nbgrader_config.py").open("a", encoding="utf-8") as config:
        config.write(line + "\n")


def inside_shares(code):
    return "import os, time\n" + RIGHT_SHARES.replace(":\n", f":\n    {code}\n", 1)


class Process:
    def __init__(self, status):
        self.cpu, self.status = 0, lambda: status

    def cpu_times(self):
        return self.cpu, 0, 0, 0


@linux
@pytest.mark.parametrize(
    ("status", "gap", "cpu", "had"),
    [
        (psutil.STATUS_RUNNING, 0.1, 0.1, 10),
        (psutil.STATUS_RUNNING, 0.1, 0.01, 1),
        (psutil.STATUS_DISK_SLEEP, 0.1, 0, 0),
        (psutil.STATUS_SLEEPING, 0.1, 0, 10),
        (psutil.STATUS_SLEEPING, 60, 0, 20),
    ],
    ids=["computing", "starved", "slow disk", "sleeping", "grader paused"],
)
def test_the_stopwatch_counts_only_the_time_that_code_had(monkeypatch, status, gap, cpu, had):
    process, clock = Process(status), iter(gap * n for n in range(102))
    monkeypatch.setattr(stopwatch, "time", type("Clock", (), {"monotonic": lambda: next(clock)}))
    watch = stopwatch.Stopwatch()
    for _ in range(101):
        process.cpu += cpu
        watch.read([process])
    assert watch.had == pytest.approx(had, abs=0.21)


@linux
@pytest.mark.parametrize("whom", ["the grader", "every process"])
def test_a_pause_longer_than_the_limits_costs_nothing(toy, tmp_path, whom):
    configure(toy, "c.Bayescamp.cell_seconds = 4\nc.Bayescamp.total_seconds = 5")
    submit(toy, "a", solved(toy, shares=inside_shares("open('begun', 'w').close(); time.sleep(0.08)")))
    (scratch := tmp_path / "scratch").mkdir()
    command, environment = [sys.executable, "-m", "bayescamp", "grade", "1"], os.environ | {"TMPDIR": str(scratch)}
    with subprocess.Popen(command, cwd=toy.root, env=environment, start_new_session=True) as grader:
        while not any(scratch.glob("*/*/begun")):
            assert grader.poll() is None
            time.sleep(0.02)
        family = [psutil.Process(grader.pid), *psutil.Process(grader.pid).children(recursive=True)]
        paused = [one for one in family if whom == "every process" or os.getpgid(one.pid) == grader.pid]
        for process in paused:
            process.suspend()
        time.sleep(6)
        for process in reversed(paused):
            process.resume()
    assert (grader.returncode, standing(toy, "a").summary.code_score) == (0, 6)


@linux
def test_sleeping_counts_and_so_does_stopping_oneself(grader):
    for code in ("time.sleep(99)", "while True: os.kill(os.getpid(), 19)"):
        assert grader(grader.notebook(shares=inside_shares(code)), cell_seconds=0.5).scores == FULL | {"shares": 0}


@linux
def test_a_process_that_the_system_kills_is_run_again(grader, monkeypatch):
    read = stopwatch.Stopwatch.read

    def kill_once(self, family):
        if Path(family[0].cwd(), "begun").exists():
            monkeypatch.setattr(stopwatch.Stopwatch, "read", read)
            family[0].send_signal(signal.SIGKILL)

    monkeypatch.setattr(stopwatch.Stopwatch, "read", kill_once)
    answer = inside_shares("open('begun', 'w').close(); time.sleep(0.03)")
    assert grader(grader.notebook(shares=answer)).scores == FULL and stopwatch.Stopwatch.read is read


@linux
def test_losing_the_server_under_a_sleeping_answer_is_trouble_and_no_hang(grader, monkeypatch):
    read, sleepers = stopwatch.Stopwatch.read, []

    def kill_the_server(self, family):
        if not sleepers and Path(family[0].cwd(), "begun").exists():
            sleepers.append(family[0])
            family[0].parent().kill()
        read(self, family)

    monkeypatch.setattr(stopwatch.Stopwatch, "read", kill_the_server)
    code = "open('begun', 'w').close(); __import__('signal').signal(2, lambda *_: None); time.sleep(999)"
    with pytest.raises(AssertionError, match="Broken pipe|has stopped"):  # The fixture refuses a result of trouble.
        grader(grader.notebook(shares=inside_shares(code)), cell_seconds=0.5)
    wait_until(lambda: is_gone(sleepers[0]))
    assert grader(grader.notebook()).scores == FULL


@linux
def test_a_crash_is_seen_at_once_though_a_copy_of_the_process_lives_on(grader):
    result = grader(grader.notebook(shares=inside_shares("os._exit(1) if os.fork() else time.sleep(999)")))
    assert result.verdicts["shares_test"]["summary"] == "Your code made Python exit or crash."


def test_imports_and_the_lessons_statements_get_the_lessons_time(grader):
    notebook = grader.notebook(shares=RIGHT_SHARES.replace(" / ", " * ONE * bool(sklearn.svm) / "))
    notebook.cells[position(notebook, "explore")].source += "\nimport sklearn.svm"
    assert grader(notebook, cell_seconds=0.3).scores == FULL


def fill_the_scratch_disk(monkeypatch):
    write = Path.write_bytes

    def refuse(path, content):
        if any(part.startswith("bayescamp-") for part in path.parts):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return write(path, content)

    monkeypatch.setattr(Path, "write_bytes", refuse)


def test_a_full_scratch_disk_fails_with_its_cause_and_is_tried_again(toy, monkeypatch):
    submit(toy, "a", solved(toy))
    fill_the_scratch_disk(monkeypatch)
    (summary,) = grade(toy).summaries
    assert (summary.status, summary.score) == ("failed", None) and "No space left" in summary.reason
    monkeypatch.undo()
    assert grade(toy).summaries[0].code_score == 6
    with stock_gradebook(toy) as gradebook:
        assert not gradebook.find_submission_notebook(TOY, TOY, "a").flagged


def test_an_answer_that_finds_the_disk_full_is_not_marked_wrong(toy):
    submit(toy, "a", solved(toy, shares=inside_shares(f"raise OSError({errno.ENOSPC}, 'No space left on device')")))
    assert grade(toy).summaries[0].status == "failed" and grade(toy).ran == {"a"}


def test_trouble_in_a_regrade_leaves_the_earlier_grade_and_a_markers_flag(toy, monkeypatch):
    submit(toy, "a", solved(toy))
    grade(toy)
    with stock_gradebook(toy) as gradebook:
        gradebook.find_submission_notebook(TOY, TOY, "a").flagged = True
        gradebook.db.commit()
    fill_the_scratch_disk(monkeypatch)
    outcome = grade(toy, force=True)
    assert outcome.summaries[0].code_score == 6 and "earlier grade stands" in outcome.warnings[0]
    monkeypatch.undo()
    grade(toy, force=True)
    with stock_gradebook(toy) as gradebook:
        assert gradebook.find_submission_notebook(TOY, TOY, "a").flagged


def test_the_instructor_is_told_which_package_is_lacking_and_for_whom(toy):
    needy = RIGHT_SHARES.replace("in labels}", "in bar(labels)}")
    submit(toy, "needs-it", solved(toy, shares=f"from not_installed import bar\n{needy}"))
    submit(toy, "imports-it", solved(toy, shares=f"import not_installed\n{RIGHT_SHARES}"))
    (warning,) = grade(toy).warnings
    assert "needs-it" in warning and "not_installed" in warning and "imports-it" not in warning
    assert "not_installed" in standing(toy, "needs-it").summary.reason
    assert grade(toy).ran == {"needs-it"} and auto_scores(toy, "imports-it")["shares_test"] == 3


@pytest.mark.parametrize(
    ("setting", "advice"),
    [
        ("c.LateSubmissionPlugin.penalty_method = 'zero'", "--percent-per-day 100"),
        ("c.ExecutePreprocessor.timeout = 5", "c.Bayescamp.cell_seconds"),
        ("c.Execute.timeout = 600", "c.Bayescamp.lesson_cell_seconds"),
    ],
)
def test_a_setting_for_nbgraders_autograder_is_not_silently_ignored(toy, setting, advice):
    configure(toy, setting)
    (warning,) = grade(toy).warnings
    assert setting.split()[0] in warning and advice in warning


def test_a_regrade_follows_the_compiled_tests_and_not_their_comments(toy):
    before = make_plan(Lesson.read(toy, TOY), False).digest
    edit(toy.tests(TOY), "import statistics", "import statistics  # for a right answer")
    assert make_plan(Lesson.read(toy, TOY), False).digest == before
    toy.seed_file.write_text("another")
    assert make_plan(Lesson.read(toy, TOY), False).digest != before


def test_what_a_killed_grader_was_writing_is_cleared(toy):
    submit(toy, "a", solved(toy))
    for part in ("autograded", "feedback"):
        files.write(toy.root / part / "a" / TOY / ".01_toy.ipynb.123.partial", "half")
    grade(toy)
    assert not list(toy.root.rglob("*.partial"))


def test_a_file_that_cannot_be_replaced_is_named_by_its_own_name(tmp_path):
    (path := tmp_path / "grades.csv" / "inside").mkdir(parents=True)
    with pytest.raises(OSError) as refusal:
        files.write(path.parent, "text")
    assert refusal.value.filename == str(path.parent) and not list(tmp_path.glob(".*"))


def test_a_missing_database_driver_gets_one_line(toy):
    configure(toy, "c.CourseDirectory.db_url = 'mysql+pymysql:///grades'")
    assert invoke(toy, "grade", "1") == (1, "The gradebook's database needs the driver pymysql. Install it with pip.")


@pytest.mark.parametrize(
    ("error", "code", "message"),
    [("KeyboardInterrupt", 130, "Stopped."), ("OSError(28, 'No space left on device')", 1, "Make room on the disk")],
)
def test_an_early_ctrl_c_or_a_full_disk_gets_one_line(toy, error, code, message):
    module = "typer" if code == 130 else "sqlalchemy"
    program = (
        f"import runpy, sys\ndef hook(event, arguments):\n    if event == 'import' and arguments[0] == {module!r}:\n"
        f"        raise {error}\nsys.addaudithook(hook)\nrunpy.run_module('bayescamp', run_name='__main__')"
    )
    done = subprocess.run([sys.executable, "-c", program, "grade", "1"], cwd=toy.root, capture_output=True, text=True)
    assert done.returncode == code and message in done.stderr and done.stderr.count("\n") == 1
