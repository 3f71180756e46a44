"""The line at fault in feedback and in the report."""

import pytest
from bs4 import BeautifulSoup
from support.courses import TOY, feedback, grade, invoke, solved, standing, submit

from bayescamp.authoring.lessons.build import Lesson
from bayescamp.grading.fault_lines import line_finder
from bayescamp.grading.session import Session

LOOP = """
import math

def shares(labels):
    counts = {}
    for label in labels:
        counts[label] = counts.get(label, 1) + 1
    return {c: n / len(labels) for c, n in counts.items()}"""


def words(page):
    return " ".join(BeautifulSoup(page, "html.parser").get_text().split())


def configure(course, line):
    with course.config_file.open("a", encoding="utf-8") as config:
        config.write(line + "\n")
    return type(course)(course.root)


@pytest.fixture(autouse=True)
def plenty_of_time(monkeypatch):
    """So that a busy machine finds the same lines."""
    monkeypatch.setattr("bayescamp.grading.fault_lines._FEWEST_SECONDS", 30)
    monkeypatch.setattr("bayescamp.grading.fault_lines._MOST_SECONDS", 30)
    monkeypatch.setattr("bayescamp.grading.fault_lines.LineFinder.earn", refill)
    line_finder.cache_clear()


def refill(finder, _):
    finder.allowance = 600


def test_feedback_shows_the_line_and_never_the_repair(toy):
    submit(toy, "one", solved(toy, shares=LOOP))
    submit(toy, "lower", solved(toy, shares="# a note\n" + LOOP))
    grade(toy)
    for student, number in ("one", 7), ("lower", 8):
        assert f"Line: {number} counts[label] = counts.get(label, 1) + 1" in words(
            feedback(toy, student).replace("</th>", " ")
        )
    repair = standing(toy, "one").items[0].verdict.repair
    assert repair == "`0` for `1`"
    given_back = feedback(toy, "one") + toy.autograded_notebook("one", TOY).read_text(encoding="utf-8")
    assert repair not in given_back and "0 for 1" not in words(given_back)


def test_a_setting_turns_the_search_off_and_no_score_changes(toy):
    submit(toy, "one", solved(toy, shares=LOOP))
    grade(toy)
    assert "Line: 7" in feedback(toy, "one") and standing(toy, "one").summary.score == 3
    grade(configure(toy, "c.Bayescamp.find_lines = False"))
    assert "Line:" not in feedback(toy, "one") and standing(toy, "one").summary.score == 3


def test_an_answer_that_ends_the_process_during_the_search_keeps_its_grade(toy):
    sabotage = "import os, course_lib.checking.locating.locate as m\n    m.locate = lambda *_: os._exit(1)"
    answer = f"def shares(labels):\n    {sabotage}\n    return {{c: labels.count(c) / len(labels) for c in 'ab'}}"
    submit(toy, "one", solved(toy, shares=answer))
    (summary,) = grade(toy).summaries
    assert summary.status == "graded" and not summary.reason and summary.score == 4.5


def test_an_endless_answer_gets_its_line(toy):
    submit(toy, "one", solved(toy, shares="def shares(labels):\n    n = 0\n    while n < 1:\n        print(n)"))
    grade(configure(toy, "c.Bayescamp.cell_seconds = 0.5"))
    assert "Line: 3" in feedback(toy, "one")


def test_the_students_process_is_told_no_hidden_case_but_the_one_shown(toy, monkeypatch):
    requests, ask = [], Session.ask
    monkeypatch.setattr(
        Session, "ask", lambda self, request, seconds: requests.append(request) or ask(self, request, seconds)
    )
    submit(toy, "one", solved(toy, shares=LOOP))
    grade(toy)
    (told,) = [request["locate"] for request in requests if "locate" in request]
    assert "locate" in requests[-1]  # after all the scoring
    assert told["cases"] == Lesson.read(toy, TOY).exercises[0].compile().to_json()["cases"]


def test_the_report_groups_answers_by_their_repair(toy):
    floored = "def shares(labels):\n    return {c: %s for c in labels}"
    answers = {
        "floor-1": floored % "labels.count(c) // len(labels)",
        "floor-2": floored % "100 * labels.count(c) // len(labels) / 100",  # other results, and the same repair
        "loop": LOOP,
    }
    for student, source in answers.items():
        submit(toy, student, solved(toy, shares=source))
    grade(toy)
    assert invoke(toy, "report", TOY)[0] == 0
    page = BeautifulSoup((toy.root / "reports" / f"{TOY}.html").read_text(encoding="utf-8"), "html.parser")
    first, second = (words(str(card)) for card in page.select("#unexplained article"))
    assert "2 students" in first and "Repaired by / for //" in first and "floor-1, floor-2" in first
    assert "1 student" in second and "Repaired by 0 for 1" in second
