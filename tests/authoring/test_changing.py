"""A course that changes in mid-term: files come and go, and lessons are renamed or copied."""

import shutil
from contextlib import contextmanager

import pytest
from support.courses import TOY, edit, grade, invoke, mark_in_formgrader, run, solved, standing, stock_gradebook, submit

from bayescamp import files
from bayescamp.authoring.lessons import run_solutions
from bayescamp.authoring.lessons.build import Lesson
from bayescamp.term import building

NEW = "01_renamed"


def rename(course, old, new):
    course.solution(old).rename(course.solution(old).with_stem(new))
    (course.root / "solutions" / old).rename(course.root / "solutions" / new)
    course.tests(old).rename(course.tests(new))


def test_grade_deletes_nothing_and_build_only_what_it_made(toy):
    source, handout = toy.solution(TOY).parent, toy.handout(TOY).parent
    for name in ("gone.txt", "data/gone.txt", "edited.txt"):
        files.write(source / name, "from the solution")
    Lesson.read(toy, TOY).write()
    for name in ("gone.txt", "data/gone.txt", "edited.txt"):
        (source / name).unlink()
    for name in ("edited.txt", "slides.pdf", "mine.ipynb"):
        files.write(handout / name, "the instructor's")
    before = list(files.visible_files(handout))
    grade(toy)
    assert list(files.visible_files(handout)) == before

    assert invoke(toy, "build", "--check")[0] == 1 and list(files.visible_files(handout)) == before
    toy.solution(TOY).rename(source / "other.ipynb")
    code, printed = invoke(toy, "build")
    assert code == 0 and f"notebooks/{TOY}/slides.pdf is left as it is" in printed
    kept = [path.name for path in files.visible_files(handout)]
    assert kept == ["checks.json", "edited.txt", "mine.ipynb", "other.ipynb", "slides.pdf"]
    assert Lesson.read(toy, TOY).leftovers() == []


def test_build_does_not_replace_the_instructors_file_with_one_of_the_same_name(toy):
    mine, source = toy.handout(TOY).with_name("data.csv"), toy.solution(TOY).with_name("data.csv")
    files.write(mine, "the instructor's")
    files.write(source, "from the solution")
    code, printed = invoke(toy, "build")
    assert code == 1 and f"would replace notebooks/{TOY}/data.csv" in printed and mine.read_text() == "the instructor's"
    (toy.root / ".bayescamp-built.json").unlink()  # In a course without the note, it is taken for an earlier copy.
    for content in ("from the solution", "changed"):
        files.write(source, content)
        Lesson.read(toy, TOY).write()
        assert mine.read_text() == content


def test_a_file_beside_the_lesson_can_become_a_folder_and_a_file_again(toy, monkeypatch):
    monkeypatch.setattr(Lesson, "prove", lambda lesson: None)
    source = toy.solution(TOY).parent
    for name in ("data", "data/more/rows.csv", "data"):
        shutil.rmtree(source / "data", ignore_errors=True)
        files.write(source / name, name)
        assert invoke(toy, "build")[0] == 0 and (toy.handout(TOY).parent / name).read_text() == name
        (source / name).unlink()


def test_a_file_that_the_lesson_writes_as_it_runs_is_kept_and_handed_out(toy, monkeypatch):
    files.write(table := toy.solution(TOY).with_name("table.csv"), "old")
    monkeypatch.setattr(run_solutions, "execute", lambda *_: table.write_text("new"))
    assert invoke(toy, "build", "--execute")[0] == 0
    assert table.read_text() == toy.handout(TOY).with_name("table.csv").read_text() == "new"


def test_a_deadline_alone_holds_up_a_renamed_lesson_but_not_the_export_of_the_others(toy, tmp_path):
    with stock_gradebook(toy) as book:
        book.add_assignment("02_dropped", duedate="2027-03-08 12:00:00")
    submit(toy, "sample", solved(toy))
    grade(toy)
    assert invoke(toy, "export", "--out", tmp_path / "grades.csv")[0] == 0

    shutil.rmtree(toy.root / "submitted")
    with stock_gradebook(toy) as book:
        book.remove_submission(TOY, "sample")
        book.update_or_create_assignment(TOY, duedate="2027-03-01 12:00:00")
    rename(toy, TOY, NEW)
    code, printed = invoke(toy, "build")
    assert code == 1 and f"seems to be {TOY} renamed" in printed


def test_writing_the_source_leaves_the_handout_as_it_was_proved(toy):
    before = toy.handout(TOY).read_bytes()
    edit(toy.tests(TOY), "points=3", "points=5")
    Lesson.read(toy, TOY).write_source()
    assert "(5 points)" in toy.solution(TOY).read_text("utf-8") and toy.handout(TOY).read_bytes() == before


def test_a_renamed_graded_lesson_is_named_and_both_ways_out_work(toy):
    submit(toy, "sample", solved(toy))
    grade(toy)
    mark_in_formgrader(toy, "sample", 1.5)
    rename(toy, TOY, NEW)
    for arguments in (["build"], ["build", NEW], ["release", "--out", toy.root / "bundle.zip"]):
        code, printed = invoke(toy, *arguments)
        assert code == 1 and f"the name {TOY} again" in printed and f'progress("{TOY}")' in printed
    assert f"the name {TOY} again" in invoke(toy, "grade", NEW)[1]

    rename(toy, NEW, TOY)
    assert invoke(toy, "build")[0] == 0 and standing(toy, "sample").summary.score == 7.5

    rename(toy, TOY, NEW)
    assert f"`nbgrader db assignment remove {TOY} --force`" in printed
    run("nbgrader", "db", "assignment", "remove", TOY, "--force", cwd=toy.root)
    edit(toy.solution(NEW), f'progress(\\"{TOY}', f'progress(\\"{NEW}')
    assert invoke(toy, "build", NEW)[0] == 0


def test_a_graded_lesson_that_is_gone_is_named_and_stops_no_other(toy):
    submit(toy, "sample", solved(toy))
    for part in ("solutions", "notebooks"):
        shutil.rmtree(toy.root / part / TOY)
    code, printed = invoke(toy, "build")
    assert code == 0 and f"{TOY} has grades, work or a deadline, but no folder" in printed


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (f'progress(\\"{TOY}', 'progress(\\"01_old', f'Write progress("{TOY}")'),
        ('needs(\\"shares\\")', "%time 1\\nneeds('shares', 'dropped')", 'needs("dropped"), which is no exercise'),
    ],
)
def test_a_stale_name_in_a_cell_is_refused(toy, old, new, message):
    edit(toy.solution(TOY), old, new)
    code, printed = invoke(toy, "build")
    assert code == 1 and message in printed


def test_twin_names_are_found_in_lessons_that_are_not_being_built(toy):
    files.write(toy.root / "solutions" / "02_copy" / "02_copy.ipynb", toy.solution(TOY).read_bytes())
    files.write(toy.root / "solutions" / "03_draft" / "03_draft.ipynb", "not a notebook")
    code, printed = invoke(toy, "build", "1")
    assert code == 1 and f"both 02_copy and {TOY} have one of this name" in printed


def test_build_writes_the_gradebook_under_the_lock(toy, monkeypatch):
    events, changing = [], building.changing

    @contextmanager
    def watched(*arguments):
        with changing(*arguments) as db:
            events.append("locked")
            yield db
            events.append("unlocked")

    monkeypatch.setattr(building, "changing", watched)
    monkeypatch.setattr(building, "register", lambda *_: events.append("registered"))
    assert invoke(toy, "build")[0] == 0 and events == ["locked", "registered", "unlocked"]
