"""The class report. Every expected figure is counted by hand from the submissions below."""

import pytest
from bs4 import BeautifulSoup
from nbformat import v4
from support.courses import (
    KERNEL,
    TOY,
    WRONG_SHARES,
    grade,
    graded,
    invoke,
    mark_in_formgrader,
    solved,
    stock_gradebook,
    submit,
)

from bayescamp import files
from bayescamp.authoring.lessons.build import Lesson
from bayescamp.notebook_files import notebook_text, read_notebook

SCRIPT = "<script>alert(1)</script>"


def page_of(course, lesson=TOY):
    code, printed = invoke(course, "report", lesson)
    assert code == 0 and f"{lesson}.html" in printed, printed
    return BeautifulSoup((course.root / "reports" / f"{lesson}.html").read_text(encoding="utf-8"), "html.parser")


def words(element):
    return " ".join(element.get_text().split())


def figures(page, table):
    return [[words(cell) for cell in row.select("td.number")] for row in page.select(f"#{table} tr")[1:]]


def shares(body):
    return f"def shares(labels):\n    return {body}"


def test_a_mixed_class(toy):
    # Points for code, of 6. `shares` is worth 3, in two groups.
    for student, answer in {
        "counts-1": WRONG_SHARES,  # 3
        "counts-2": shares("{c: sum(x == c for x in labels) for c in set(labels)}"),  # 3
        "two-classes": shares("{c: labels.count(c) / len(labels) for c in 'ab'}"),  # 4.5
        "odd-1": shares(f"{{c: labels.count(c) / (len(labels) + 1) for c in labels}}  # {SCRIPT}"),  # 3
        "odd-2": shares("{c: labels.count(c) / (1 + len(labels)) for c in sorted(labels)}  # " + SCRIPT),  # 3
        "crash": shares("labels.shares()"),  # 3
    }.items():
        submit(toy, student, solved(toy, shares=answer))
    submit(toy, "right", solved(toy))  # 6
    submit(toy, "untouched", read_notebook(toy.handout(TOY)))  # 0
    submit(toy, "damaged", solved(toy)).write_text("{")
    with stock_gradebook(toy) as gradebook:
        gradebook.add_student("absent", first_name=SCRIPT)
    grade(toy)
    mark_in_formgrader(toy, "right", 2)
    mark_in_formgrader(toy, "crash", 0.5)
    submit(toy, "crash", solved(toy))
    page = page_of(toy)

    answer = words(page.select_one("#answer"))
    for sentence in (
        "Teach again: Exercise 1 · shares of the labels. 1 of 8 got it right, 6 got it wrong and 1 left it blank.",
        "not divided, made by 2 students",
        "3 wrong answers are not explained by any hint.",
        "8 of 10 students is graded. The median is 3 of 6 for code. 5 answers await a mark.",
        "4 students need attention: 1 failed, 1 stale, 1 missing, 1 very low.",
    ):
        assert sentence in answer
    assert [int(words(count)) for count in page.select("svg .count")] == [1, 5, 1, 1]
    assert "50 to 60%: 5; 60 to 70%: 0; 70 to 80%: 1" in page.svg["aria-label"]
    assert figures(page, "exercises") == [["12%", "1", "6", "1"], ["88%", "7", "0", "1"], ["88%", "7", "0", "1"]]
    assert "Fails most: three classes (6), two classes (5)" in words(page.select_one("#exercises"))
    assert figures(page, "questions") == [["1.25 of 2", "0.5 to 2", "2", "5", "1"]]
    named = page.select("#mistakes article")
    assert [words(card.h3) for card in named] == ["not divided 2 students", "two classes assumed 1 student"]
    assert "Those are counts." in words(named[0]) and "Expected" in words(named[0])
    alike, crash = map(words, page.select("#unexplained article"))
    assert "odd-1, odd-2" in alike and SCRIPT in alike and "no hint" in alike
    assert "only the symptom: raises AttributeError" in crash
    assert f"{SCRIPT} (absent)" in words(page.select_one("#attention"))
    assert not page.select("script, link, [src]")


def test_final_scores_count_lateness_and_leave_out_the_excused(toy):
    for student, day in (("prompt", 1), ("late", 3), ("ill", 9)):
        files.write(submit(toy, student, solved(toy)).with_name("timestamp.txt"), f"2027-03-0{day} 12:00:00 UTC")
    grade(toy)
    assert invoke(toy, "due", TOY, "2027-03-01 17:00", "--percent-per-day", 25, "--timezone", "UTC")[0] == 0
    assert invoke(toy, "adjust", TOY, "ill", "--excuse", "--reason", SCRIPT)[0] == 0
    for student in ("prompt", "late"):
        mark_in_formgrader(toy, student, 2)
    page = page_of(toy)
    answer, attention = words(page.select_one("#answer")), words(page.select_one("#attention"))
    assert "No exercise needs teaching again" in answer and "1 student needs attention: 1 late." in answer
    assert "The median is 6 of 8." in answer  # of 8, and 8 less two days at 25%
    assert "2 days late" in attention and "Excused: 1" in attention and SCRIPT in attention and not page.script


def test_a_plain_nbgrader_notebook(toy):
    name, answer = "02_plain", "def double(x):\n    ### BEGIN SOLUTION\n    return 2 * x\n    ### END SOLUTION"
    cells = [
        v4.new_code_cell(answer, metadata=graded("double", solution=True)),
        v4.new_code_cell("assert double(3) == 6", metadata=graded("exact", points=2, grade=True, locked=True)),
    ]
    notebook = v4.new_notebook(cells=cells, metadata=KERNEL)
    files.write(toy.root / "solutions" / name / f"{name}.ipynb", notebook_text(notebook))
    Lesson.read(toy, name).write()
    submit(toy, "right", solved(toy, name), name)
    submit(toy, "wrong", solved(toy, name, double="def double(x):\n    return x"), name)
    submit(toy, "blank", read_notebook(toy.handout(name)), name)
    grade(toy, name)
    page = page_of(toy, name)
    assert figures(page, "exercises") == [["33%", "1", "1", "1"]]
    wrong = words(page.select_one("#unexplained"))
    assert "def double(x): return x" in wrong and ".mistake" not in wrong
    assert not page.select("#mistakes, #questions")


def test_a_class_of_nobody(toy):
    page = page_of(toy)
    assert "There is no graded work yet." in words(page) and not page.select("svg, table")


@pytest.mark.parametrize("out", ["gradebook.db", f"feedback/one/{TOY}/{TOY}.html", "reports/../submitted/page.html"])
def test_out_never_replaces_a_record(toy, out):
    path = toy.root / out
    before = path.exists() and path.read_bytes()
    code, printed = invoke(toy, "report", TOY, "--out", path)
    assert code == 1 and len(printed.splitlines()) == 1
    assert before == (path.exists() and path.read_bytes())
