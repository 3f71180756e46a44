"""nbgrader's exchange, through the calls that the formgrader's buttons and the students' Assignment List make."""

import pytest
from nbgrader.apps import NbGraderAPI
from nbgrader.exchange import ExchangeFactory, default
from nbgrader.utils import get_username
from support.courses import TOY, edit, grade, mark_in_formgrader, solved
from traitlets.config import Config

from bayescamp import files
from bayescamp.notebook_files import notebook_text

STUDENT = get_username()  # The exchange knows a student by their account.


@pytest.fixture
def hub(toy, tmp_path, monkeypatch):
    for name in ("exchange", "home"):
        (tmp_path / name).mkdir()
    monkeypatch.chdir(tmp_path / "home")
    config = toy.config.copy()
    config.Exchange.root, config.Exchange.cache = str(tmp_path / "exchange"), str(tmp_path / "cache")
    return NbGraderAPI(config=config)


def as_student(hub, action):
    hub.coursedir.assignment_id = TOY
    return getattr(hub.exchange, action)(coursedir=hub.coursedir, authenticator=hub.authenticator, parent=hub)


def hand_in(hub, toy, home, names):
    assert hub.release_assignment(TOY)["success"]
    as_student(hub, "FetchAssignment").start()
    (home / TOY / f"{TOY}.ipynb").unlink()
    for name in names:
        files.write(home / TOY / f"{name}.ipynb", notebook_text(solved(toy, why="Its prior is larger.")))
    as_student(hub, "Submit").start()
    assert hub.collect(TOY)["success"]


def fetched(hub, home):
    listing = as_student(hub, "List")
    listing.cached = True
    assert listing.start()[0]["submissions"][0]["has_exchange_feedback"]  # The Assignment List says so.
    as_student(hub, "FetchFeedback").start()
    return {path.stem: path.read_text("utf-8") for path in (home / TOY / "feedback").glob("*/*.html")}


@pytest.mark.parametrize("names", [[TOY], ["my lesson (1)"], [TOY, "Untitled"]])
def test_released_feedback_has_todays_marks_whatever_the_notebook_is_called(hub, toy, tmp_path, names):
    hand_in(hub, toy, tmp_path / "home", names)
    grade(toy)
    for student, comment in ((None, "Marked just now."), (STUDENT, "Marked again.")):
        mark_in_formgrader(toy, STUDENT, 1.5, comment)
        assert hub.release_feedback(TOY, student)["success"]
        pages = fetched(hub, tmp_path / "home")
        assert set(pages) == set(names) and all(comment in page and "7.5" in page for page in pages.values())


def test_work_that_stock_nbgrader_graded_keeps_its_kind_of_page_with_todays_marks(hub, toy, tmp_path):
    edit(toy.solution(TOY), "Because of the prior.", "See ![](key.png)")
    files.write(toy.solution(TOY).with_name("key.png"), "the model answer")
    hand_in(hub, toy, tmp_path / "home", [TOY])
    assert hub.autograde(TOY, STUDENT)["success"] and hub.generate_feedback(TOY)["success"]
    mark_in_formgrader(toy, STUDENT, 1.5, "Marked just now.")
    assert hub.release_feedback(TOY)["success"]
    page = fetched(hub, tmp_path / "home")[TOY]
    assert "Marked just now." in page and "Score: 7.5 / 8.0" in page
    assert list((toy.root / "feedback").rglob("key.png")) == []


def test_a_lesson_that_build_refuses_is_not_released(hub, toy, tmp_path):
    edit(toy.tests(TOY), "label == one", "label != one")
    result = hub.release_assignment(TOY)
    assert not result["success"] and "`as_means` fails" in result["error"]
    assert list((tmp_path / "exchange").rglob("*.ipynb")) == []


def test_a_hubs_own_exchange_is_left_in_place(toy):
    class Theirs(default.ExchangeReleaseFeedback):
        pass

    config = Config({"ExchangeFactory": {"release_feedback": Theirs}})
    config.merge(toy.config)
    assert ExchangeFactory(config=config).release_feedback is Theirs
